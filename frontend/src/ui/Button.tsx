import type { ComponentProps } from "react";

type Props = ComponentProps<"button"> & { look?: "primary" | "quiet" | "danger"; busy?: boolean };

/** A busy button ignores clicks, but is not disabled: that would drop the keyboard's focus. */
export function Button({ look, busy, onClick, ...rest }: Props) {
  return (
    <button
      type="button"
      className={look ? `button ${look}` : "button"}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    />
  );
}
