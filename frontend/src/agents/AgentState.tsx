import type { Agent } from "../api/types";
import type { Tone } from "../ui/tone";

const states: Record<Agent["state"], [label: string, tone: Tone]> = {
  starting: ["Starting", "moving"],
  working: ["Working", "good"],
  idle: ["Idle", "neutral"],
  "needs-input": ["Needs input", "warning"],
  "handing-off": ["Handing off", "moving"],
  waiting: ["Waiting", "warning"],
  ended: ["Ended", "neutral"],
  lost: ["Lost", "bad"],
};

export function AgentState({ agent }: { agent: Agent }) {
  const [label, tone] = states[agent.state];
  return (
    <span className="state" data-tone={tone} data-hollow={agent.state === "ended" || undefined}>
      {label}
    </span>
  );
}
