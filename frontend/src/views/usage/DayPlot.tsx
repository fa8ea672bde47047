import { useEffect, useState } from "react";
import type { TokenReport } from "../../api/types";
import { counted } from "../../ui/counted";
import { dayBars } from "./dayLook";
import { compact, costText, dayNumber, dayText, stretch, sum } from "./tally";
import { usePlot } from "./usePlot";

/** A bar for each day's tokens. */
export function DayPlot({ report }: { report: TokenReport }) {
  const [pointed, setPointed] = useState<number | null>(null);
  const { host, plot } = usePlot(dayBars, setPointed);
  const { rows, totals } = report;
  const dates = rows.map(({ key }) => dayNumber(key ?? ""));
  const [first, last] = stretch(dates, new Date());

  useEffect(() => {
    const sums = new Map(rows.map((row) => [dayNumber(row.key ?? ""), sum(row)]));
    const days = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    plot.current?.setData([days, days.map((each) => sums.get(each) ?? 0)]);
  }, [plot, rows, first, last]);

  const summary = `${compact(sum(totals))} tokens on ${counted(rows.length, "day")}`;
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
