import { answer, api, forAgent } from "../api/client";
import type { Agent } from "../api/types";
import { Confirm } from "../ui/Confirm";

export function EndDialog({ agent: { name }, onClose }: { agent: Agent; onClose: () => void }) {
  const end = () => answer(api.POST("/api/v1/agents/{name}/end", forAgent(name)));
  return (
    <Confirm title={`End ${name}?`} verb="End agent" run={end} onClose={onClose}>
      This stops the agent and every process it started. Its files and its timeline stay.
    </Confirm>
  );
}
