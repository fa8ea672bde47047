import { useEffect, useEffectEvent } from "react";
import { useSearchParams } from "./useSearchParams";

/** Acts once on `?NAME=VALUE` in the address, and takes it out so that a reload does not act again. */
export function useRequested(name: string, act: (value: string) => void) {
  const [search, setSearch] = useSearchParams();
  const requested = search.has(name);
  const take = useEffectEvent(() => {
    act(search.get(name) ?? "");
    setSearch(
      [...search].filter(([key]) => key !== name),
      { replace: true },
    );
  });
  useEffect(() => {
    if (requested) take();
  }, [requested]);
}
