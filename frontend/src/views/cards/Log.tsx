import { memo, useLayoutEffect, useRef, useState } from "react";
import type { CardDetail, CardLogLine } from "../../api/types";
import { PlainText } from "../../reader/PlainText";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Failure";
import { useLog } from "./useLog";

const linesAtOnce = 500;

/** It goes on to each new leg, unless the person has picked an earlier one. */
export function Log({ card }: { card: CardDetail }) {
  const [picked, setPicked] = useState(0);
  const leg = picked || card.leg;
  return (
    <>
      {card.legs.length > 1 && (
        <select
          aria-label="Leg"
          value={leg}
          onChange={({ target }) => setPicked(Number(target.value) === card.leg ? 0 : Number(target.value))}
        >
          {card.legs.map(({ number, station, login }) => (
            <option key={number} value={number}>
              Leg {number} · {station} · {login}
            </option>
          ))}
        </select>
      )}
      <LegLog key={leg} id={card.id} leg={leg} />
    </>
  );
}

function LegLog({ id, leg }: { id: number; leg: number }) {
  const { lines, more, error } = useLog(id, leg);
  const box = useRef<HTMLDivElement>(null);
  // While the person reads further up, the first line stays where it is.
  const [pinned, setPinned] = useState<number>();
  const first = pinned ?? Math.max(0, lines.length - linesAtOnce);
  useLayoutEffect(() => {
    if (pinned === undefined && lines.length > 0) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [pinned, lines]);
  return (
    <>
      <div
        ref={box}
        className="output card-log"
        role="log"
        aria-label={`Log of leg ${leg}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a tab stop lets the keyboard scroll it.
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          setPinned(scrollHeight - scrollTop - clientHeight < 24 ? undefined : first)
        }
      >
        {first > 0 && <Button onClick={() => setPinned(Math.max(0, first - linesAtOnce))}>Show earlier lines</Button>}
        {lines.slice(first).map((line, index) => (
          <Line key={first + index} line={line} />
        ))}
        {lines.length === 0 && <p className="muted">{more ? "Nothing yet." : "This leg said nothing."}</p>}
      </div>
      <Failure error={error} />
    </>
  );
}

const Line = memo(function Line({ line: { role, text } }: { line: CardLogLine }) {
  return (
    <div className="card-log-line">
      <span className="muted">{role}</span>
      <PlainText text={text} />
    </div>
  );
});
