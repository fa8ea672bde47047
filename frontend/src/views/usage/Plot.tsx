import { useEffect } from "react";
import type uPlot from "uplot";
import type { Line } from "./line";
import { type Look, type OnPoint, usePlot } from "./usePlot";

/** With more readings than this, their dots would hide the line. */
const mostDots = 60;

type Props = { line: Line; from: number; to: number; label: string; onPoint: OnPoint };

/** A window's percentage between two instants, given in milliseconds. */
export function Plot({ line, from, to, label, onPoint }: Props) {
  const { host, plot } = usePlot(look, onPoint);
  useEffect(() => {
    plot.current?.setData(line, false);
    plot.current?.setScale("x", { min: from / 1000, max: to / 1000 });
  }, [plot, line, from, to]);

  return <div ref={host} className="plot" role="img" aria-label={label} />;
}

const look: Look = (token, axis) => ({
  scales: { y: { auto: false, range: [0, 100] } },
  axes: [
    {
      ...axis,
      size: 24,
      space: 80,
      grid: { show: false },
      values: (_, ticks, _axis, _space, step) => ticks.map((at) => tick(at, step)),
    },
    {
      ...axis,
      size: 40,
      splits: [0, 50, 100],
      grid: { stroke: token("--line"), width: 1 },
      values: (_, ticks) => ticks.map((each) => `${each}%`),
    },
  ],
  series: [
    {},
    {
      stroke: token("--ink"),
      width: 1.5,
      paths: brokenPath,
      points: { show: true, size: 4, fill: token("--ink"), filter: ({ data }) => dots(data[1] as Line[1]) },
    },
  ],
});

/** uPlot makes a gap by clipping, which leaves the fall at a reset on show when the gap is under a pixel wide. */
function brokenPath(plot: uPlot): uPlot.Series.Paths {
  const [times, percents] = plot.data as Line;
  const stroke = new Path2D();
  times.forEach((at, index) => {
    const percent = percents[index];
    if (percent == null) return;
    stroke[percents[index - 1] == null ? "moveTo" : "lineTo"](
      plot.valToPos(at, "x", true),
      plot.valToPos(percent, "y", true),
    );
  });
  return { stroke };
}

/** A reading alone between two resets has no line, so it always has a dot. */
function dots(percents: Line[1]): number[] {
  const alone = (index: number) => percents[index - 1] == null && percents[index + 1] == null;
  return [...percents.keys()].filter((index) => percents.length <= mostDots || alone(index));
}

function tick(seconds: number, step: number): string {
  const date = new Date(seconds * 1000);
  const startsDay = step >= 86_400 || date.getHours() + date.getMinutes() === 0;
  return date.toLocaleString(
    undefined,
    startsDay ? { month: "short", day: "numeric" } : { hour: "numeric", minute: "2-digit" },
  );
}
