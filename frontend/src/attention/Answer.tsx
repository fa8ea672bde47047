import { useMutation } from "@tanstack/react-query";
import type { SubmitEvent } from "react";
import { answer, api, forId } from "../api/client";
import type { OwnerRequest } from "../api/types";
import { inert } from "../reader/text";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Failure";
import { MessageBox } from "../ui/MessageBox";
import { focusSectionOf } from "../ui/Section";
import { useDraft } from "../ui/useDraft";

/** Answers what an agent has asked of its owner. */
export function Answer({ request: { id, member, question, options, recommendation } }: { request: OwnerRequest }) {
  // A request that is reworded has another id, and keeps its draft.
  const { text, write } = useDraft(`answer ${member} ${question}`);
  const send = useMutation({
    mutationFn: (text: string) =>
      answer(api.POST("/api/v1/team/requests/{id}/answer", { ...forId(id), body: { text } })),
    onSuccess: () => write(""),
  });
  const busy = send.isPending || send.isSuccess;
  const give = (control: Element, text: string) => {
    if (busy) return;
    focusSectionOf(control);
    send.mutate(text);
  };
  const submit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    give(event.currentTarget, text);
  };
  return (
    <form className="stack answer" aria-live="off" onSubmit={submit}>
      {recommendation && <small>It recommends: {inert(recommendation)}</small>}
      {options.length > 0 && (
        <div className="actions">
          {options.map((option, index) => (
            <Button key={index} busy={busy} onClick={({ currentTarget }) => give(currentTarget, option)}>
              {inert(option)}
            </Button>
          ))}
        </div>
      )}
      <div className="answer-text">
        <MessageBox
          aria-label={`Answer to ${member}`}
          placeholder={options.length > 0 ? "Or in your words" : "Your answer"}
          rows={1}
          value={text}
          onWrite={write}
        />
        <Button type="submit" busy={busy}>
          Answer
        </Button>
      </div>
      <Failure error={send.error} />
    </form>
  );
}
