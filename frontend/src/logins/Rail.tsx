import type { UsageWindow } from "../api/types";
import { useNow } from "../time/clock";
import { ago, minute, span } from "../time/format";
import { Countdown } from "../time/Time";
import { gauge, type Pace } from "./gauge";

const staleMs = 15 * minute;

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
  const readAt = Date.parse(reading.read_at);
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
      <small>
        {[!walled && shown.pace && describe(shown.pace), now - readAt > staleMs && `Read ${ago(readAt, now)}`]
          .filter(Boolean)
          .join(" · ")}
      </small>
    </div>
  );
}

const describe = (pace: Pace) =>
  pace.kind === "lasts" ? "Lasts at this pace" : `Runs out in about ${span(Math.max(pace.inMs, minute))} at this pace`;
