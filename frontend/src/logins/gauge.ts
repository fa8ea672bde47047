import type { UsageWindow } from "../api/types";
import { day, hour, minute } from "../time/format";
import type { Tone } from "../ui/tone";

const warningPercent = 85;
/** Before this share of a window has passed, one long turn would pass for a trend. */
const shareNeededForPace = 0.05;
const units: Partial<Record<string, number>> = { m: minute, h: hour, d: day };

export type Reading = Pick<UsageWindow, "name" | "used_percent" | "resets_at">;

export type Pace = { kind: "lasts" } | { kind: "runs-out"; inMs: number };

/** What a rail shows of one reading. */
export type Gauge = {
  percent: number;
  tone: Tone;
  /** The share of the window that has passed, from 0 to 1. */
  elapsed?: number;
  pace?: Pace;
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

  const passed = length - left;
  shown.elapsed = passed / length;
  if (used < 100 && shown.elapsed >= shareNeededForPace) {
    const inMs = ((100 - used) / used) * passed;
    shown.pace = inMs < left ? { kind: "runs-out", inMs } : { kind: "lasts" };
  }
  return shown;
}

/** Rounds, but never to an empty or a full window that is not one. */
function shownPercent(used: number): number {
  if (used <= 0) return 0;
  return used >= 100 ? 100 : Math.min(99, Math.max(1, Math.round(used)));
}

function windowLength(name: string): number | undefined {
  const [, count, unit = ""] = /^(\d+)([a-z])/.exec(name) ?? [];
  const ms = units[unit];
  return ms && Number(count) * ms;
}

/** 5h and 7d always have a rail, so that the rows line up. Other windows follow. */
export const railNames = (windows: Reading[]) => [...new Set(["5h", "7d", ...windows.map(({ name }) => name)])];
