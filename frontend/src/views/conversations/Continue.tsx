import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { agentHref } from "../../agents/agent";
import { refresh } from "../../api/cache";
import { answer, api } from "../../api/client";
import type { Conversation } from "../../api/types";
import { useLogin } from "../../logins/LoginTitle";
import { useSeenLogins } from "../../logins/seen";
import { Button } from "../../ui/Button";
import { Choice } from "../../ui/Choice";
import { Field, verbatim } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { titleOf } from "./Facts";
import { forConversation, useClientTitle } from "./queries";

export const canGoOn = ({ can_continue, readable }: Conversation) => can_continue || readable;

export function ContinueButton({ conversation, look }: { conversation: Conversation; look: "primary" | "quiet" }) {
  const [open, setOpen] = useState(false);
  if (!canGoOn(conversation)) return null;
  return (
    <>
      <Button look={look} aria-label={`Continue ${titleOf(conversation)}`} onClick={() => setOpen(true)}>
        Continue…
      </Button>
      {open && <ContinueDialog conversation={conversation} onClose={() => setOpen(false)} />}
    </>
  );
}

function ContinueDialog({ conversation, onClose }: { conversation: Conversation; onClose: () => void }) {
  const { id, client, login, can_continue, why_not, readable } = conversation;
  // Its own login is the empty one.
  const [to, setTo] = useState(can_continue ? "" : undefined);
  const [name, setName] = useState("");
  const [, navigate] = useLocation();
  const clientTitle = useClientTitle(client);
  const ownTitle = useLogin(login)?.title ?? clientTitle;
  const others = useSeenLogins().data?.filter((each) => readable && each.login !== login) ?? [];

  const start = useMutation({
    mutationFn: () => {
      const body = { to: to || undefined, name: name.trim() || undefined };
      return answer(api.POST("/api/v1/history/{id}/continue", { ...forConversation(id), body }));
    },
    onSuccess: async ({ name, warning }) => {
      await refresh("agent");
      navigate(agentHref(name), { state: { warning } });
    },
  });

  return (
    <FormDialog
      title="Continue the conversation"
      verb="Start agent"
      disabled={to === undefined}
      status={start}
      onSubmit={start.mutate}
      onClose={onClose}
    >
      <p className="muted one-line">{titleOf(conversation)}</p>
      <fieldset>
        <legend>On</legend>
        <Choice
          name="to"
          label={ownTitle}
          note={can_continue ? "Resumes the conversation itself." : why_not}
          disabled={!can_continue}
          checked={to === ""}
          onChange={() => setTo("")}
        />
        {others.map((other) => (
          <Choice
            key={other.login}
            name="to"
            label={other.title}
            note={other.client === client ? other.account : "Starts afresh, with a bundle of this conversation."}
            tag={other.walled && !other.model ? "Walled" : undefined}
            checked={to === other.login}
            onChange={() => setTo(other.login)}
          />
        ))}
        {!can_continue && others.length === 0 && (
          <p className="notice" data-tone="warning">
            No other login can take it. Sign in to one under Usage.
          </p>
        )}
      </fieldset>
      <Field label="Name" hint="Optional. The folder's name is used otherwise.">
        {(control) => (
          <input {...control} {...verbatim} value={name} onChange={({ target }) => setName(target.value)} />
        )}
      </Field>
    </FormDialog>
  );
}
