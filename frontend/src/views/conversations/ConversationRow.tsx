import { memo } from "react";
import { Link } from "wouter";
import type { Conversation } from "../../api/types";
import { conversationHref } from "../../reader/source";
import { Ago } from "../../time/Time";
import { ContinueButton } from "./Continue";
import { Facts, titleOf } from "./Facts";

export const ConversationRow = memo(function ConversationRow({ conversation }: { conversation: Conversation }) {
  const { id, snippet, updated_at, current } = conversation;
  return (
    <li className="conversation-row">
      <div>
        <h2>
          <Link href={conversationHref(id)}>{titleOf(conversation)}</Link>
        </h2>
        {snippet.length > 0 && (
          <p className="snippet">
            {snippet.map(({ text, match }, index) => (match ? <mark key={index}>{text}</mark> : text))}
          </p>
        )}
        <Facts conversation={conversation} />
      </div>
      <small>
        <Ago at={updated_at} />
      </small>
      {!current && <ContinueButton conversation={conversation} look="quiet" />}
    </li>
  );
});
