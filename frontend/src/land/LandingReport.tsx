import "./land.css";
import type { Landing } from "../api/types";
import { Sum } from "../diff/Sum";
import { Ago } from "../time/Time";
import { Names } from "../ui/Names";
import { Sentence } from "../ui/Sentence";
import { statuses } from "./landing";

/** Where a landing stands, or how it ended. */
export function LandingReport({ landing }: { landing: Landing }) {
  const [label, tone] = statuses[landing.status];
  return (
    <div className="landing">
      <p>
        <span className="state" data-tone={tone}>
          {label}
        </span>{" "}
        {landing.status === "landed" && <Sum {...landing} />}{" "}
        <small aria-live="off">
          <Ago at={landing.finished_at ?? landing.asked_at} />
        </small>
      </p>
      <p>
        <Sentence text={landing.detail} />
      </p>
      <Names title="Files in the way" names={landing.blocking} />
      {landing.warnings.map((warning) => (
        <p key={warning} className="notice" data-tone="warning">
          <Sentence text={warning} />
        </p>
      ))}
      {landing.test_tail && <pre className="output">{landing.test_tail}</pre>}
    </div>
  );
}
