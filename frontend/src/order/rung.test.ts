import { expect, test } from "vitest";
import { formatRung, moved, parseRung } from "./rung";

test.each(["claude", "claude:work/opus@below:65", "gemini@walled-only", "pi/openrouter/qwen:free"])(
  "%s is written as it was read",
  (entry) => expect(formatRung(parseRung(entry))).toBe(entry),
);

test("an entry from a file may have spaces and capitals, which only a model keeps", () => {
  expect(parseRung(" Claude / Opus @ Below:70 ")).toEqual({
    login: "claude:default",
    model: "Opus",
    condition: "below",
    below: "70",
  });
  expect(formatRung(parseRung("codex:default@always"))).toBe("codex");
});

test.each([
  [0, 1, "bac"],
  [2, 1, "acb"],
  [0, -1, "abc"],
  [2, 3, "abc"],
])("moving from %i to %i gives %s", (from, to, order) => {
  expect(moved([..."abc"], from, to).join("")).toBe(order);
});
