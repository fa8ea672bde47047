import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Failure } from "./Failure";

type Props<T> = { query: UseQueryResult<T>; children: (data: T) => ReactNode };

/** Shows a query's data. Once there is some, a failed refetch leaves it in place. */
export function Loaded<T>({ query, children }: Props<T>) {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <Failure error={query.error} />;
  return <p className="loading">Loading…</p>;
}
