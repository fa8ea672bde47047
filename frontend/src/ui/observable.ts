import { useSyncExternalStore } from "react";

/** A value that lives outside React. A component that calls `useValue` is drawn again when it is set. */
export function observable<T>(value: T) {
  const listeners = new Set<() => void>();
  const get = () => value;
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  const set = (next: T) => {
    value = next;
    for (const listener of listeners) listener();
  };
  return { get, set, useValue: () => useSyncExternalStore(subscribe, get) };
}
