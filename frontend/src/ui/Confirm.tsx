import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Failure } from "./Failure";

type Props = { title: string; verb: string; action: () => Promise<unknown>; onClose: () => void; children: ReactNode };

/** Asks before an action that cannot be undone, and stays open if it fails. */
export function Confirm({ title, verb, action, onClose, children }: Props) {
  const act = useMutation({ mutationFn: action, onSuccess: onClose });
  return (
    <Dialog title={title} onClose={onClose}>
      <p className="muted">{children}</p>
      <Failure error={act.error} />
      <div className="dialog-buttons">
        <Button onClick={onClose}>Cancel</Button>
        <Button look="danger" busy={act.isPending} onClick={() => act.mutate()}>
          {verb}
        </Button>
      </div>
    </Dialog>
  );
}
