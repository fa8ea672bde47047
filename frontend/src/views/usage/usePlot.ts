import "uplot/dist/uPlot.min.css";
import { useEffect, useRef } from "react";
import uPlot from "uplot";

const height = 150;

export type OnPoint = (index: number | null) => void;

/** What a plot adds to the common options. It is given a way to read a colour, and the style of an axis. */
export type Look = (token: (name: string) => () => string, axis: uPlot.Axis) => Omit<uPlot.Options, "width" | "height">;

/** Keeps an empty plot in the host element, as wide as that and in the colours of the theme. */
export function usePlot(look: Look, onPoint: OnPoint) {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  useEffect(() => {
    const element = host.current as HTMLDivElement;
    const token = (name: string) => () => getComputedStyle(element).getPropertyValue(name);
    const options: uPlot.Options = {
      width: element.clientWidth,
      height,
      padding: [8, 14, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false } },
      hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? null)] },
      ...look(token, { stroke: token("--muted"), font: `11px ${token("--sans")()}`, ticks: { show: false } }),
    };
    const drawn = new uPlot(options, [[], []], element);
    plot.current = drawn;
    const sizes = new ResizeObserver(() => drawn.setSize({ width: element.clientWidth, height }));
    sizes.observe(element);
    const theme = matchMedia("(prefers-color-scheme: dark)");
    const redraw = () => drawn.redraw(false);
    theme.addEventListener("change", redraw);
    return () => {
      theme.removeEventListener("change", redraw);
      sizes.disconnect();
      drawn.destroy();
    };
  }, [look, onPoint]);
  return { host, plot };
}
