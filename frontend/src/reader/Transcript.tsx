import { useMutation } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Failure";
import { Entry } from "./Entry";
import { pair } from "./parts";
import { useNear } from "./useNear";
import { usePlace } from "./usePlace";
import type { Reading } from "./useReading";

export function Transcript({ reading, thinking }: { reading: Reading; thinking: boolean }) {
  const { parts, before, loadEarlier } = reading;
  const { ref, away, toEnd } = usePlace();
  const entries = useMemo(() => pair(parts.filter(({ role }) => thinking || role !== "thinking")), [parts, thinking]);
  return (
    <div className="transcript-frame">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard. */}
      <div ref={ref} className="transcript" role="log" aria-label="Transcript" aria-live="off" tabIndex={0}>
        <div>
          {before && <Earlier cursor={before} load={loadEarlier} />}
          {!before && entries.length === 0 && (
            <p className="empty">
              <strong>Nothing has been said yet</strong>
              The first prompt appears here by itself.
            </p>
          )}
          <ol>
            {entries.map(({ part, result }, index) => {
              const next = entries[index + 1]?.part.role ?? "user";
              const endsTurn = part.role === "assistant" && ["user", "marker", "injected"].includes(next);
              return <Entry key={part.id} part={part} result={result} endsTurn={endsTurn} />;
            })}
          </ol>
        </div>
      </div>
      {away && <Button onClick={toEnd}>Go to the latest</Button>}
    </div>
  );
}

/** Loads the page before as the person nears it. The button is for another try. */
function Earlier({ cursor, load }: { cursor: string; load: Reading["loadEarlier"] }) {
  const [ref, near] = useNear(cursor);
  const { mutate, error, isPending } = useMutation({ mutationFn: (cursor: string) => load(cursor) });
  useEffect(() => {
    if (near) mutate(cursor);
  }, [near, cursor, mutate]);
  return (
    <div ref={ref} className="earlier">
      <Button look="quiet" busy={isPending} onClick={() => mutate(cursor)}>
        Load earlier
      </Button>
      <Failure error={error} />
    </div>
  );
}
