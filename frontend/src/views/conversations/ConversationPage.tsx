import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "wouter";
import { AgentState } from "../../agents/AgentState";
import { agentHref } from "../../agents/agent";
import { agentsQuery } from "../../api/queries";
import type { Conversation } from "../../api/types";
import { Composer } from "../../mail/Composer";
import { Reader } from "../../reader/Reader";
import { conversationHref } from "../../reader/source";
import { DeadEnd } from "../../shell/DeadEnd";
import { Trail } from "../../shell/Trail";
import { useTitle } from "../../shell/useTitle";
import { Sentence } from "../../ui/Sentence";
import { ContinueButton, canGoOn } from "./Continue";
import { Facts, titleOf } from "./Facts";
import { conversationQuery, useClientTitle } from "./queries";

export function ConversationPage() {
  const { id } = useParams<{ id: string }>();
  const { data, error } = useQuery(conversationQuery(id));
  useTitle(data ? titleOf(data) : "Conversation");
  if (data) return <ConversationView key={data.id} conversation={data} />;
  if (!error) return <p className="loading">Loading…</p>;
  return (
    <DeadEnd title="This conversation cannot be opened" back={{ name: "conversations", href: "/conversations" }}>
      <Sentence text={error.message} />
    </DeadEnd>
  );
}

function ConversationView({ conversation }: { conversation: Conversation }) {
  const { id, client, readable, current, agent, parent } = conversation;
  const clientTitle = useClientTitle(client);
  const reply = current && agent ? <Reply name={agent} /> : <NoAgent conversation={conversation} />;
  return (
    <div className="conversation-page">
      <div>
        <Trail parent={{ name: "Conversations", href: "/conversations" }}>
          <h1 className="one-line" title={titleOf(conversation)}>
            {titleOf(conversation)}
          </h1>
        </Trail>
        <Facts conversation={conversation}>
          {parent && <Link href={conversationHref(parent)}>Open its parent</Link>}
        </Facts>
      </div>
      {readable ? (
        <Reader kind="conversation" id={id}>
          {reply}
        </Reader>
      ) : (
        <div className="panel unreadable">
          <p className="empty">
            <strong>Its messages cannot be shown</strong>
            {clientTitle} keeps no transcript of it that Belay can read.
          </p>
          <div className="reader-foot">{reply}</div>
        </div>
      )}
    </div>
  );
}

/** The state says whether an answer is on its way, which a transcript cannot. */
function Reply({ name }: { name: string }) {
  const agent = useQuery(agentsQuery).data?.find((each) => each.name === name);
  return (
    <>
      <p className="reply-to">
        <span>To {name}</span>
        {agent && <AgentState agent={agent} />}
        {agent?.state === "needs-input" && <Link href={agentHref(name)}>Answer in its terminal</Link>}
      </p>
      <Composer name={name} />
    </>
  );
}

function NoAgent({ conversation }: { conversation: Conversation }) {
  const { live, why_not } = conversation;
  const state = live ? "It is open outside Belay." : "No agent is in this conversation.";
  return (
    <div className="spread no-agent">
      <p className="muted">{canGoOn(conversation) ? `${state} Continue it to reply.` : why_not}</p>
      <ContinueButton conversation={conversation} look="primary" />
    </div>
  );
}
