import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { agentHref } from "../../agents/agent";
import { refresh } from "../../api/cache";
import { answer, api, forId, Refusal } from "../../api/client";
import { may } from "../../api/me";
import type { Card, ChainLink } from "../../api/types";
import { Action } from "../../ui/Action";
import { Ask } from "../../ui/Ask";
import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { Field } from "../../ui/Field";
import { announce } from "../../worktrees/Removal";
import { ChainEditor, useChain } from "./ChainEditor";
import { titled } from "./card";
import { act, headlessQuery } from "./queries";

/** What the card accepts now, apart from a reviewer's verdict. */
export function CardActions({ card }: { card: Card }) {
  const [asking, setAsking] = useState<"take" | "kill" | "rm">();
  const close = () => setAsking(undefined);
  const { id } = card;
  const can = (action: string) => card.actions.includes(action);
  return (
    <div className="actions">
      {(["run", "resume", "retry", "pause"] as const).filter(can).map((verb) => (
        <Action key={verb} look={verb === "pause" ? undefined : "primary"} vanishes run={() => act(id, verb)}>
          {titled(verb)}
        </Action>
      ))}
      {can("reassign") && !can("approve") && <Reassign card={card} />}
      {can("take") && may("machine") && <Button onClick={() => setAsking("take")}>Take over…</Button>}
      {can("kill") && <Button onClick={() => setAsking("kill")}>Kill</Button>}
      {can("rm") && may("machine") && <Button onClick={() => setAsking("rm")}>Remove</Button>}
      {asking === "kill" && (
        <Confirm title={`Kill #${id}?`} verb="Kill card" run={() => act(id, "kill")} onClose={close}>
          This stops the card and every process it started. Its worktree stays, and it can be retried.
        </Confirm>
      )}
      {asking === "take" && <TakeOver card={card} onClose={close} />}
      {asking === "rm" && <RemoveCard id={id} onClose={close} />}
    </div>
  );
}

export function Reassign({ card }: { card: Card }) {
  const [open, setOpen] = useState(false);
  const [edited, setEdited] = useState<ChainLink[]>();
  return (
    <>
      <Button onClick={() => setOpen(true)}>Reassign…</Button>
      {open && <ReassignDialog card={card} edited={edited} onEdit={setEdited} onClose={() => setOpen(false)} />}
    </>
  );
}

type ReassignProps = { card: Card; edited?: ChainLink[]; onEdit: (chain: ChainLink[]) => void; onClose: () => void };

function ReassignDialog({ card: { id, login }, edited, onEdit, onClose }: ReassignProps) {
  const chain = useChain(edited, login);
  return (
    <Ask
      title={`Reassign #${id}`}
      wide
      verb="Reassign"
      run={() => act(id, "reassign", { chain: [JSON.stringify(chain)] })}
      onClose={onClose}
    >
      <p className="muted">The work so far goes to this chain, with a bundle.</p>
      <ChainEditor chain={chain} onChange={onEdit} />
    </Ask>
  );
}

function TakeOver({ card, onClose }: { card: Card; onClose: () => void }) {
  const [, navigate] = useLocation();
  const [picked, setPicked] = useState<string>();
  // A custom client has no terminal.
  const logins = useQuery(headlessQuery).data?.filter(({ custom, problem }) => !custom && !problem) ?? [];
  const to = picked ?? (logins.find(({ login }) => login === card.login) ?? logins[0])?.login;
  const take = async () => {
    const { name } = await answer(api.POST("/api/v1/cards/{id}/take", { ...forId(card.id), body: { to } }));
    await refresh("agent");
    navigate(agentHref(name));
  };
  return (
    <Ask title={`Take over #${card.id} in a terminal`} verb="Take over" run={take} onClose={onClose}>
      <p className="muted">This pauses the card, and starts an agent in its worktree.</p>
      <Field label="Login" hint="The client of its last leg resumes that conversation. Another gets a bundle.">
        {(control) => (
          <select {...control} value={to} onChange={({ target }) => setPicked(target.value)}>
            {logins.map(({ login, title }) => (
              <option key={login} value={login}>
                {title}
              </option>
            ))}
          </select>
        )}
      </Field>
    </Ask>
  );
}

/** It forces only after the daemon has said what would be lost. */
function RemoveCard({ id, onClose }: { id: number; onClose: () => void }) {
  const [force, setForce] = useState(false);
  const [, navigate] = useLocation();
  const remove = async () => {
    try {
      const { worktree } = await answer(
        api.DELETE("/api/v1/cards/{id}", { params: { path: { id }, query: { force } } }),
      );
      navigate("/cards", { replace: true });
      announce(worktree);
    } catch (error) {
      if (!(error instanceof Refusal && error.message.includes("--force"))) throw error;
      setForce(true);
      // The rest of the refusal is advice for a terminal.
      throw new Error(error.message.replace(/; [^;]*--force.*/s, ". Belay saves that first, if you go on."));
    }
  };
  return (
    <Confirm title={`Remove #${id}?`} verb={force ? "Save and remove" : "Remove card"} run={remove} onClose={onClose}>
      This takes the card, its logs and its worktree away. Work that has not landed is never lost.
    </Confirm>
  );
}
