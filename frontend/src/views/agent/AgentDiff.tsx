import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { diffQuery } from "../../api/queries";
import type { Agent } from "../../api/types";
import { DiffView } from "../../diff/DiffView";

export function AgentDiff({ agent }: { agent: Agent }) {
  const query = useQuery({ ...diffQuery(agent), placeholderData: keepPreviousData });
  return (
    <div className="agent-diff">
      <DiffView query={query} conflicts={agent.overlaps.flatMap((each) => each.conflicts)} />
    </div>
  );
}
