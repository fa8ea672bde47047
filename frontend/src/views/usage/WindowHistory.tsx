import { useMemo, useState } from "react";
import type { Sample, Series } from "../../api/types";
import { shownPercent } from "../../logins/gauge";
import { clockTime } from "../../time/format";
import { ClockTime } from "../../time/Time";
import { counted } from "../../ui/counted";
import { line, runs } from "./line";
import { Plot } from "./Plot";

const mostRows = 200;

type Props = { series: Series; title: string; from: number; to: number };

export function WindowHistory({ series: { name, samples }, title, from, to }: Props) {
  const drawn = useMemo(() => line(samples), [samples]);
  const summary = useMemo(() => summarise(samples), [samples]);
  const [pointed, setPointed] = useState<number | null>(null);
  const [open, setOpen] = useState(false);
  const [at, percent] = pointed === null ? [] : [drawn[0][pointed], drawn[1][pointed]];
  return (
    <figure className="history">
      <figcaption>
        <strong>{name}</strong>{" "}
        <small>{at && percent != null ? `${shownPercent(percent)}% at ${clockTime(at * 1000, to)}` : summary}</small>
      </figcaption>
      <Plot line={drawn} from={from} to={to} label={`${name} of ${title} over time. ${summary}`} onPoint={setPointed} />
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          Readings
          <span className="visually-hidden">
            {" "}
            of {name}, {title}
          </span>
        </summary>
        {open && <Readings samples={samples} />}
      </details>
    </figure>
  );
}

function summarise(samples: Sample[]): string {
  const percents = samples.map(({ used_percent }) => shownPercent(used_percent));
  const resets = runs(samples).length - 1;
  const peak = percents.reduce((most, each) => Math.max(most, each), 0);
  return `Latest ${percents.at(-1)}%, peak ${peak}%${resets > 0 ? `, ${counted(resets, "reset")}` : ""}`;
}

function Readings({ samples }: { samples: Sample[] }) {
  return (
    <table className="figures">
      {samples.length > mostRows && (
        <caption>
          The latest {mostRows} of {samples.length}
        </caption>
      )}
      <thead>
        <tr>
          <th>Read</th>
          <th>Used</th>
          <th>Reset</th>
        </tr>
      </thead>
      <tbody>
        {samples
          .slice(-mostRows)
          .toReversed()
          .map(({ at, used_percent, resets_at }) => (
            <tr key={`${at} ${used_percent}`}>
              <td>
                <ClockTime at={at} />
              </td>
              <td>{shownPercent(used_percent)}%</td>
              <td>{resets_at ? <ClockTime at={resets_at} /> : "Unknown"}</td>
            </tr>
          ))}
      </tbody>
    </table>
  );
}
