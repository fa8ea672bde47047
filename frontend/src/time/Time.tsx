import { useNow } from "./clock";
import { ago, clockTime, span } from "./format";

function timeShownAs(format: (at: number, now: number) => string) {
  return function Time({ at }: { at: string }) {
    const now = useNow();
    return (
      <time dateTime={at} title={new Date(at).toLocaleString()}>
        {format(Date.parse(at), now)}
      </time>
    );
  };
}

export const Ago = timeShownAs(ago);
export const ClockTime = timeShownAs(clockTime);
export const Countdown = timeShownAs((at, now) => span(at - now));
