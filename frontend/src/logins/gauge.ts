import type { UsageWindow } from "../api/types";
import { day, hour, minute, span } from "../time/format";
import type { Tone } from "../ui/tone";

const warningPercent = 85;
const units: Partial<Record<string, number>> = { m: minute, h: hour, d: day };

export type Reading = Pick<UsageWindow, "name" | "used_percent" | "resets_at">;

/** What a rail shows of one reading. */
type Gauge = {
  percent: number;
  tone: Tone;
  /** The share of the window that has passed, from 0 to 1. */
  elapsed?: number;
};

/** Gives nothing for a reading from before the window's reset: today's figure is unknown, not 0%. */
export function gauge({ name, used_percent: used, resets_at }: Reading, now: number): Gauge | undefined {
  const left = resets_at ? Date.parse(resets_at) - now : undefined;
  if (left !== undefined && left <= 0) return undefined;
  const shown: Gauge = {
    percent: shownPercent(used),
    tone: used >= 100 ? "bad" : used >= warningPercent ? "warning" : "neutral",
  };
  const length = windowLength(name);
  if (left === undefined || length === undefined || left > length) return shown;
  return { ...shown, elapsed: 1 - left / length };
}

type Trend = Pick<UsageWindow, "pace" | "lead" | "runs_out_at">;

/** The daemon's pace and forecast for a window, in words. */
export function trend({ pace, lead, runs_out_at }: Trend, now: number): string[] {
  const words: string[] = [];
  if (pace === "on") words.push("On pace");
  else if (pace && lead !== null)
    words.push(`${Math.round(Math.abs(lead))} points ${pace === "ahead" ? "ahead of" : pace} pace`);
  if (runs_out_at) {
    const left = Date.parse(runs_out_at) - now;
    words.push(`Runs out ${left < minute ? "about now" : `in ${span(left)}`} (estimate)`);
  }
  return words;
}

/** Rounds, but never to an empty or a full window that is not one. */
export function shownPercent(used: number): number {
  if (used <= 0) return 0;
  return used >= 100 ? 100 : Math.min(99, Math.max(1, Math.round(used)));
}

function windowLength(name: string): number | undefined {
  const [, count, unit = ""] = /^(\d+)([a-z])/.exec(name) ?? [];
  const ms = units[unit];
  return ms && Number(count) * ms;
}

/** Once there is any reading, 5h and 7d both have a rail, so that the rows line up. Other windows follow. */
export const railNames = (windows: Reading[]) =>
  windows.length > 0 ? [...new Set(["5h", "7d", ...windows.map(({ name }) => name)])] : [];
