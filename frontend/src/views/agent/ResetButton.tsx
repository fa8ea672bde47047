import { useMutation } from "@tanstack/react-query";
import { type SubmitEvent, useState } from "react";
import { answer, api, forAgent } from "../../api/client";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Failure } from "../../ui/Failure";
import { Field } from "../../ui/Field";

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
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    reset.mutate();
  };
  return (
    <>
      <Button onClick={() => setOpen(true)}>Reset…</Button>
      {open && (
        <Dialog title={`Reset ${name}?`} onClose={close}>
          <form onSubmit={submit}>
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
            <label className="check">
              <input
                type="checkbox"
                checked={body.interrupt_first}
                onChange={({ target }) => setBody({ ...body, interrupt_first: target.checked })}
              />
              Interrupt a running turn first
            </label>
            <Failure error={reset.error} />
            <div className="dialog-buttons">
              <Button onClick={close}>Cancel</Button>
              <Button type="submit" look="danger" busy={reset.isPending}>
                Reset conversation
              </Button>
            </div>
          </form>
        </Dialog>
      )}
    </>
  );
}
