import { useState } from "react";
import { answer, api } from "../api/client";
import type { Invitation, Person, Sharing } from "../api/types";
import { Ago } from "../time/Time";
import { Ask } from "../ui/Ask";
import { Button } from "../ui/Button";
import { Confirm } from "../ui/Confirm";
import { Field, verbatim } from "../ui/Field";
import { InvitationDialog } from "./InvitationDialog";
import { forPerson } from "./queries";
import { RoleChoice } from "./RoleChoice";

type Invite = (invitation: Invitation) => void;

/** A row for each person, and one to add another. */
export function People({ sharing: { on, people } }: { sharing: Sharing }) {
  const [adding, setAdding] = useState(false);
  const [invitation, setInvitation] = useState<Invitation>();
  return (
    <>
      {people.map((person) => (
        <PersonRow key={person.name} person={person} onInvite={setInvitation} />
      ))}
      {on && (
        <li className="spread">
          <small>{people.length === 0 && "Nobody has a link yet. "}For your own phone, add yourself as an owner.</small>
          <Button onClick={() => setAdding(true)}>Add a person…</Button>
        </li>
      )}
      {adding && <AddPerson onInvite={setInvitation} onClose={() => setAdding(false)} />}
      {invitation && <InvitationDialog invitation={invitation} onClose={() => setInvitation(undefined)} />}
    </>
  );
}

function PersonRow({ person, onInvite }: { person: Person; onInvite: Invite }) {
  const { name, role, created_at, rotated_at } = person;
  const [asking, setAsking] = useState<"role" | "rotate" | "remove">();
  const close = () => setAsking(undefined);
  const rotate = async () => onInvite(await answer(api.POST("/api/v1/people/{person}/rotate", forPerson(name))));
  const remove = () => answer(api.DELETE("/api/v1/people/{person}", forPerson(name)));
  const opener = (question: typeof asking, label: string) => (
    <Button look="quiet" aria-label={`${label} (${name})`} onClick={() => setAsking(question)}>
      {label}
    </Button>
  );
  return (
    <li className="spread">
      <div>
        <h3 className="person-name">
          {name} <span className="tag">{role}</span>
        </h3>
        <small>
          Link made <Ago at={rotated_at ?? created_at} />
        </small>
      </div>
      <div className="actions">
        {opener("role", "Role…")}
        {opener("rotate", "Rotate…")}
        {opener("remove", "Remove")}
      </div>
      {asking === "role" && <ChangeRole person={person} onClose={close} />}
      {asking === "rotate" && (
        <Confirm title={`Rotate the link of ${name}?`} verb="Make a new link" run={rotate} onClose={close}>
          The old link stops working, and their browsers and terminals are signed out at once.
        </Confirm>
      )}
      {asking === "remove" && (
        <Confirm title={`Remove ${name}?`} verb="Remove person" run={remove} onClose={close}>
          Their link stops working, and their browsers and terminals are signed out at once.
        </Confirm>
      )}
    </li>
  );
}

function AddPerson({ onInvite, onClose }: { onInvite: Invite; onClose: () => void }) {
  const [name, setName] = useState("");
  const [role, setRole] = useState<Person["role"]>("guest");
  const add = async () => onInvite(await answer(api.POST("/api/v1/people", { body: { name: name.trim(), role } })));
  return (
    <Ask title="Add a person" verb="Add and show the link" run={add} onClose={onClose}>
      <Field label="Name">
        {(control) => (
          <input {...control} {...verbatim} required value={name} onChange={({ target }) => setName(target.value)} />
        )}
      </Field>
      <RoleChoice role={role} onChange={setRole} />
    </Ask>
  );
}

function ChangeRole({ person, onClose }: { person: Person; onClose: () => void }) {
  const [role, setRole] = useState(person.role);
  const save = () => answer(api.PUT("/api/v1/people/{person}/role", { ...forPerson(person.name), body: { role } }));
  return (
    <Ask title={`The role of ${person.name}`} verb="Save role" run={save} onClose={onClose}>
      <RoleChoice role={role} onChange={setRole} />
    </Ask>
  );
}
