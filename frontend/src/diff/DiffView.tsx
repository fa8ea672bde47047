import "./diff.css";
import type { UseQueryResult } from "@tanstack/react-query";
import { memo, useState } from "react";
import type { Diff, DiffFile } from "../api/types";
import { Button } from "../ui/Button";
import { counted } from "../ui/counted";
import { Failure } from "../ui/Failure";
import { Loaded } from "../ui/Loaded";
import { type Line, readLines } from "./lines";
import { Sum } from "./Sum";

// These bound what is drawn at once, so that no diff freezes the page.
const filesAtOnce = 200;
const linesAtOnce = 1000;
const openAtFirst = { file: 12_000, all: 60_000 };

type Props = {
  query: UseQueryResult<Diff>;
  /** The paths that conflict with someone else's work. */
  conflicts?: string[];
};

/** Any diff, file by file. Small files start open. */
export function DiffView({ query, conflicts }: Props) {
  return (
    <>
      {query.data && <Failure error={query.error} />}
      <Loaded query={query}>{(diff) => <Files diff={diff} query={query} conflicts={conflicts} />}</Loaded>
    </>
  );
}

function Files({ diff, query, conflicts }: Props & { diff: Diff }) {
  const [listed, setListed] = useState(filesAtOnce);
  const unlisted = diff.changes.files - diff.files.length;
  let room = openAtFirst.all;
  return (
    <section className="diff" aria-label="Diff">
      <div className="spread">
        <p>
          <Sum {...diff.changes} /> <small>since {diff.base.slice(0, 10)}</small>
        </p>
        <Button busy={query.isFetching} onClick={() => query.refetch()}>
          Refresh
        </Button>
      </div>
      {diff.files.length === 0 && (
        <p className="panel empty">
          <strong>No changes</strong>
          Commits, edits and new files show up here.
        </p>
      )}
      {diff.files.slice(0, listed).map((file) => {
        const small = file.patch.length <= Math.min(room, openAtFirst.file);
        if (small) room -= file.patch.length;
        return <File key={file.path} file={file} small={small} conflicts={conflicts?.includes(file.path)} />;
      })}
      {diff.files.length > listed && <Button onClick={() => setListed(listed + filesAtOnce)}>Show more files</Button>}
      {unlisted > 0 && <small>Too many to list: {counted(unlisted, "more file")}.</small>}
    </section>
  );
}

type FileProps = { file: DiffFile; small: boolean; conflicts?: boolean };

const File = memo(function File({ file, small, conflicts }: FileProps) {
  const [open, setOpen] = useState(small);
  return (
    <details className="diff-file" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <span className="diff-path">{file.from ? `${file.from} → ${file.path}` : file.path}</span>
        {conflicts && (
          <span className="state" data-tone="bad">
            Conflict
          </span>
        )}
        {file.status !== "modified" && <span className="tag">{file.status}</span>}
        {file.binary ? <span className="tag">binary</span> : <Sum added={file.added} removed={file.removed} />}
      </summary>
      {open && <Hunks file={file} />}
    </details>
  );
});

function Hunks({ file }: { file: DiffFile }) {
  const [most, setMost] = useState(linesAtOnce);
  const lines = readLines(file.patch, most + 1);
  return (
    <>
      {file.mode && <p>Its mode changed: {file.mode}.</p>}
      {lines.length > 0 && (
        <div className="diff-lines">
          {lines.slice(0, most).map((line, index) => (
            <Row key={index} {...line} />
          ))}
        </div>
      )}
      {lines.length > most ? (
        <p>
          <Button onClick={() => setMost(most + linesAtOnce)}>Show more lines</Button>
        </p>
      ) : (
        file.cut && <p>The rest is too long to show. Read it in the checkout.</p>
      )}
    </>
  );
}

const Row = memo(function Row({ kind, text, before, after }: Line) {
  if (kind === "note") return <div className="diff-note">{text}</div>;
  const Text = ({ added: "ins", removed: "del", same: "span" } as const)[kind];
  return (
    <div data-tone={{ added: "good", removed: "bad", same: undefined }[kind]}>
      <span className="diff-number">{before}</span>
      <span className="diff-number">{after}</span>
      <Text className="diff-text">{text}</Text>
    </div>
  );
});
