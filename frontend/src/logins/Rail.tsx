import type { UsageWindow } from "../api/types";
import { useNow } from "../time/clock";
import { ago } from "../time/format";
import { Countdown } from "../time/Time";
import { gauge, trend } from "./gauge";

type Props = { name: string; reading: UsageWindow | undefined; walled: boolean };

export function Rail({ name, reading, walled }: Props) {
  const now = useNow();
  const shown = reading && gauge(reading, now);
  if (!reading || !shown) {
    return (
      <div className="rail">
        <p className="rail-figures">
          <span className="rail-name">{name}</span> <small>No reading</small>
        </p>
        <div className="rail-track unread" />
      </div>
    );
  }
  const notes = [...(walled ? [] : trend(reading, now)), `Read ${ago(Date.parse(reading.read_at), now)}`];
  return (
    <div className="rail" data-tone={shown.tone}>
      <p className="rail-figures">
        <span className="rail-name">{name}</span> <strong>{shown.percent}%</strong>{" "}
        <span className="visually-hidden">used, </span>
        {reading.resets_at && (
          <small className="rail-reset">
            resets in <Countdown at={reading.resets_at} />
          </small>
        )}
      </p>
      <div className="rail-track">
        <div className="rail-fill" style={{ width: `${shown.percent}%` }} />
        {shown.elapsed !== undefined && (
          <div className="rail-mark" style={{ left: `${shown.elapsed * 100}%` }} title="An even pace would be here" />
        )}
      </div>
      <small>{notes.join(" · ")}</small>
    </div>
  );
}
