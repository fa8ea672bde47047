import { useQuery } from "@tanstack/react-query";
import { type ChangeEvent, useId, useState } from "react";
import { launchableQuery, usageQuery } from "../api/queries";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { Field, verbatim } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { Loaded } from "../ui/Loaded";
import { Sentence } from "../ui/Sentence";
import { useRequested } from "../ui/useRequested";
import { FolderInput } from "../window/FolderInput";
import { type Draft, withDefaults } from "./draft";
import { useStart } from "./useStart";

/** Holds the draft, so that closing the dialog by accident loses nothing. */
export function NewAgentButton() {
  const [open, setOpen] = useState(false);
  const [draft, setDraft] = useState<Draft>({});
  useRequested("new", (dir) => {
    if (dir) setDraft({ ...draft, dir });
    setOpen(true);
  });
  return (
    <>
      <Button look="primary" onClick={() => setOpen(true)}>
        New agent
      </Button>
      {open && <NewAgentDialog draft={draft} onDraft={setDraft} onClose={() => setOpen(false)} />}
    </>
  );
}

type Props = { draft: Draft; onDraft: (draft: Draft) => void; onClose: () => void };

function NewAgentDialog({ draft, onDraft, onClose }: Props) {
  const launchable = useQuery(launchableQuery);
  const foldersId = useId();
  const values = withDefaults(draft, launchable.data);
  const missing = launchable.data?.clients.filter(({ problem }) => problem) ?? [];
  const logins = useQuery(usageQuery).data?.filter(({ client }) => client === values.client) ?? [];
  const bind = (key: keyof Draft) => ({
    value: values[key],
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>) =>
      onDraft({ ...draft, [key]: event.target.value }),
  });

  const start = useStart(values, () => {
    onDraft({});
    onClose();
  });

  return (
    <FormDialog
      title="New agent"
      verb="Start agent"
      disabled={!values.client}
      status={start}
      onSubmit={start.mutate}
      onClose={onClose}
    >
      <Field label="Task" hint="Optional. It is sent as the first prompt.">
        {(control) => <textarea {...control} {...bind("prompt")} rows={3} />}
      </Field>
      <fieldset className="side-by-side">
        <legend>Client</legend>
        <Loaded query={launchable}>
          {({ clients }) =>
            clients
              .filter(({ problem }) => !problem)
              .map(({ name, title }) => (
                <Choice
                  key={name}
                  name="client"
                  label={title}
                  checked={name === values.client}
                  onChange={() => onDraft({ ...draft, client: name })}
                />
              ))
          }
        </Loaded>
      </fieldset>
      {missing.length > 0 && (
        <details className="aside" open={!values.client}>
          <summary>Cannot start: {missing.map(({ title }) => title).join(", ")}</summary>
          {missing.map(({ name, problem }) => (
            <p key={name}>
              <Sentence text={problem} />
            </p>
          ))}
        </details>
      )}
      {logins.length > 1 && (
        <Field label="Login">
          {(control) => (
            <select {...control} {...bind("login")}>
              {logins.map(({ login, title, account, walled, model }) => (
                <option key={login} value={login}>
                  {[title, account, walled && !model && "walled"].filter(Boolean).join(" · ")}
                </option>
              ))}
            </select>
          )}
        </Field>
      )}
      <Field label="Folder" hint="A full path, or one that starts with ~.">
        {(control) => (
          <FolderInput
            {...control}
            value={values.dir}
            onChange={(dir) => onDraft({ ...draft, dir })}
            list={foldersId}
            required
          />
        )}
      </Field>
      <datalist id={foldersId}>
        {launchable.data?.dirs.map((dir) => (
          <option key={dir} value={dir} />
        ))}
      </datalist>
      <Field label="Worktree" hint="A checkout and a branch of its own keep its work apart until it lands.">
        {(control) => (
          <select {...control} {...bind("worktree")}>
            <option value="auto">If another agent is there</option>
            <option value="own">Its own</option>
            <option value="with-changes">Its own, with uncommitted edits</option>
            <option value="none">None: work in the folder</option>
          </select>
        )}
      </Field>
      <Field label="Name" hint="Optional. The folder's name is used otherwise.">
        {(control) => <input {...control} {...bind("name")} {...verbatim} />}
      </Field>
    </FormDialog>
  );
}
