import { span } from "../../time/format";

const quarterSeconds = 900;
const height = 20;

/** A bar for each quarter hour, as high as the share of it that was worked. */
export function Strip({ quarters }: { quarters: number[] }) {
  const seconds = quarters.reduce((sum, each) => sum + each, 0);
  const bars = quarters.map((worked, at) =>
    worked > 0 ? `M${at} ${height}v${-Math.max(2, (worked / quarterSeconds) * height)}h0.8V${height}z` : "",
  );
  return (
    <div>
      <svg
        className="strip"
        data-tone="good"
        viewBox={`0 0 ${quarters.length} ${height}`}
        preserveAspectRatio="none"
        aria-hidden="true"
      >
        <path d={bars.join("")} />
      </svg>
      <small>{seconds > 0 ? `Worked ${span(seconds * 1000)} in` : "No work seen in"} the last 24 hours</small>
    </div>
  );
}
