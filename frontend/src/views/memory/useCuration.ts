import { useMutation } from "@tanstack/react-query";
import { type ChangeEvent, useState } from "react";
import { answer, api } from "../../api/client";
import type { MemoryOperation } from "../../api/types";
import { apply, forRoom } from "./queries";
import { useRoom } from "./room";

/** What a person has put into a form. A field that they left alone is absent. */
type Fields = Partial<
  Record<"way" | "target" | "kind" | "title" | "text" | "keywords" | "evidence" | "resolves" | "reason", string>
>;

type Draft = { revision: number; fields: Fields };

const drafts = new Map<string, Draft>();

export type Curation = ReturnType<typeof useCuration>;

/** A draft of one operation, with the revision that it was begun at. It outlives its dialog until saved or discarded. */
export function useCuration(name: string, onDone: () => void) {
  const { room_id, revision } = useRoom().memory;
  const key = `${room_id} ${name}`;
  const [draft, setDraft] = useState(drafts.get(key) ?? { revision, fields: {} });
  const change = (to: (draft: Draft) => Draft) =>
    setDraft((latest) => {
      drafts.set(key, to(latest));
      return to(latest);
    });
  const set = (fields: Fields) => change((latest) => ({ ...latest, fields: { ...latest.fields, ...fields } }));
  const discard = () => drafts.delete(key);
  const save = useMutation({
    mutationFn: async (operation: MemoryOperation) => {
      try {
        await apply(room_id, draft.revision, operation);
        return "saved";
      } catch (error) {
        const now = await answer(api.GET("/api/v1/memory/rooms/{room}", forRoom(room_id)));
        if (now.revision === draft.revision) throw error;
        change((latest) => ({ ...latest, revision: now.revision }));
        return "stale";
      }
    },
    onSuccess: (outcome) => {
      if (outcome === "stale") return;
      discard();
      onDone();
    },
  });
  const bind = (field: keyof Fields, untouched = "") => ({
    value: draft.fields[field] ?? untouched,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>) =>
      set({ [field]: target.value }),
  });
  return { fields: draft.fields, set, bind, discard, save, stale: save.data === "stale" };
}
