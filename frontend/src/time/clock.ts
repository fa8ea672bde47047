import { useSyncExternalStore } from "react";

let now = Date.now();
const listeners = new Set<() => void>();

setInterval(() => {
  now = Date.now();
  for (const listener of listeners) listener();
}, 1000);

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** The time in milliseconds, moving each second. Use it in small components only. */
export const useNow = () => useSyncExternalStore(subscribe, () => now);
