import type { UseMutationResult } from "@tanstack/react-query";
import { type ReactNode, type SubmitEvent, useEffect, useRef } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Failure } from "./Failure";

type Props = {
  title: string;
  wide?: boolean;
  verb: string;
  look?: "primary" | "danger";
  /** A second way to send the form. */
  other?: { verb: string; onSubmit: () => void };
  disabled?: boolean;
  status: Pick<UseMutationResult, "isIdle" | "isPending" | "error">;
  onSubmit: () => void;
  onClose: () => void;
  /** For a Cancel that does more than Escape. */
  onCancel?: () => void;
  children: ReactNode;
};

/** A form in a dialog, for a caller that keeps its own mutation. `Ask` makes one. */
export function FormDialog(props: Props) {
  const { title, wide, verb, look = "primary", other, disabled, status, onSubmit, onClose, onCancel, children } = props;
  const form = useRef<HTMLFormElement>(null);
  const answered = !status.isIdle && !status.isPending;
  // Enter sends from any field, and the reason for a refusal may then be below the fold.
  useEffect(() => {
    if (answered) form.current?.parentElement?.scrollTo(0, form.current.parentElement.scrollHeight);
  }, [answered]);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    if (status.isPending) return;
    if (event.nativeEvent.submitter?.getAttribute("value") === "other") other?.onSubmit();
    else onSubmit();
  };
  const submitter = { type: "submit", disabled, busy: status.isPending } as const;
  return (
    <Dialog title={title} wide={wide} onClose={onClose}>
      <form ref={form} onSubmit={submit}>
        {children}
        <Failure error={status.error} />
        <div className="dialog-buttons">
          <Button onClick={onCancel ?? onClose}>Cancel</Button>
          {other && (
            <Button {...submitter} value="other">
              {other.verb}
            </Button>
          )}
          <Button {...submitter} look={look}>
            {verb}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
