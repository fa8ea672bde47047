import type { ComponentProps } from "react";
import { submitOnControlEnter } from "./submit";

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
