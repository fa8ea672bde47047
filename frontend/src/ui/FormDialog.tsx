import type { ReactNode, SubmitEvent } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Failure } from "./Failure";

type Props = {
  title: string;
  verb: string;
  look?: "primary" | "danger";
  disabled?: boolean;
  status: { isPending: boolean; error: Error | null };
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
};

/** A form in a dialog, for a caller that keeps its own mutation. `Ask` makes one. */
export function FormDialog({ title, verb, look = "primary", disabled, status, onSubmit, onClose, children }: Props) {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    if (!status.isPending) onSubmit();
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form onSubmit={submit}>
        {children}
        <Failure error={status.error} />
        <div className="dialog-buttons">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look={look} disabled={disabled} busy={status.isPending}>
            {verb}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
