import { type ChangeEvent, useState } from "react";
import { answer, api } from "../../api/client";
import type { NotifyTarget } from "../../api/types";
import { Ask } from "../../ui/Ask";
import { Button } from "../../ui/Button";
import { Field, verbatim } from "../../ui/Field";
import { Options } from "../../ui/Options";

const secret = "It is never shown again. To keep it out of storage, give a $VARIABLE of your login shell.";

export const targetTypes = {
  ntfy: { label: "ntfy", field: "URL", hint: `The topic's, such as https://ntfy.sh/your-topic. ${secret}` },
  slack: { label: "Slack", field: "URL", hint: `That of an incoming webhook. ${secret}` },
  webhook: { label: "Webhook", field: "URL", hint: `It gets a POST of JSON. ${secret}` },
  command: { label: "Command", field: "Command line", hint: "It runs as the owner, with JSON on standard input." },
};

const blank = { name: "", type: "ntfy" as NotifyTarget["type"], address: "", token: "", kinds: "" };

export function AddTarget() {
  const [open, setOpen] = useState(false);
  const [draft, setDraft] = useState(blank);
  const bind = (key: keyof typeof blank) => ({
    value: draft[key],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      setDraft({ ...draft, [key]: target.value }),
  });
  const takesToken = draft.type === "ntfy" || draft.type === "webhook";
  const add = async () => {
    const token = takesToken ? draft.token : undefined;
    const kinds = draft.kinds.split(/[\s,]+/).filter(Boolean);
    await answer(api.POST("/api/v1/notify", { body: { ...draft, name: draft.name.trim(), token, kinds } }));
    setDraft(blank);
  };
  const { field, hint } = targetTypes[draft.type];
  return (
    <>
      <Button onClick={() => setOpen(true)}>Add a target</Button>
      {open && (
        <Ask title="Add a target" verb="Add target" run={add} onClose={() => setOpen(false)}>
          <Field label="Name" hint="Such as phone.">
            {(control) => <input {...control} {...bind("name")} {...verbatim} required />}
          </Field>
          <Field label="Type">
            {(control) => (
              <select {...control} {...bind("type")}>
                <Options of={targetTypes} />
              </select>
            )}
          </Field>
          <Field label={field} hint={hint}>
            {(control) => <input {...control} {...bind("address")} {...verbatim} required />}
          </Field>
          {takesToken && (
            <Field label="Token" hint="Optional. A bearer token, or a $VARIABLE.">
              {(control) => <input {...control} {...bind("token")} {...verbatim} />}
            </Field>
          )}
          <Field label="Kinds" hint="Optional, such as needs-input, owner-request, wall. Empty sends every kind.">
            {(control) => <input {...control} {...bind("kinds")} {...verbatim} />}
          </Field>
        </Ask>
      )}
    </>
  );
}
