import type { Message } from "../api/types";
import { counted } from "../ui/counted";
import type { Tone } from "../ui/tone";

const statuses: Record<Message["status"], [label: string, tone: Tone]> = {
  delivered: ["Delivered", "good"],
  held: ["Held", "moving"],
  scheduled: ["Scheduled", "neutral"],
  unconfirmed: ["Unconfirmed", "warning"],
  superseded: ["Superseded", "neutral"],
  dismissed: ["Dismissed", "neutral"],
  withdrawn: ["Withdrawn", "neutral"],
  saved: ["Saved", "neutral"],
};

type Standing = Pick<Message, "status" | "escalated">;

/** Waiting out a turn is normal, so a held message is a warning only once the daemon has called for a person. */
export function standing({ status, escalated }: Standing): { label: string; tone: Tone } {
  const [label, tone] = statuses[status];
  return { label, tone: status === "held" && escalated ? "warning" : tone };
}

export const isWaiting = ({ status }: Standing) => status === "held" || status === "scheduled";

/** One line for an agent's held messages, with each reason once. */
export function heldSummary(messages: (Standing & Pick<Message, "reason" | "detail">)[]) {
  const held = messages.filter(({ status }) => status === "held");
  if (held.length === 0) return undefined;
  const reasons = [...new Set(held.flatMap(({ detail, reason }) => detail ?? reason ?? []))];
  const count = `${counted(held.length, "message")} held`;
  return {
    text: reasons.length > 0 ? `${count}: ${reasons.join("; ")}` : count,
    tone: standing({ status: "held", escalated: held.some(({ escalated }) => escalated) }).tone,
  };
}
