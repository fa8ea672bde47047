import { expect, test } from "vitest";
import { chunkLength, chunks, inert } from "./text";

test.each([
  ["\x1b[1;31mred\x1b(B\x1b[m", "red"],
  ["\x1b]8;;https://a.example\x1b\\label\x1b]8;;\x07", "label"],
  ["\x1b]0;never ended\nkept\x07", "\ufffd]0;never ended\nkept\ufffd"],
  ["a\r\nb\rc\td", "a\nb\nc\td"],
  ["\u202egnp.exe", "\ufffdgnp.exe"],
])("%j is shown as %j", (text, shown) => expect(inert(text)).toBe(shown));

test.each([
  ["lines", "a line\n", /\n$/],
  ["words", "words ", / $/],
  ["surrogate pairs", "🧗", /🧗$/u],
])("chunks lose nothing, and end between %s", (_, unit, end) => {
  const text = `x${unit.repeat(20_000)}`;
  const runs = chunks(text);
  expect(runs.join("")).toBe(text);
  expect(runs.filter((run) => run.length > chunkLength || !end.test(run))).toEqual([]);
});
