import { type ChangeEvent, useState } from "react";
import { unquoted } from "../../agents/draft";
import { cache } from "../../api/cache";
import { answer, api } from "../../api/client";
import { loginsQuery } from "../../api/queries";
import type { Login } from "../../api/types";
import { Ask } from "../../ui/Ask";
import { Button } from "../../ui/Button";
import { Field, verbatim } from "../../ui/Field";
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
  const add = async () => {
    const body = { client: values.client, name: values.name.trim(), home: unquoted(values.home) || undefined };
    const added = await answer(api.POST("/api/v1/logins", { body }));
    // Checking every login again takes a while, and a check that is under way may be from before.
    await cache.cancelQueries({ queryKey: loginsQuery.queryKey, exact: true });
    cache.setQueryData(
      loginsQuery.queryKey,
      (all) => all && [...all.filter(({ login }) => login !== added.login), added],
    );
    setDraft({});
  };
  return (
    <>
      <Button onClick={() => setOpen(true)}>Add a login</Button>
      {open && (
        <Ask title="Add a login" verb="Add login" run={add} onClose={() => setOpen(false)}>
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
        </Ask>
      )}
    </>
  );
}
