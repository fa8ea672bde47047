import type { Part } from "../api/types";

/** Appends parts, joining each piece of a long block to its start. What does not change keeps its identity. */
export function append(shown: Part[], later: Part[]): Part[] {
  const parts = shown.filter(({ marker }) => marker !== "incomplete");
  for (const part of later) {
    const start = part.continues && parts.pop();
    parts.push(start ? { ...start, text: start.text + part.text } : part);
  }
  return parts;
}

export type Paired = { part: Part; result?: Part };

/** Puts each tool result with its call. One whose call is not here stays where it is. */
export function pair(parts: Part[]): Paired[] {
  const entries: Paired[] = [];
  const unanswered = new Map<string, Paired>();
  for (const part of parts) {
    const key = `${part.conversation} ${part.call}`;
    const call = part.role === "tool-result" && unanswered.get(key);
    if (call) {
      call.result = part;
      unanswered.delete(key);
      continue;
    }
    const entry = { part };
    entries.push(entry);
    if (part.role === "tool-call" && part.call) unanswered.set(key, entry);
  }
  return entries;
}
