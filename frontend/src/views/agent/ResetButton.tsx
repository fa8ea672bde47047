import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, forAgent } from "../../api/client";
import { Button } from "../../ui/Button";
import { Check } from "../../ui/Check";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";

const blank = { note: "", interrupt_first: false };

export function ResetButton({ name }: { name: string }) {
  const [open, setOpen] = useState(false);
  const [body, setBody] = useState(blank);
  const reset = useMutation({
    mutationFn: () => answer(api.POST("/api/v1/agents/{name}/resets", { ...forAgent(name), body })),
    onSuccess: () => {
      setBody(blank);
      setOpen(false);
    },
  });
  const close = () => {
    reset.reset();
    setOpen(false);
  };
  return (
    <>
      <Button onClick={() => setOpen(true)}>Reset…</Button>
      {open && (
        <FormDialog
          title={`Reset ${name}?`}
          verb="Reset conversation"
          look="danger"
          status={reset}
          onSubmit={reset.mutate}
          onClose={close}
        >
          <p className="muted">
            The agent saves its state to a file, gets a fresh conversation, and is told where it was. If the state is
            not saved, nothing is cleared.
          </p>
          <Field label="Note" hint="Optional. The fresh conversation gets it too.">
            {(control) => (
              <textarea
                {...control}
                rows={3}
                value={body.note}
                onChange={({ target }) => setBody({ ...body, note: target.value })}
              />
            )}
          </Field>
          <Check checked={body.interrupt_first} onChange={(checked) => setBody({ ...body, interrupt_first: checked })}>
            Interrupt a running turn first
          </Check>
        </FormDialog>
      )}
    </>
  );
}
