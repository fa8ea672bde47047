import type { TokenReport, TokenRow } from "../../api/types";
import { day } from "../../time/format";

export type Counts = TokenReport["totals"];

export const kinds = { input: "Input", output: "Output", cache_read: "Cache read", cache_write: "Cache write" };

export const sum = (counts: Counts) => counts.input + counts.output + counts.cache_read + counts.cache_write;

export const compact = (count: number) =>
  count.toLocaleString(undefined, { notation: "compact", maximumSignificantDigits: 3 });

const dollars = (amount: number) => amount.toLocaleString(undefined, { style: "currency", currency: "USD" });

/** A cost that leaves out a model says so. */
export function costText({ cost, unpriced }: Pick<TokenRow, "cost" | "unpriced">): string {
  if (cost === null) return "No price";
  if (unpriced.length > 0) return `Over ${dollars(cost)}`;
  return cost > 0 && cost < 0.005 ? `Under ${dollars(0.01)}` : dollars(cost);
}

/** Days are plotted by their number since 1970, so that no time zone or change of clocks can move one. */
export const dayNumber = (date: string) => Date.parse(date) / day;

export const dayText = (number: number, withYear = false) =>
  new Date(number * day).toLocaleDateString(undefined, {
    timeZone: "UTC",
    month: "short",
    day: "numeric",
    year: withYear ? "numeric" : undefined,
  });

/** The first and last days to plot: at least four weeks up to today, and every day that has calls. */
export function stretch(days: number[], now: Date): [first: number, last: number] {
  const today = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate()) / day;
  return [Math.min(today - 27, ...days), Math.max(today, ...days)];
}
