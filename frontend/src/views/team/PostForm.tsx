import { useMutation } from "@tanstack/react-query";
import { type SubmitEvent, useEffect, useRef, useState } from "react";
import { answer, api } from "../../api/client";
import type { Letter, NewLetter } from "../../api/types";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Failure";
import { MessageBox, sendHint } from "../../ui/MessageBox";
import { Options } from "../../ui/Options";
import { useDraft } from "../../ui/useDraft";
import { Quote } from "./LetterRow";
import type { Place } from "./place";

const kinds = {
  request: "Request",
  assignment: "Assignment",
  question: "Question",
  notice: "Notice (wakes nobody)",
} satisfies Partial<Record<NonNullable<NewLetter["kind"]>, string>>;

type Props = { place: Place; replyTo: Letter | undefined; onReplied: () => void };

export function PostForm({ place, replyTo, onReplied }: Props) {
  const [name, address] = "room" in place ? [`room ${place.room}`, place] : [place.b, { to: place.b }];
  const { text, write, dropSent } = useDraft(`post ${name}`);
  const [kind, setKind] = useState<keyof typeof kinds | "">("");
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (replyTo) box.current?.focus();
  }, [replyTo]);
  const send = useMutation({
    mutationFn: (body: NewLetter) => answer(api.POST("/api/v1/team/messages", { body })),
    onSuccess: (_, { content }) => {
      dropSent(content);
      onReplied();
    },
  });
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    if (!send.isPending) send.mutate({ ...address, content: text, kind: kind || undefined, reply_to: replyTo?.id });
  };
  return (
    <form className="stack post-form" onSubmit={submit}>
      {replyTo && (
        <div className="spread">
          <Quote of={replyTo} />
          <Button
            look="quiet"
            onClick={() => {
              box.current?.focus();
              onReplied();
            }}
          >
            Cancel reply
          </Button>
        </div>
      )}
      <MessageBox
        ref={box}
        aria-label={`Message to ${name}`}
        placeholder={`Write to ${name}.${sendHint()}`}
        rows={3}
        value={text}
        onWrite={write}
      />
      <div className="actions">
        <select aria-label="Kind" value={kind} onChange={({ target }) => setKind(target.value as typeof kind)}>
          <option value="">Message</option>
          <Options of={kinds} />
        </select>
        <Button type="submit" busy={send.isPending}>
          Send
        </Button>
      </div>
      <Failure error={send.error} />
    </form>
  );
}
