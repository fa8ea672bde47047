import type { Sample } from "../../api/types";
import { minute } from "../../time/format";

/** A client's sources give one reset a little differently. */
const sameResetMs = 10 * minute;

/** Times in seconds and percentages, as uPlot takes them. A null breaks the line. */
export type Line = [times: number[], percents: (number | null)[]];

const resetOf = ({ resets_at }: Sample) => (resets_at ? Date.parse(resets_at) : undefined);

function resetBetween(before: Sample, after: Sample): boolean {
  const [due, next] = [resetOf(before), resetOf(after)];
  if (due !== undefined && due <= Date.parse(after.at)) return true;
  const sameWindow = due !== undefined && next !== undefined && Math.abs(next - due) < sameResetMs;
  return !sameWindow && after.used_percent < before.used_percent;
}

/** Splits samples, oldest first, into one run for each time that the window was filled. */
export function runs(samples: Sample[]): Sample[][] {
  const all: Sample[][] = [];
  samples.forEach((sample, index) => {
    const before = samples[index - 1];
    if (!before || resetBetween(before, sample)) all.push([]);
    all.at(-1)?.push(sample);
  });
  return all;
}

/** Joins the readings of each run. Nothing is drawn between runs: what was used then is unknown, not 0%. */
export function line(samples: Sample[]): Line {
  const [times, percents]: Line = [[], []];
  for (const run of runs(samples)) {
    const last = times.at(-1);
    if (last !== undefined) {
      times.push(last);
      percents.push(null);
    }
    for (const { at, used_percent } of run) {
      times.push(Date.parse(at) / 1000);
      percents.push(Math.min(used_percent, 100));
    }
  }
  return [times, percents];
}
