import type { Agent, Landing } from "../api/types";
import type { Tone } from "../ui/tone";

export const statuses: Record<Landing["status"], [label: string, tone: Tone]> = {
  queued: ["Queued to land", "moving"],
  running: ["Landing", "moving"],
  landed: ["Landed", "good"],
  bounced: ["Bounced", "bad"],
};

export const underWay = ({ status }: Landing) => status === "queued" || status === "running";

/** An agent's latest landing. An earlier agent may have had its name. */
export const latestOf = (landings: Landing[] | undefined, { name, created_at }: Agent) =>
  landings?.find(({ agent, asked_at }) => agent === name && Date.parse(asked_at) >= Date.parse(created_at));
