import { useState } from "react";

const drafts = new Map<string, string>();

/** A text that outlives a visit to another view. Mount its user afresh for another key. */
export function useDraft(key: string) {
  const [text, setText] = useState(drafts.get(key) ?? "");
  const write = (next: string) => {
    drafts.set(key, next);
    setText(next);
  };
  /** Sending can take seconds, and what was typed meanwhile is the start of the next text. */
  const dropSent = (sent: string) => {
    const latest = drafts.get(key) ?? "";
    if (latest.startsWith(sent)) write(latest.slice(sent.length));
  };
  return { text, write, dropSent };
}
