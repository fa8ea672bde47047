import type { ReactNode } from "react";
import { Link } from "wouter";
import { agentHref, folderName } from "../../agents/agent";
import type { Conversation } from "../../api/types";
import { useClientTitle } from "./queries";

export const titleOf = ({ title }: Conversation) => title ?? "Untitled conversation";

/** Whose a conversation is, where it ran, and what sets it apart. */
export function Facts({ conversation, children }: { conversation: Conversation; children?: ReactNode }) {
  const { client, repo, dir, branch, agent, current, live, archived, hidden, parent } = conversation;
  return (
    <div className="conversation-facts">
      <span>{useClientTitle(client)}</span>
      {repo && (
        <span title={dir ?? repo}>
          {folderName(repo)}
          {branch && ` · ${branch}`}
        </span>
      )}
      {agent && <span>Agent {current ? <Link href={agentHref(agent)}>{agent}</Link> : agent}</span>}
      {hidden && <span className="tag">{parent ? "Subagent" : "Unlisted"}</span>}
      {archived && <span className="tag">Archived</span>}
      {(live || current) && (
        <span className="state" data-tone="good">
          Live
        </span>
      )}
      {children}
    </div>
  );
}
