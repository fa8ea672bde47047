import { useMutation } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { FormDialog } from "./FormDialog";

type Props = Omit<ComponentProps<typeof FormDialog>, "status" | "onSubmit"> & { run: () => Promise<unknown> };

/** A form that stays open if the daemon refuses it. */
export function Ask({ run, ...dialog }: Props) {
  const send = useMutation({ mutationFn: run, onSuccess: dialog.onClose });
  return <FormDialog {...dialog} status={send} onSubmit={send.mutate} />;
}
