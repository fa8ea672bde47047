import { useQuery } from "@tanstack/react-query";
import { refresh } from "../../api/cache";
import type { MemoryEntry } from "../../api/types";
import { inert } from "../../reader/text";
import { Ago } from "../../time/Time";
import { Action } from "../../ui/Action";
import { Button } from "../../ui/Button";
import { counted } from "../../ui/counted";
import { Fact } from "../../ui/Fact";
import { Failure } from "../../ui/Failure";
import { ItemLinks } from "./ItemLinks";
import { apply, itemQuery } from "./queries";
import { Rule } from "./Rule";
import { useRoom } from "./room";

export function EntryDetails({ entry }: { entry: MemoryEntry }) {
  return (
    <div className="lesson-details">
      {entry.dispute && (
        <p className="notice" data-tone="warning">
          <strong>Disputed.</strong> {inert(entry.dispute)}
        </p>
      )}
      <p className="lesson-text">{inert(entry.text)}</p>
      <dl className="lesson-facts">
        <Fact name="Archived">
          {entry.archived_at && (
            <>
              <Ago at={entry.archived_at} />: {inert(entry.archive_reason ?? "")}
            </>
          )}
        </Fact>
        <Fact name="Merged into">{entry.merged_into && <ItemLinks ids={[entry.merged_into]} />}</Fact>
        <Fact name="Binding">{entry.binding && "This rule belongs in the repository's instructions."}</Fact>
        <Fact name="Evidence">
          {entry.evidence.map(({ text, author, at }, index) => (
            <p key={index} className="lesson-text">
              <samp>{inert(text)}</samp>{" "}
              <small>
                {author}, <Ago at={at} />
              </small>
            </p>
          ))}
        </Fact>
        <Fact name="Authors">{entry.authors.join(", ")}</Fact>
        <Fact name="Fragments">{entry.sources.length > 0 && <ItemLinks ids={entry.sources} />}</Fact>
        <Fact name="Keywords">{inert(entry.keywords.join(", "))}</Fact>
        <Fact name="Dates">
          Added <Ago at={entry.created_at} /> · changed <Ago at={entry.changed_at} /> · checked{" "}
          <Ago at={entry.checked_at} />
          {entry.checked_commit && ` at ${entry.checked_commit.slice(0, 7)}`}
        </Fact>
        <History id={entry.id} />
      </dl>
      <EntryActions entry={entry} />
    </div>
  );
}

const replacements: Partial<Record<string, string>> = {
  update: "edited",
  archive: "archived",
  merge: "merged another into",
  dispute: "disputed",
};

function History({ id }: { id: number }) {
  const { data, error } = useQuery(itemQuery(id));
  if (!data?.versions.length && !error) return null;
  return (
    <Fact name="History">
      <Failure error={error} />
      {data && (
        <details>
          <summary>{counted(data.versions.length, "earlier version")}</summary>
          <ol className="lesson-versions">
            {data.versions.map(({ entry, op, by, replaced_at }, index) => (
              <li key={index} className="quote">
                <small>
                  Until {by} {replacements[op] ?? "changed"} it, <Ago at={replaced_at} />
                </small>
                <Rule title={entry.title} />
                <p className="lesson-text">{inert(entry.text)}</p>
              </li>
            ))}
          </ol>
        </details>
      )}
    </Fact>
  );
}

function EntryActions({ entry }: { entry: MemoryEntry }) {
  const { memory, open } = useRoom();
  const verify = async () => {
    await apply(memory.room_id, memory.revision, { op: "verify", entry: entry.id });
    // The next click needs the new revision, and may come before the event does.
    await refresh("memory");
  };
  return (
    <div className="actions">
      {memory.enabled && !entry.archived_at && (
        <>
          <Button onClick={() => open({ to: "edit", entry })}>{entry.dispute ? "Edit or settle…" : "Edit…"}</Button>
          <Action run={verify}>Verify</Action>
          <Button onClick={() => open({ to: "archive", entry })}>Archive or merge…</Button>
        </>
      )}
      <Button look="quiet" onClick={() => open({ to: "erase", id: entry.id })}>
        Erase…
      </Button>
    </div>
  );
}
