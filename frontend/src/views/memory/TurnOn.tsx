import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { unquoted } from "../../agents/draft";
import { refresh } from "../../api/cache";
import { launchableQuery } from "../../api/queries";
import type { Memory } from "../../api/types";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Failure";
import { Field } from "../../ui/Field";
import { Section } from "../../ui/Section";
import { FolderInput } from "../../window/FolderInput";
import { roomsQuery } from "../team/queries";
import { turnOn } from "./queries";
import { memoryHref } from "./room";

/** Says what memory is, and offers it to each repository that has none. */
export function TurnOn({ memories }: { memories: Memory[] }) {
  const [, navigate] = useLocation();
  const rooms = useQuery(roomsQuery).data?.filter(({ repo, archived }) => repo && !archived) ?? [];
  const without = rooms.filter((room) => !memories.some(({ room_id }) => room_id === room.room_id));
  const recent = useQuery(launchableQuery).data?.dirs[0] ?? "";
  const [typed, setTyped] = useState<string>();
  const dir = typed ?? (rooms.length === 0 ? recent : "");
  const start = useMutation({
    mutationFn: turnOn,
    onSuccess: async (memory) => {
      await refresh("memory");
      navigate(memoryHref(memory.room_id));
    },
  });
  return (
    <Section title="Turn memory on">
      <ul className="panel rows">
        <li className="memory-intro">
          <p>
            <strong>Agents save lessons</strong>A trap, the fix for an error, or a procedure that took discovery, each
            with its evidence.
          </p>
          <p>
            <strong>A curator checks them</strong>It reads the trunk, read-only, up to once an hour. Each run spends a
            login's quota, up to a cost cap.
          </p>
          <p>
            <strong>Every agent starts with them</strong>As one-line rules, which come back after a compaction or a
            hand-off.
          </p>
        </li>
        {without.map(({ room_id, repo }) => (
          <li key={room_id} className="spread">
            <div>
              <h3>{room_id}</h3>
              <small>{repo}</small>
            </div>
            <Button
              look="primary"
              aria-label={`Turn on for ${room_id}`}
              busy={start.isPending}
              onClick={() => start.mutate({ room_id })}
            >
              Turn on
            </Button>
          </li>
        ))}
        <li>
          <form
            className="spread memory-folder"
            onSubmit={(event) => {
              event.preventDefault();
              start.mutate({ dir: unquoted(dir) });
            }}
          >
            <Field label={rooms.length > 0 ? "Another repository's folder" : "The repository's folder"}>
              {(control) => <FolderInput {...control} required value={dir} onChange={setTyped} />}
            </Field>
            <Button type="submit" look={without.length > 0 ? undefined : "primary"} busy={start.isPending}>
              Turn on
            </Button>
            <Failure error={start.error} />
          </form>
        </li>
      </ul>
    </Section>
  );
}
