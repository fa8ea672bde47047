import type { Agent } from "../api/types";
import type { Tone } from "../ui/tone";

type Look = [label: string, tone: Tone];

const states: Partial<Record<string, Look>> = {
  starting: ["Starting", "moving"],
  working: ["Working", "good"],
  idle: ["Idle", "neutral"],
  "needs-input": ["Needs input", "warning"],
  "handing-off": ["Handing off", "moving"],
  waiting: ["Waiting", "warning"],
  ended: ["Ended", "neutral"],
  lost: ["Lost", "bad"],
  failed: ["Turn failed", "bad"],
} satisfies Record<Agent["state"] | "failed", Look>;

export const AgentState = ({ agent }: { agent: Agent }) => <StateLabel state={agent.state} />;

/** The state of an agent, or of an outside member's turn. */
export function StateLabel({ state }: { state: string }) {
  const [label, tone] = states[state] ?? [state, "neutral"];
  return (
    <span className="state" data-tone={tone} data-hollow={state === "ended" || undefined}>
      {label}
    </span>
  );
}
