import { expect, test } from "vitest";
import { readLines } from "./lines";

test("each hunk numbers its lines afresh, and a note takes no number", () => {
  const patch = "@@ -4,2 +4,2 @@ total\n \n--- a\n+@@ -9 +9\n@@ -20 +21 @@\n-x\n\\ No newline at end of file\n+y\n";
  expect(readLines(patch, 100).map(({ kind, before, after, text }) => [kind, before, after, text].join())).toEqual([
    "note,,,@@ -4,2 +4,2 @@ total",
    "same,4,4,",
    "removed,5,,-- a",
    "added,,5,@@ -9 +9",
    "note,,,@@ -20 +21 @@",
    "removed,20,,x",
    "note,,,\\ No newline at end of file",
    "added,,21,y",
  ]);
});
