import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { FormDialog } from "./FormDialog";

type Props = { title: string; verb: string; run: () => Promise<unknown>; onClose: () => void; children: ReactNode };

/** A form that stays open if the daemon refuses it. */
export function Ask({ title, verb, run, onClose, children }: Props) {
  const send = useMutation({ mutationFn: run, onSuccess: onClose });
  return (
    <FormDialog title={title} verb={verb} status={send} onSubmit={send.mutate} onClose={onClose}>
      {children}
    </FormDialog>
  );
}
