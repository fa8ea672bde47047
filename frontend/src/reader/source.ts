import { answer, api } from "../api/client";

/** What a reader shows: one conversation, or all of an agent's as one thread. */
export type Source = { kind: "conversation" | "thread"; id: string; branch?: string };

export const conversationHref = (id: string) => `/conversations/${encodeURIComponent(id).replace("%3A", ":")}`;

/** The page at a cursor, or the last one. */
export function readPage({ kind, id, branch }: Source, signal: AbortSignal, cursor?: string) {
  if (kind === "thread") {
    return answer(
      api.GET("/api/v1/agents/{name}/thread", { params: { path: { name: id }, query: { cursor } }, signal }),
    );
  }
  const query = cursor ? { cursor } : { branch };
  return answer(api.GET("/api/v1/conversations/{id}/page", { params: { path: { id }, query }, signal }));
}

export function streamAddress({ kind, id }: Source, cursor: string) {
  const name = encodeURIComponent(id);
  const path = kind === "thread" ? `agents/${name}/thread` : `conversations/${name}`;
  return `/api/v1/${path}/stream?${new URLSearchParams({ cursor })}`;
}
