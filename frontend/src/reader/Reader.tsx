import "./reader.css";
import "./markdown.css";
import { type ReactNode, Suspense, useDeferredValue, useState } from "react";
import { Link } from "wouter";
import { may } from "../api/me";
import type { Branch } from "../api/types";
import { clockTime } from "../time/format";
import { Ago } from "../time/Time";
import { Button } from "../ui/Button";
import { Check } from "../ui/Check";
import { focusSectionOf } from "../ui/Section";
import { Sentence } from "../ui/Sentence";
import { conversationHref, type Source } from "./source";
import { Transcript } from "./Transcript";
import { gist } from "./text";
import { useReading } from "./useReading";

type Props = Omit<Source, "branch"> & {
  /** What goes below the transcript, such as a way to reply. */
  children?: ReactNode;
};

/** Give it a key, so that another source starts afresh. */
export function Reader({ kind, id, children }: Props) {
  const [branch, setBranch] = useState<string>();
  const [thinking, setThinking] = useState(false);
  const thinkingShown = useDeferredValue(thinking);
  const { reading, error, reopen } = useReading({ kind, id, branch });
  const again = (
    <Button
      onClick={({ currentTarget }) => {
        focusSectionOf(currentTarget);
        setBranch(undefined);
        reopen();
      }}
    >
      Open again
    </Button>
  );
  const reconcile = reading?.reconcile;
  return (
    <section className="reader panel" aria-label="Reader" tabIndex={-1}>
      <h2 className="visually-hidden">Transcript</h2>
      <div className="reader-bar">
        {reading && reading.branches.length > 1 && (
          <select
            aria-label="Branch"
            value={branch ?? reading.branch}
            onChange={({ target }) => setBranch(target.value)}
          >
            {reading.branches.map((each) => (
              <option key={each.id} value={each.id}>
                {branchLabel(each)}
              </option>
            ))}
          </select>
        )}
        <span className="reader-age">
          {reading?.unlinked ? (
            <span className="state" data-tone="warning">
              Reconnecting
            </span>
          ) : (
            reading?.updated_at && (
              <>
                Active <Ago at={reading.updated_at} />
              </>
            )
          )}
        </span>
        <Check checked={thinking} onChange={setThinking}>
          Show thinking
        </Check>
      </div>
      <Suspense>
        {reading ? (
          <Transcript key={reading.opening} reading={reading} thinking={thinkingShown} />
        ) : (
          <div className="transcript-frame">{!error && <p className="empty loading">Loading…</p>}</div>
        )}
      </Suspense>
      {error ? (
        <p className="notice spread" data-tone="bad" role="alert">
          <span>
            <Sentence text={error.message} />
          </span>
          {again}
        </p>
      ) : (
        reconcile && (
          <p className="notice spread" data-tone="warning" role="alert">
            <span>
              <strong>This view is no longer current.</strong> <Sentence text={reconcile.detail} />
            </span>
            {reconcile.successor && may("machine") ? (
              <Link className="button" href={conversationHref(reconcile.successor)}>
                Open the new conversation
              </Link>
            ) : (
              again
            )}
          </p>
        )
      )}
      {children && <div className="reader-foot">{children}</div>}
    </section>
  );
}

function branchLabel({ default: isDefault, title, updated_at }: Branch) {
  const when = updated_at ? `, ${clockTime(Date.parse(updated_at), Date.now())}` : "";
  return `${isDefault ? "Current branch" : "Branch"}${when}: ${gist(title)}`;
}
