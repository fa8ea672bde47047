import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { diffQuery } from "../../api/queries";
import type { Agent } from "../../api/types";
import { DiffView } from "../../diff/DiffView";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Failure";
import { Loaded } from "../../ui/Loaded";

export function AgentDiff({ agent }: { agent: Agent }) {
  const query = useQuery({ ...diffQuery(agent), placeholderData: keepPreviousData });
  const refresh = (
    <Button busy={query.isFetching} onClick={() => query.refetch()}>
      Refresh
    </Button>
  );
  return (
    <div className="agent-diff">
      {query.data && <Failure error={query.error} />}
      <Loaded query={query}>
        {(diff) => (
          <DiffView diff={diff} conflicts={agent.overlaps.flatMap((each) => each.conflicts)} actions={refresh} />
        )}
      </Loaded>
    </div>
  );
}
