import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, forAgent } from "../api/client";
import type { Agent } from "../api/types";
import { Ask } from "../ui/Ask";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { owner } from "../views/team/place";
import { sharingQuery } from "./queries";
import { RunsAsYou } from "./RunsAsYou";

/** Changes whose an agent is, once there is someone to give it to. */
export function GiveButton({ agent }: { agent: Agent }) {
  const people = useQuery(sharingQuery).data?.people.filter(({ role }) => role !== "owner") ?? [];
  const [to, setTo] = useState<string>();
  if (people.length === 0) return null;
  const give = () =>
    answer(api.PUT("/api/v1/agents/{name}/person", { ...forAgent(agent.name), body: { person: to ?? owner } }));
  const choice = (name: string, label: string, tag?: string) => (
    <Choice key={name} name="person" label={label} tag={tag} checked={name === to} onChange={() => setTo(name)} />
  );
  return (
    <>
      <Button onClick={() => setTo(agent.person ?? owner)}>Give to…</Button>
      {to && (
        <Ask title={`Give ${agent.name}`} verb="Give" run={give} onClose={() => setTo(undefined)}>
          <RunsAsYou doing="Typing in a terminal" />
          <fieldset>
            <legend>To</legend>
            {choice(owner, "Yourself")}
            {people.map(({ name, role }) => choice(name, name, role))}
          </fieldset>
          <p className="muted">
            Whoever has it can read its conversation, type in its terminal, hand it off and end it.
          </p>
        </Ask>
      )}
    </>
  );
}
