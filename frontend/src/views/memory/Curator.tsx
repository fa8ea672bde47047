import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "../../api/client";
import type { Memory } from "../../api/types";
import { Action } from "../../ui/Action";
import { Ask } from "../../ui/Ask";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Failure";
import { Field } from "../../ui/Field";
import { membersQuery } from "../team/queries";
import { forRoom, turnOn } from "./queries";

export function Curator({ memory }: { memory: Memory }) {
  const { room_id, repo, enabled, room_archived, curator } = memory;
  const [changing, setChanging] = useState(false);
  const curate = useMutation({
    mutationFn: () =>
      answer(api.POST("/api/v1/memory/rooms/{room}/curate", { ...forRoom(room_id), body: { force: true } })),
  });
  const curating = memory.curating || curate.isPending;
  const turnOff = () => answer(api.POST("/api/v1/memory/rooms/{room}/off", forRoom(room_id)));
  return (
    <li className="spread">
      <div>
        <p>
          {room_archived ? (
            "The room is archived. Its memory is kept for a restore."
          ) : enabled ? (
            <>
              Curated by <strong>{curator}</strong>. Each run spends a login's quota.
            </>
          ) : (
            <>
              <strong>Memory is off.</strong> What is stored is kept, and no agent is given it.
            </>
          )}
        </p>
        <small>{repo}</small>
      </div>
      <div className="actions">
        {enabled && !room_archived && (
          <>
            <Button busy={curating} onClick={() => curate.mutate()}>
              {curating ? "Curating…" : "Curate now"}
            </Button>
            <Button look="quiet" onClick={() => setChanging(true)}>
              Change curator…
            </Button>
          </>
        )}
        <Action look={enabled ? "quiet" : "primary"} run={enabled ? turnOff : () => turnOn({ room_id })}>
          {enabled ? "Turn off" : "Turn on"}
        </Action>
      </div>
      {curate.data && (
        <p className="notice" role="status">
          {curate.data.status === "idle" ? curate.data.summary : "The run is done. Runs says what it changed and cost."}
        </p>
      )}
      <Failure error={curate.error} />
      {changing && <CuratorDialog memory={memory} onClose={() => setChanging(false)} />}
    </li>
  );
}

function CuratorDialog({ memory: { room_id, curator }, onClose }: { memory: Memory; onClose: () => void }) {
  const members = useQuery(membersQuery);
  const [name, setName] = useState(curator ?? "");
  return (
    <Ask title={`Curator of ${room_id}`} verb="Save" run={() => turnOn({ room_id, curator: name })} onClose={onClose}>
      <Field
        label="Member"
        hint="Runs and their reports go under this name. A run never interrupts the member's own work."
      >
        {(control) => (
          <select {...control} required value={name} onChange={({ target }) => setName(target.value)}>
            {members.data?.map((each) => (
              <option key={each.name} disabled={!each.enabled}>
                {each.name}
              </option>
            ))}
          </select>
        )}
      </Field>
      <Failure error={members.error} />
    </Ask>
  );
}
