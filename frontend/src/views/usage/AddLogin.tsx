import { useMutation } from "@tanstack/react-query";
import { type ChangeEvent, useState } from "react";
import { unquoted } from "../../agents/draft";
import { cache } from "../../api/cache";
import { answer, api } from "../../api/client";
import { loginsQuery } from "../../api/queries";
import type { Login } from "../../api/types";
import { Button } from "../../ui/Button";
import { Field, verbatim } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { FolderInput } from "../../window/FolderInput";

type Draft = Partial<Record<"client" | "name" | "home", string>>;

/** `clients` are the default logins of the clients that are installed. */
export function AddLogin({ clients }: { clients: Login[] }) {
  const [open, setOpen] = useState(false);
  const [draft, setDraft] = useState<Draft>({});
  const values = { client: clients[0]?.client ?? "", name: "", home: "", ...draft };
  const bind = (key: keyof Draft) => ({
    value: values[key],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      setDraft({ ...draft, [key]: target.value }),
  });
  const close = () => setOpen(false);
  const add = useMutation({
    mutationFn: () =>
      answer(
        api.POST("/api/v1/logins", {
          body: { client: values.client, name: values.name.trim(), home: unquoted(values.home) || undefined },
        }),
      ),
    onSuccess: (added) => {
      // Checking every login again takes a while.
      cache.setQueryData(
        loginsQuery.queryKey,
        (all) => all && [...all.filter(({ login }) => login !== added.login), added],
      );
      setDraft({});
      close();
    },
  });
  return (
    <>
      <Button onClick={() => setOpen(true)}>Add a login</Button>
      {open && (
        <FormDialog title="Add a login" verb="Add login" status={add} onSubmit={add.mutate} onClose={close}>
          <p className="muted">
            The new login shares your settings, skills and hooks, and never your credentials. You then sign in to it
            with <code>belay login signin</code>, in a terminal.
          </p>
          <Field label="Client">
            {(control) => (
              <select {...control} {...bind("client")}>
                {clients.map(({ client, title }) => (
                  <option key={client} value={client}>
                    {title}
                  </option>
                ))}
              </select>
            )}
          </Field>
          <Field label="Name" hint="Such as work. Letters, digits, dashes and underscores.">
            {(control) => <input {...control} {...bind("name")} {...verbatim} required />}
          </Field>
          <Field label="Home to adopt" hint="Optional. The full path of a home that you have, which is left as it is.">
            {(control) => (
              <FolderInput {...control} value={values.home} onChange={(home) => setDraft({ ...draft, home })} />
            )}
          </Field>
        </FormDialog>
      )}
    </>
  );
}
