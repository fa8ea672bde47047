import "./cards.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ChangeEvent, useState } from "react";
import { useLocation } from "wouter";
import { unquoted } from "../../agents/draft";
import { refresh } from "../../api/cache";
import { answer, api } from "../../api/client";
import { may } from "../../api/me";
import type { Agent } from "../../api/types";
import { Button } from "../../ui/Button";
import { Check } from "../../ui/Check";
import { Field, verbatim } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { useRequested } from "../../ui/useRequested";
import { ChainEditor, useChain } from "./ChainEditor";
import { cardHref } from "./card";
import { blank, type Draft, toRequest } from "./draft";
import { pipelinesQuery } from "./queries";
import { RepositoryField, useRepositories } from "./RepositoryField";

/** Holds the draft, so that closing the dialog by accident loses nothing. With `from`, the card carries on an agent's work. */
export function NewCardButton({ from }: { from?: Agent }) {
  const [open, setOpen] = useState(false);
  const [draft, setDraft] = useState<Draft>(blank);
  useRequested("add", () => setOpen(true));
  return (
    <>
      <Button onClick={() => setOpen(true)}>{from ? "Send to background…" : "New card"}</Button>
      {open && <NewCardDialog from={from} draft={draft} onDraft={setDraft} onClose={() => setOpen(false)} />}
    </>
  );
}

type Props = { from?: Agent; draft: Draft; onDraft: (draft: Draft) => void; onClose: () => void };

function NewCardDialog({ from, draft, onDraft, onClose }: Props) {
  const [, navigate] = useLocation();
  const repos = useRepositories();
  const repo = from?.dir ?? draft.repo ?? repos[0] ?? "";
  const pipelines = useQuery(pipelinesQuery(unquoted(repo))).data ?? [];
  const stations = pipelines.find(({ name }) => name === draft.pipeline)?.stations ?? undefined;
  const chain = useChain(draft.chain, from?.login);
  const text = (key: "task" | "pipeline" | "leases" | "priority" | "after" | "test") => ({
    value: draft[key],
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>) =>
      onDraft({ ...draft, [key]: event.target.value }),
  });
  const tick = (key: "approve" | "pr" | "edit", label: string) => (
    <Check checked={draft[key]} onChange={(checked) => onDraft({ ...draft, [key]: checked })}>
      {label}
    </Check>
  );

  const add = useMutation({
    mutationFn: async (queue: boolean) => {
      const body = { ...toRequest({ ...draft, chain, repo: from ? undefined : repo }), from: from?.name, queue };
      return answer(api.POST("/api/v1/cards", { body }));
    },
    onSuccess: async ({ id }) => {
      await refresh("card");
      // The next card is likely to be for the same repository, by the same way.
      onDraft({ ...blank, repo: draft.repo, chain: draft.chain, pipeline: draft.pipeline });
      onClose();
      if (from) navigate(cardHref(id));
    },
  });

  return (
    <FormDialog
      title={from ? `Send ${from.name} to the background` : "New card"}
      wide
      verb="Queue now"
      other={{ verb: "Keep in backlog", onSubmit: () => add.mutate(false) }}
      disabled={chain.length === 0 || !(from || repo)}
      status={add}
      onSubmit={() => add.mutate(true)}
      onClose={onClose}
    >
      {from && <p className="muted">This ends the agent. A card carries on its task and its work.</p>}
      <p className="notice" data-tone="neutral">
        {may("machine")
          ? "A card runs code as you, with nobody watching. Its agents and its tests can reach your files and your logins."
          : "A card runs code as the owner, with nobody watching. Its agents and its tests can reach the owner's files and logins."}
      </p>
      <Field label="Task" hint={from?.task ? "Optional. It keeps the agent's task otherwise." : undefined}>
        {(control) => <textarea {...control} {...text("task")} rows={3} required={!from?.task} />}
      </Field>
      <div className="card-fields">
        {!from && <RepositoryField repo={repo} known={repos} onChange={(next) => onDraft({ ...draft, repo: next })} />}
        <Field label="Pipeline" hint={stations && `Stations: ${stations.map(({ name }) => name).join(" → ")}`}>
          {(control) => (
            <select {...control} {...text("pipeline")}>
              {pipelines.map(({ name, source, problem }) => (
                <option key={`${source} ${name}`} value={name} disabled={Boolean(problem)}>
                  {problem ? `${name}: ${problem}` : name}
                </option>
              ))}
            </select>
          )}
        </Field>
      </div>
      <ChainEditor chain={chain} onChange={(next) => onDraft({ ...draft, chain: next })} />
      <div className="card-fields">
        <Field
          label="Leases"
          hint="The paths that it may change, such as src/cart/**, docs. Cards that overlap take turns."
        >
          {(control) => <input {...control} {...verbatim} {...text("leases")} placeholder="The whole repository" />}
        </Field>
        <Field label="Test command" hint="For its test and land stations.">
          {(control) => <input {...control} {...verbatim} {...text("test")} placeholder="The project's usual one" />}
        </Field>
        <Field label="Priority" hint="From −100 to 100. Higher runs sooner.">
          {(control) => <input {...control} {...text("priority")} type="number" min={-100} max={100} placeholder="0" />}
        </Field>
        <Field label="After" hint="The numbers of cards that must be done first.">
          {(control) => <input {...control} {...verbatim} {...text("after")} placeholder="None" />}
        </Field>
      </div>
      <div className="stack">
        {(from?.level === "ask" || from?.level === "read-only") &&
          tick("edit", `Let it edit files unasked (--edit), which ${from.name} could not`)}
        {tick("approve", "Wait for my approval before it lands or ends")}
        {tick("pr", "Push and open a pull request, in place of landing")}
      </div>
    </FormDialog>
  );
}
