import { useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { MemoryEntry } from "../../api/types";
import { Button } from "../../ui/Button";
import { Section } from "../../ui/Section";
import { SettlingInput } from "../../ui/SettlingInput";
import { useSearchParams } from "../../ui/useSearchParams";
import { EntryRow } from "./EntryRow";
import { PagedList } from "./PagedList";
import { entriesQuery } from "./queries";
import { useRoom } from "./room";

const row = (entry: MemoryEntry) => <EntryRow entry={entry} />;

export function Entries() {
  const { memory, open } = useRoom();
  return (
    <>
      {memory.disputed > 0 && <Disputes />}
      <Section
        title="Entries"
        action={memory.enabled && <Button onClick={() => open({ to: "add" })}>New entry</Button>}
      >
        <Searchable archived={false}>
          <strong>No entries yet</strong>
          Ask an agent to remember what it has learned, and the curator makes an entry of it. Or choose New entry.
        </Searchable>
      </Section>
    </>
  );
}

export const Archive = () => (
  <Section
    title="Archive"
    note="No agent is given these. They are kept for a year, so that the curator knows them again."
  >
    <Searchable archived>
      <strong>Nothing is archived</strong>
      An entry comes here when it no longer holds, or is merged into another.
    </Searchable>
  </Section>
);

function Disputes() {
  const { memory } = useRoom();
  const disputed = useInfiniteQuery(entriesQuery(memory.room_id, { disputed: true }));
  return (
    <Section
      title="Disputes"
      count={memory.disputed}
      note="A fragment contests each of these. Evidence settles it, such as a test."
    >
      <PagedList query={disputed} row={row} />
    </Section>
  );
}

/** The children say what to do while there is no entry at all. */
function Searchable({ archived, children }: { archived: boolean; children: ReactNode }) {
  const { memory } = useRoom();
  const [params, setParams] = useSearchParams();
  const typed = params.get("q") ?? "";
  const q = typed.trim();
  const entries = useInfiniteQuery(entriesQuery(memory.room_id, { q, archived }));
  return (
    <div className="stack">
      <SettlingInput
        type="search"
        aria-label="Search entries"
        placeholder="Search by task or error"
        maxLength={1000}
        value={typed}
        onSettle={(text) => setParams({ ...Object.fromEntries(params), q: text }, { replace: true })}
      />
      <PagedList query={entries} row={row}>
        {q ? (
          <>
            <strong>No entry applies</strong>
            This is the search that agents use. Try whole words, a path or an error's text.
          </>
        ) : (
          children
        )}
      </PagedList>
    </div>
  );
}
