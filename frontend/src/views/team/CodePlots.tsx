import "../usage/usage.css";
import { useEffect, useState } from "react";
import type { CodeDay as Day } from "../../api/types";
import { inert } from "../../reader/text";
import { counted } from "../../ui/counted";
import { dayBars, dayLook } from "../usage/dayLook";
import { dayNumber, dayText } from "../usage/tally";
import { type Look, usePlot } from "../usage/usePlot";

type Measure = "commits" | "code_lines" | "test_lines";

export const dateText = (day: Day) => dayText(dayNumber(day.date));

export const linesText = (lines: number | null) => lines?.toLocaleString("en") ?? "unknown";

const commitMeasures: Measure[] = ["commits"];
const lineMeasures: Measure[] = ["code_lines", "test_lines"];

const lines = dayLook((token) => [
  { stroke: token("--ink"), width: 1.5, points: { show: false } },
  { stroke: token("--muted"), width: 1.5, dash: [5, 4], points: { show: false } },
]);

function useDays(look: Look, days: Day[], measures: Measure[]) {
  const [index, setIndex] = useState<number | null>(null);
  const { host, plot } = usePlot(look, setIndex);
  useEffect(() => {
    const series = measures.map((measure) => days.map((day) => day[measure]));
    plot.current?.setData([days.map(({ date }) => dayNumber(date)), ...series]);
  }, [plot, days, measures]);
  return { host, pointed: index === null ? undefined : days[index] };
}

/** A bar for each day's commits. */
export function CommitsPlot({ days, total }: { days: Day[]; total: string }) {
  const { host, pointed } = useDays(dayBars, days, commitMeasures);
  const shares = pointed?.authors.map(({ name, commits }) => `, ${inert(name)} ${commits}`).join("");
  return (
    <figure className="history">
      <figcaption>
        <strong>{pointed ? counted(pointed.commits, "commit") : total}</strong>{" "}
        <small>{pointed ? `${dateText(pointed)}${shares}` : "by day"}</small>
      </figcaption>
      <div ref={host} className="plot" role="img" aria-label={`Commits by day. ${total} in all`} />
    </figure>
  );
}

/** A line for the code, and a dashed one for the tests. */
export function LinesPlot({ days }: { days: Day[] }) {
  const { host, pointed } = useDays(lines, days, lineMeasures);
  const day = pointed ?? (days.at(-1) as Day);
  return (
    <figure className="history">
      <figcaption>
        <strong className="code-key">{linesText(day.code_lines)} code</strong>{" "}
        <strong className="code-key dashed">{linesText(day.test_lines)} tests</strong>{" "}
        <small>lines {pointed ? `on ${dateText(day)}` : "now"}</small>
      </figcaption>
      <div
        ref={host}
        className="plot"
        role="img"
        aria-label="Lines of code and of tests by day, as in the table below"
      />
    </figure>
  );
}
