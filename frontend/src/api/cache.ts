import { notifyManager, type Query, QueryClient } from "@tanstack/react-query";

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

/** Refetches what depends on the topics, and returns once the page has what was read after this call. */
export async function refresh(...topics: string[]): Promise<void> {
  const predicate = ({ meta }: Query) =>
    meta?.topics === "all" || (meta?.topics.some((topic) => topics.includes(topic)) ?? false);
  await Promise.all(cache.getQueryCache().findAll({ predicate }).map(refetch));
  await new Promise<void>((resolve) => notifyManager.schedule(resolve));
}

/** A fetch that is under way is left to finish. If each event cut it short, a busy daemon would never be heard. */
async function refetch(query: Query) {
  do {
    await query.promise?.catch(() => {});
    await cache.invalidateQueries({ predicate: (each) => each === query }, { cancelRefetch: false });
    // A click on "Show more" takes a refetch's place, and reads only the next page.
  } while (query.isActive() && query.state.fetchMeta?.fetchMore);
}

/** For a new connection. What was asked over an earlier one may never be answered. */
export async function refreshAll(): Promise<void> {
  await cache.cancelQueries();
  await cache.invalidateQueries();
}
