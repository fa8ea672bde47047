import { notifyManager, type Query, QueryClient, type QueryKey } from "@tanstack/react-query";

declare module "@tanstack/react-query" {
  interface Register {
    /** The topics of the events that make a query stale. */
    queryMeta: { topics: string[] | "all" };
  }
}

// The daemon is on this machine, so a browser that thinks itself offline must still ask.
export const cache = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: false, refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});

/** Refetches what depends on the topics, or everything. */
export async function refresh(topics?: ReadonlySet<string>): Promise<void> {
  const predicate = ({ meta }: Query) =>
    !topics || meta?.topics === "all" || (meta?.topics.some((topic) => topics.has(topic)) ?? false);
  // A first fetch that is still under way may have read the state from before the change.
  await cache.cancelQueries({ predicate });
  await cache.invalidateQueries({ predicate });
}

/**
 * Puts in data that was read after a change, and returns once the page has it. `refresh` cannot promise that, since
 * the change's own event cuts it short.
 */
export async function show(queryKey: QueryKey, data: unknown): Promise<void> {
  await cache.cancelQueries({ queryKey });
  cache.setQueryData(queryKey, data);
  await new Promise<void>((resolve) => notifyManager.schedule(resolve));
  // What was cancelled may have been for a later change.
  void cache.invalidateQueries({ queryKey });
}
