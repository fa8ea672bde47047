import { useState } from "react";
import { answer, api, forAgent } from "../../api/client";
import { Ask } from "../../ui/Ask";
import { Button } from "../../ui/Button";
import { Check } from "../../ui/Check";
import { Field } from "../../ui/Field";

const blank = { note: "", interrupt_first: false };

export function ResetButton({ name }: { name: string }) {
  const [open, setOpen] = useState(false);
  const [body, setBody] = useState(blank);
  const reset = async () => {
    await answer(api.POST("/api/v1/agents/{name}/resets", { ...forAgent(name), body }));
    setBody(blank);
  };
  return (
    <>
      <Button onClick={() => setOpen(true)}>Reset…</Button>
      {open && (
        <Ask
          title={`Reset ${name}?`}
          verb="Reset conversation"
          look="danger"
          run={reset}
          onClose={() => setOpen(false)}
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
        </Ask>
      )}
    </>
  );
}
