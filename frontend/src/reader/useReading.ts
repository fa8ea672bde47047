import { startTransition, useEffect, useState } from "react";
import { Refusal } from "../api/client";
import type { Growth, Page } from "../api/types";
import { follow } from "./follow";
import { append } from "./parts";
import { readPage, type Source } from "./source";

type Reconcile = Pick<NonNullable<Growth["reconcile"]>, "detail"> & { successor?: string | null };

export type Reading = Page & {
  /** Changes when the person opens it again, and only then. */
  opening: string;
  loadEarlier: (cursor: string) => Promise<void>;
  reconcile?: Reconcile;
  unlinked?: boolean;
};

/** Reads back to the start of a block, so that no text is shown without its beginning. */
async function readWhole(source: Source, signal: AbortSignal, cursor?: string): Promise<Page> {
  const last = await readPage(source, signal, cursor);
  let { parts, before } = last;
  while (before && (parts[0]?.continues ?? true)) {
    const earlier = await readPage(source, signal, before);
    parts = [...earlier.parts, ...parts];
    before = earlier.before;
  }
  return { ...last, parts: append([], parts), before };
}

/** Opens a source at its end and follows it. It is no query, since a refetch would change the view unasked. */
export function useReading({ kind, id, branch }: Source) {
  const [attempt, setAttempt] = useState(0);
  const [reading, setReading] = useState<Reading>();
  const [error, setError] = useState<Error | null>(null);

  useEffect(() => {
    const source = { kind, id, branch };
    const closing = new AbortController();
    const { signal } = closing;
    // As a transition, a large page is drawn in slices, and typing goes on between them.
    const update = (change: (shown: Reading) => Partial<Reading>) =>
      signal.aborted || startTransition(() => setReading((shown) => shown && { ...shown, ...change(shown) }));

    async function loadEarlier(cursor: string) {
      try {
        const { parts, before } = await readWhole(source, signal, cursor);
        update((shown) => (shown.before === cursor ? { parts: [...parts, ...shown.parts], before } : {}));
      } catch (error) {
        if (!(error instanceof Refusal && error.status === 409)) throw error;
        update(({ reconcile }) => ({ before: null, reconcile: reconcile ?? { detail: error.message } }));
      }
    }

    async function open() {
      const page = await readWhole(source, signal);
      if (signal.aborted) return;
      startTransition(() => setReading({ ...page, opening: `${attempt} ${branch}`, loadEarlier }));
      if (!page.follow) return;
      follow(source, page.follow, signal, {
        onLink: (linked) => update(() => ({ unlinked: !linked })),
        onGrowth: ({ parts, updated_at, reconcile }) =>
          update((shown) => ({
            parts: reconcile && parts.length === 0 ? shown.parts : append(shown.parts, parts),
            updated_at: updated_at ?? shown.updated_at,
            reconcile: reconcile ?? shown.reconcile,
          })),
      });
    }

    setError(null);
    open().catch((error: Error) => signal.aborted || setError(error));
    return () => closing.abort();
  }, [kind, id, branch, attempt]);

  return { reading, error, reopen: () => setAttempt(attempt + 1) };
}
