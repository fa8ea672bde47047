import { infiniteQueryOptions, keepPreviousData, queryOptions } from "@tanstack/react-query";
import { refresh } from "../../api/cache";
import { answer, api, forId } from "../../api/client";
import type { Card, CardAction, CardFilter, CardVerb } from "../../api/types";

const meta = { topics: ["card"] };

const list = (query: CardFilter) => answer(api.GET("/api/v1/cards", { params: { query } }));

/** The newest cards, and the counts of all. */
export const latestQuery = queryOptions({ queryKey: ["cards", "latest"], queryFn: () => list({ limit: 10 }), meta });

/** The first page is short, so that a long list is painted as soon as a short one. */
export const pagesQuery = (filter: CardFilter) =>
  infiniteQueryOptions({
    queryKey: ["cards", "pages", filter],
    queryFn: ({ pageParam }) => list({ ...filter, before: pageParam || undefined, limit: pageParam ? 50 : 10 }),
    initialPageParam: 0,
    getNextPageParam: ({ next }) => next,
    meta,
  });

export const cardQuery = (id: number) =>
  queryOptions({ queryKey: ["card", id], queryFn: () => answer(api.GET("/api/v1/cards/{id}", forId(id))), meta });

/** What runs git or reads files is fetched when its own card moves on, and not at every card's events. */
const ofStep = <T>(name: string, { id, status, station, leg }: Card, queryFn: () => Promise<T>) =>
  queryOptions({ queryKey: [name, id, status, station, leg], queryFn, placeholderData: keepPreviousData, gcTime: 0 });

export const reviewQuery = (card: Card) =>
  ofStep("card-review", card, () => answer(api.GET("/api/v1/cards/{id}/review", forId(card.id))));

export const cardDiffQuery = (card: Card) =>
  ofStep("card-diff", card, () => answer(api.GET("/api/v1/cards/{id}/diff", forId(card.id))));

export const suggestedQuery = (card: Card) =>
  ofStep("card-leases", card, () => answer(api.GET("/api/v1/cards/{id}/suggested-leases", forId(card.id))));

export const floorQuery = (hours: number) =>
  queryOptions({
    queryKey: ["floor", hours],
    queryFn: () => answer(api.GET("/api/v1/floor", { params: { query: { hours } } })),
    placeholderData: keepPreviousData,
    meta: { topics: ["card", "setting"] },
  });

// These two read files, whose edits are no events.
export const headlessQuery = queryOptions({
  queryKey: ["headless"],
  queryFn: () => answer(api.GET("/api/v1/logins/headless")),
  meta: { topics: ["login", "client"] },
  refetchOnWindowFocus: true,
});

export const pipelinesQuery = (repo: string) =>
  queryOptions({
    queryKey: ["pipelines", repo],
    queryFn: () => answer(api.GET("/api/v1/pipelines", { params: { query: { repo } } })),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: true,
  });

export const repositoriesQuery = queryOptions({
  queryKey: ["repositories"],
  queryFn: () => answer(api.GET("/api/v1/repositories")),
  meta: { topics: ["agent", "card", "team"] },
});

export const promptsQuery = queryOptions({
  queryKey: ["prompts"],
  queryFn: () => answer(api.GET("/api/v1/prompts")),
  meta: { topics: ["prompt"] },
  refetchOnWindowFocus: true,
});

export async function act(id: number, action: CardVerb, body: CardAction = {}) {
  await answer(api.POST("/api/v1/cards/{id}/actions/{action}", { params: { path: { id, action } }, body }));
  await refresh("card");
}
