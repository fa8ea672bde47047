import { useEffect, useState } from "react";
import { answer, api } from "../../api/client";
import type { CardLogLine } from "../../api/types";

const retryMs = 1000;

/** A leg's log, for as long as it grows. A hidden tab gives up its connection. Mount it anew for another leg. */
export function useLog(id: number, leg: number) {
  const [log, setLog] = useState({ lines: [] as CardLogLine[], more: true, error: null as Error | null });
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    const pause = () => new Promise((resolve) => setTimeout(resolve, retryMs));
    void (async () => {
      let lines: CardLogLine[] = [];
      for (let after = 0, more = true; more && !signal.aborted; ) {
        if (document.hidden) {
          await pause();
          continue;
        }
        try {
          const params = { path: { id }, query: { leg, after, wait: true } };
          const part = await answer(api.GET("/api/v1/cards/{id}/log", { params, signal }));
          [lines, after, more] = [lines.concat(part.lines), part.next, part.more];
          setLog({ lines, more, error: null });
        } catch (error) {
          if (signal.aborted) return;
          setLog({ lines, more, error: error as Error });
          await pause();
        }
      }
    })();
    return () => stop.abort();
  }, [id, leg]);
  return log;
}
