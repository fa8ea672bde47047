import "./memory.css";
import { useQuery } from "@tanstack/react-query";
import { Link, Redirect, useLocation } from "wouter";
import type { Memory } from "../../api/types";
import { Page } from "../../shell/Page";
import { Loaded } from "../../ui/Loaded";
import { useSearchParams } from "../../ui/useSearchParams";
import { memoriesQuery } from "./queries";
import { RoomMemory } from "./RoomMemory";
import { memoryHref } from "./room";
import { TurnOn } from "./TurnOn";

const note = "What one agent learns the hard way reaches the others.";

/** An item under "Needs you" leads here, so a room that is failing or has a dispute comes first. */
const urgency = ({ enabled, failures, disputed }: Memory) => (enabled ? failures + Math.sign(disputed) : -1);

export function MemoryPage() {
  const [, navigate] = useLocation();
  const [params] = useSearchParams();
  const query = useQuery(memoriesQuery);
  const all = query.data ?? [];
  const memory = all.find(({ room_id }) => room_id === params.get("room"));
  // The room goes into the address, so that a later change in another does not turn the page.
  const first = all.toSorted((a, b) => urgency(b) - urgency(a))[0];
  if (first && !memory) return <Redirect to={memoryHref(first.room_id)} replace />;
  const rooms = memory && (
    <div className="actions">
      <select aria-label="Room" value={memory.room_id} onChange={({ target }) => navigate(memoryHref(target.value))}>
        {all.map(({ room_id, enabled, failures }) => (
          <option key={room_id} value={room_id}>
            {room_id}
            {!enabled ? " (off)" : failures > 0 && " (failing)"}
          </option>
        ))}
      </select>
      <Link className="button quiet" href="/memory/new">
        Add a repository
      </Link>
    </div>
  );
  return (
    <Page title="Memory" note={note} actions={rooms}>
      <Loaded query={query}>
        {() => (memory ? <RoomMemory key={memory.room_id} memory={memory} /> : <TurnOn memories={all} />)}
      </Loaded>
    </Page>
  );
}

export const NewMemoryPage = () => (
  <Page title="Add a repository" parent={{ name: "Memory", href: "/memory" }} note={note}>
    <Loaded query={useQuery(memoriesQuery)}>{(all) => <TurnOn memories={all} />}</Loaded>
  </Page>
);
