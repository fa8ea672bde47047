import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { cache } from "../../api/cache";
import { answer, api } from "../../api/client";
import type { HistoryFilter } from "../../api/types";

// History is not on the event stream. A hidden tab does not poll.
const polled = { refetchInterval: 5000, refetchOnWindowFocus: true, meta: { topics: ["agent", "leg"] } };

export const forConversation = (id: string) => ({ params: { path: { id } } });

export const conversationsQuery = (filters: HistoryFilter, limit: number) =>
  queryOptions({
    queryKey: ["conversations", "list", filters, limit],
    queryFn: ({ signal }) => answer(api.GET("/api/v1/history", { params: { query: { ...filters, limit } }, signal })),
    placeholderData: keepPreviousData,
    ...polled,
  });

export const conversationQuery = (id: string) =>
  queryOptions({
    queryKey: ["conversations", "one", id],
    queryFn: () => answer(api.GET("/api/v1/history/{id}", forConversation(id))),
    ...polled,
  });

/** Looks at the stores, behind the rows that are known already. No watch sees the store of a client's first run. */
export const scanQuery = queryOptions({
  queryKey: ["scan"],
  queryFn: async () => {
    await answer(api.POST("/api/v1/history/refresh", { body: {} }));
    await cache.invalidateQueries({ queryKey: ["conversations"] });
    return null;
  },
  refetchInterval: 20_000,
});

export const indexQuery = queryOptions({
  queryKey: ["conversations", "index"],
  queryFn: () => answer(api.GET("/api/v1/history/status")),
  refetchInterval: ({ state }) => (state.data?.phase === "idle" ? polled.refetchInterval : 1000),
});

export const useClientTitle = (client: string) =>
  useQuery({ ...indexQuery, refetchInterval: false, staleTime: Number.POSITIVE_INFINITY }).data?.clients.find(
    ({ name }) => name === client,
  )?.title ?? client;
