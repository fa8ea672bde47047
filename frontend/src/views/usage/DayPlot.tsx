import { useEffect, useState } from "react";
import uPlot from "uplot";
import { compact, costText, dayNumber, dayText, stretch, sum, type TokenReport } from "./tally";
import { type Look, usePlot } from "./usePlot";

/** A bar for each day's tokens. */
export function DayPlot({ report }: { report: TokenReport }) {
  const [pointed, setPointed] = useState<number | null>(null);
  const { host, plot } = usePlot(look, setPointed);
  const { rows, totals } = report;
  const dates = rows.map(({ key }) => dayNumber(key ?? ""));
  const [first, last] = stretch(dates, new Date());

  useEffect(() => {
    const sums = new Map(rows.map((row) => [dayNumber(row.key ?? ""), sum(row)]));
    const days = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    plot.current?.setData([days, days.map((each) => sums.get(each) ?? 0)]);
  }, [plot, rows, first, last]);

  const summary = `${compact(sum(totals))} tokens on ${rows.length} ${rows.length === 1 ? "day" : "days"}`;
  const row = pointed === null ? undefined : rows[dates.indexOf(first + pointed)];
  const detail = row ? `${compact(sum(row))} tokens, ${costText(row)}` : "no calls";
  return (
    <figure className="history">
      <figcaption>
        <strong>{costText(report)}</strong>{" "}
        <small>{pointed === null ? summary : `${dayText(first + pointed, true)}: ${detail}`}</small>
      </figcaption>
      <div ref={host} className="plot" role="img" aria-label={`Tokens by day. ${summary}`} />
    </figure>
  );
}

const look: Look = (token, axis) => ({
  scales: {
    x: { time: false, range: (_, first, last) => [first - 0.5, last + 0.5] },
    y: { range: (_, _least, most) => [0, most || 1] },
  },
  axes: [
    {
      ...axis,
      size: 24,
      space: 80,
      incrs: [1, 2, 7, 14, 28, 91, 182, 365, 1825, 7300],
      grid: { show: false },
      values: (_, ticks, _axis, _space, step) => ticks.map((each) => dayText(each, step > 28)),
    },
    {
      ...axis,
      size: 48,
      grid: { stroke: token("--line"), width: 1 },
      values: (_, ticks) => ticks.map(compact),
    },
  ],
  series: [
    {},
    { fill: token("--muted"), width: 0, paths: uPlot.paths.bars?.({ size: [0.7, 40, 1] }), points: { show: false } },
  ],
});
