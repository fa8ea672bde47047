// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these are what is taken out.
// A string sequence counts only with its end on the same line, so that a stray opener swallows nothing.
const escapes =
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[()][0-B]|\x1b[78=>Mc]/g;
const controls = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: as above.

/** Drops terminal escapes, and makes visible the other characters that could hide or reorder text. */
export const inert = (text: string) => text.replace(escapes, "").replace(/\r\n?/g, "\n").replace(controls, "\ufffd");

export const chunkLength = 16_384;

/** Cuts a text into runs that the browser can lay out one at a time: after a line if it can, or else a word. */
export function chunks(text: string): string[] {
  const runs: string[] = [];
  for (let at = 0; at < text.length; ) {
    let run = text.slice(at, at + chunkLength);
    if (at + run.length < text.length) {
      const end = run.lastIndexOf("\n") + 1 || run.lastIndexOf(" ") + 1;
      // The time to wrap a word grows with the square of its length.
      run = end ? run.slice(0, end) : run.slice(0, 2048).replace(/[\ud800-\udbff]$/, "");
    }
    runs.push(run);
    at += run.length;
  }
  return runs;
}

/** The start of a text, as one line. */
export const gist = (text: string) => inert(text.slice(0, 400)).replace(/\s+/g, " ").trim();
