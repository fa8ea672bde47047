import { type ReactNode, useId } from "react";

type Props = {
  label: string;
  hint?: string;
  children: (control: { id: string; "aria-describedby"?: string }) => ReactNode;
};

export function Field({ label, hint, children }: Props) {
  const id = useId();
  const hintId = hint && `${id}-hint`;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": hintId })}
      {hint && <small id={hintId}>{hint}</small>}
    </div>
  );
}

/** For an input that takes a name or a path, and not prose. */
export const verbatim = { spellCheck: false, autoCapitalize: "off", autoComplete: "off" };
