import "./order.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, type SubmitEvent, useRef, useState } from "react";
import { usageQuery } from "../api/queries";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Failure";
import { RungRow } from "./RungRow";
import { formatRung, moved, parseRung, type Rung } from "./rung";

/** The key follows a rung as it moves, and the focus with it. */
export type OrderDraft = (Rung & { key: number })[];

type Props = {
  saved: string[];
  /** Absent until something is changed. The caller holds it, so that it outlives a dialog. */
  draft: OrderDraft | undefined;
  onDraft: (draft: OrderDraft | undefined) => void;
  save: (order: string[]) => Promise<unknown>;
  /** What an empty order means. */
  empty: ReactNode;
  children?: ReactNode;
};

export function OrderEditor({ saved, draft, onDraft, save, empty, children }: Props) {
  const logins = useQuery(usageQuery).data ?? [];
  const rungs = draft ?? saved.map((entry, key) => ({ ...parseRung(entry), key }));
  const addButton = useRef<HTMLButtonElement>(null);
  const [news, setNews] = useState("");
  const saving = useMutation({
    mutationFn: () => save(rungs.map(formatRung)),
    onSuccess: () => change(undefined, "Saved"),
  });

  function change(next: OrderDraft | undefined, told = "") {
    onDraft(next);
    setNews(told);
  }
  function add() {
    const unused = logins.find(({ login, seen }) => seen && !rungs.some((rung) => rung.login === login));
    const login = (unused ?? logins[0])?.login;
    const key = Math.max(-1, ...rungs.map((rung) => rung.key)) + 1;
    if (login) change([...rungs, { ...parseRung(login), key }], `Added rung ${rungs.length + 1}`);
  }
  function move(from: number, to: number) {
    const next = moved(rungs, from, to);
    if (next !== rungs) change(next, `Moved to place ${to + 1} of ${rungs.length}`);
  }
  function remove(index: number) {
    addButton.current?.focus();
    change(rungs.toSpliced(index, 1), `Removed rung ${index + 1}`);
  }
  function discard() {
    addButton.current?.focus();
    saving.reset();
    change(undefined);
  }
  function submit(event: SubmitEvent) {
    event.preventDefault();
    saving.mutate();
  }

  return (
    <form className="order" onSubmit={submit}>
      {rungs.length === 0 ? (
        <p className="muted">{empty}</p>
      ) : (
        <ol>
          {rungs.map((rung, index) => (
            <RungRow
              key={rung.key}
              rung={rung}
              place={index + 1}
              last={index === rungs.length - 1}
              logins={logins}
              onChange={(part) => change(rungs.with(index, { ...rung, ...part }))}
              onMove={(by) => move(index, index + by)}
              onRemove={() => remove(index)}
            />
          ))}
        </ol>
      )}
      <Failure error={saving.error} />
      <div className="actions">
        <Button ref={addButton} busy={logins.length === 0} onClick={add}>
          Add a rung
        </Button>
        <small role="status">{[news, draft && "Not saved yet"].filter(Boolean).join(" · ")}</small>
        {draft && (
          <Button look="quiet" onClick={discard}>
            Discard
          </Button>
        )}
        {children}
        <Button type="submit" look={draft && "primary"} busy={saving.isPending}>
          Save order
        </Button>
      </div>
    </form>
  );
}
