import { useMutation, useQuery } from "@tanstack/react-query";
import { type SubmitEvent, useState } from "react";
import { answer, api } from "../api/client";
import { messageQuery } from "../api/queries";
import type { Message } from "../api/types";
import { Button } from "../ui/Button";
import { Check } from "../ui/Check";
import { Failure } from "../ui/Failure";
import { MessageBox, sendHint } from "../ui/MessageBox";
import { useDraft } from "../ui/useDraft";
import { Outcome } from "./Outcome";

export function Composer({ name }: { name: string }) {
  const { text, write, dropSent } = useDraft(`message ${name}`);
  const [interrupt, setInterrupt] = useState(false);
  const send = useMutation({
    mutationFn: (text: string) => answer(api.POST("/api/v1/messages", { body: { to: name, text, interrupt } })),
    onSuccess: (_, sent) => {
      dropSent(sent);
      setInterrupt(false);
    },
  });
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    if (!send.isPending) send.mutate(text);
  };
  const first = send.data?.[0];
  return (
    <form className="stack" data-typed-in onSubmit={submit}>
      <MessageBox
        aria-label={`Message to ${name}`}
        placeholder={`It goes in once the prompt is empty.${sendHint()}`}
        rows={3}
        value={text}
        onWrite={write}
      />
      <div className="actions">
        <Check checked={interrupt} onChange={setInterrupt}>
          Interrupt a running turn
        </Check>
        <Button type="submit" busy={send.isPending}>
          Send
        </Button>
      </div>
      <Failure error={send.error} />
      <div role="status">{first && <Followed first={first} />}</div>
    </form>
  );
}

/** The first outcome, and then each later one. */
function Followed({ first }: { first: Message }) {
  return <Outcome message={useQuery(messageQuery(first.id)).data ?? first} />;
}
