import { expect, test } from "vitest";
import { day, hour } from "../time/format";
import { gauge, type Reading, railNames, trend } from "./gauge";

const now = Date.parse("2026-03-02T12:00:00Z");

const reading = (name: string, used: number, left: number | null): Reading => ({
  name,
  used_percent: used,
  resets_at: left === null ? null : new Date(now + left).toISOString(),
});

test("the mark stands at the share of the window that has passed", () => {
  expect(gauge(reading("5h", 75, 2 * hour), now)).toEqual({ percent: 75, tone: "neutral", elapsed: 0.6 });
});

test.each([
  [null, null, null, []],
  ["on", 3, null, ["On pace"]],
  ["behind", -20.4, null, ["20 points behind pace"]],
  ["ahead", 12, 26 * hour, ["12 points ahead of pace", "Runs out in 1d 2h (estimate)"]],
  [null, null, -hour, ["Runs out about now (estimate)"]],
])("a pace of %s by %s, running out in %s ms, reads %j", (pace, lead, left, words) => {
  const runs_out_at = left === null ? null : new Date(now + left).toISOString();
  expect(trend({ pace, lead, runs_out_at }, now)).toEqual(words);
});

test("a model's window takes its length from the start of its name", () => {
  expect(gauge(reading("7d opus", 10, 3.5 * day), now)?.elapsed).toBe(0.5);
});

test.each([
  ["the reset is unknown", reading("5h", 50, null)],
  ["the length is unknown", reading("monthly", 50, hour)],
  ["the reset is further off than the window is long", reading("5h", 50, 6 * hour)],
])("there is a figure but no mark when %s", (_, window) => {
  const shown = gauge(window, now);
  expect(shown?.percent).toBe(window.used_percent);
  expect(shown?.elapsed).toBeUndefined();
});

test("a reading from before the reset is no reading", () => {
  expect(gauge(reading("5h", 90, 0), now)).toBeUndefined();
});

test.each([
  [0, 0, "neutral"],
  [0.2, 1, "neutral"],
  [84.4, 84, "neutral"],
  [85, 85, "warning"],
  [99.7, 99, "warning"],
  [104, 100, "bad"],
])("%f used is shown as %i, %s", (used, percent, tone) => {
  expect(gauge(reading("5h", used, hour), now)).toMatchObject({ percent, tone });
});

test("5h and 7d come first, read or not", () => {
  expect(railNames([reading("7d opus", 1, day), reading("7d", 1, day)])).toEqual(["5h", "7d", "7d opus"]);
});
