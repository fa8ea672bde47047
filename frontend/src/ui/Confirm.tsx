import type { ComponentProps } from "react";
import { Ask } from "./Ask";

/** Asks before an action that cannot be undone. */
export function Confirm({ children, ...ask }: ComponentProps<typeof Ask>) {
  return (
    <Ask {...ask} look="danger">
      <p className="muted">{children}</p>
    </Ask>
  );
}
