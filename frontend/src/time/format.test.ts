import { expect, test } from "vitest";
import { ago, clockTime, day, hour, minute, span } from "./format";

test.each([
  [-5000, "0s"],
  [59_999, "59s"],
  [minute, "1m"],
  [hour - 1, "59m"],
  [hour, "1h"],
  [hour + 5 * minute, "1h 5m"],
  [day + 59 * minute, "1d"],
  [3 * day + 2 * hour, "3d 2h"],
])("a span of %i ms reads %s", (ms, text) => {
  expect(span(ms)).toBe(text);
});

test("a moment ago, or slightly ahead of this clock, is just now", () => {
  expect(ago(0, 59_000)).toBe("just now");
  expect(ago(500, 0)).toBe("just now");
  expect(ago(0, 2 * minute)).toBe("2m ago");
});

test("a clock time names the day unless it is today", () => {
  const march = (date: number, hours: number) => new Date(2026, 2, date, hours, 30).getTime();
  const now = march(2, 22);
  expect(clockTime(march(2, 23), now, "en-GB")).toBe("23:30");
  expect(clockTime(march(3, 10), now, "en-GB")).toMatch(/^Tue,? 10:30$/);
  // A week on, "Mon" would be taken for today.
  expect(clockTime(march(9, 10), now, "en-GB")).toMatch(/^9 Mar,? 10:30$/);
});
