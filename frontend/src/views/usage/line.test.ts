import { expect, test } from "vitest";
import { hour } from "../../time/format";
import { line } from "./line";

const sample = (at: number, used_percent: number, reset: number | null) => ({
  at: new Date(at * hour).toISOString(),
  used_percent,
  resets_at: reset === null ? null : new Date(reset * hour).toISOString(),
});

test("a reset breaks the line, and adds no reading of 0%", () => {
  expect(line([sample(1, 10, 5), sample(2, 20, 5), sample(6, 104, 11)])).toEqual([
    [3600, 7200, 7200, 21600],
    [10, 20, null, 100],
  ]);
});

test.each([
  ["a reset that came early", sample(1, 80, 5), sample(2, 3, 7), [80, null, 3]],
  ["a fall with no reset named", sample(1, 80, null), sample(2, 3, null), [80, null, 3]],
  ["a rise with no reset named", sample(1, 3, null), sample(2, 80, null), [3, 80]],
  ["two sources that round differently", sample(1, 41, 5), sample(2, 40.6, 5.01), [41, 40.6]],
])("%s", (_, before, after, percents) => expect(line([before, after])[1]).toEqual(percents));
