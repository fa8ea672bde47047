export type Line = {
  kind: "added" | "removed" | "same" | "note";
  text: string;
  /** Its number in the old file and in the new. */
  before?: number;
  after?: number;
};

/** Numbers the first lines of unified hunks. */
export function readLines(patch: string, most: number): Line[] {
  let [before, after] = [0, 0];
  return patch
    .split("\n", most)
    .filter(Boolean)
    .map((line): Line => {
      const text = line.slice(1);
      if (line[0] === "+") return { kind: "added", text, after: after++ };
      if (line[0] === "-") return { kind: "removed", text, before: before++ };
      if (line[0] === " ") return { kind: "same", text, before: before++, after: after++ };
      const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
      if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
      return { kind: "note", text: line };
    });
}
