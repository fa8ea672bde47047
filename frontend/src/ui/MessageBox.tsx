import type { ComponentProps } from "react";
import { submitOnControlEnter } from "./submit";
import { byTouch } from "./visibleArea";

type Props = ComponentProps<"textarea"> & { onWrite: (text: string) => void };

/** The text of a form that Ctrl+Enter sends. */
export function MessageBox({ onWrite, ...textarea }: Props) {
  return (
    <textarea
      aria-keyshortcuts="Control+Enter Meta+Enter"
      required
      onChange={({ target }) => onWrite(target.value)}
      onKeyDown={submitOnControlEnter}
      {...textarea}
    />
  );
}

/** The end of a placeholder. A phone has no such keys. */
export const sendHint = () => (byTouch() ? "" : " Ctrl+Enter sends.");
