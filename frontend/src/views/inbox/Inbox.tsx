import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { messagesQuery } from "../../api/queries";
import type { Message } from "../../api/types";
import { MessageDialog } from "../../mail/MessageDialog";
import { MessageList } from "../../mail/MessageList";
import { isWaiting } from "../../mail/message";
import { Page } from "../../shell/Page";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Section";

const atFirst = 25;

export function Inbox() {
  const [shown, setShown] = useState<number>();
  return (
    <Page title="Inbox" note="A message waits here until its agent's prompt is empty.">
      <Loaded query={useQuery(messagesQuery(true))}>{(all) => <Lists all={all} onShow={setShown} />}</Loaded>
      {shown !== undefined && <MessageDialog id={shown} onClose={() => setShown(undefined)} />}
    </Page>
  );
}

function Lists({ all, onShow }: { all: Message[]; onShow: (id: number) => void }) {
  const open = [...all.filter(({ status }) => status === "unconfirmed"), ...all.filter(isWaiting)];
  const earlier = all.filter((message) => !isWaiting(message) && message.status !== "unconfirmed").toReversed();
  return (
    <>
      <Section title="Waiting" count={open.length}>
        {open.length > 0 ? (
          <MessageList messages={open} atFirst={atFirst} onShow={onShow} />
        ) : (
          <p className="panel empty">
            <strong>No message is waiting</strong>
            To write one, open an agent on the <Link href="/">board</Link>, or run <code>belay send</code>.
          </p>
        )}
      </Section>
      {earlier.length > 0 && (
        <Section title="Earlier">
          <MessageList messages={earlier} atFirst={atFirst} onShow={onShow} />
        </Section>
      )}
    </>
  );
}
