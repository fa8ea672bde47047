import type { Growth } from "../api/types";
import { type Source, streamAddress } from "./source";

const retryMs = 1000;

type Listeners = { onGrowth: (growth: Growth) => void; onLink: (linked: boolean) => void };

/** Reports what comes after a cursor, until the signal or a reconcile. A hidden tab gives up its connection. */
export function follow(source: Source, cursor: string, signal: AbortSignal, { onGrowth, onLink }: Listeners) {
  let stream: EventSource | undefined;
  let retry: number | undefined;
  let reconciled = false;
  const connect = () => {
    stream?.close();
    clearTimeout(retry);
    if (signal.aborted || reconciled || document.hidden) return;
    stream = new EventSource(streamAddress(source, cursor));
    stream.onopen = () => onLink(true);
    stream.onmessage = ({ data, lastEventId }: MessageEvent<string>) => {
      const growth: Growth = JSON.parse(data);
      cursor = lastEventId || cursor;
      reconciled = Boolean(growth.reconcile);
      if (reconciled) stream?.close();
      onGrowth(growth);
    };
    stream.onerror = () => {
      stream?.close();
      onLink(false);
      retry = window.setTimeout(connect, retryMs);
    };
  };
  document.addEventListener("visibilitychange", connect, { signal });
  signal.addEventListener("abort", connect);
  connect();
}
