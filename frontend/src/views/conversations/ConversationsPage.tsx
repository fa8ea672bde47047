import "./conversations.css";
import { useQuery } from "@tanstack/react-query";
import type { HistoryFilter, HistoryStatus } from "../../api/types";
import { Page } from "../../shell/Page";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Failure";
import { Loaded } from "../../ui/Loaded";
import { Sentence } from "../../ui/Sentence";
import { useSearchParams } from "../../ui/useSearchParams";
import { ConversationRow } from "./ConversationRow";
import { FilterBar } from "./FilterBar";
import { filtersIn, narrows, toParams } from "./filters";
import { conversationsQuery, indexQuery, scanQuery } from "./queries";

const pageRows = 50;

export function ConversationsPage() {
  const [params, setParams] = useSearchParams();
  const filters = filtersIn(params);
  const limit = Math.max(pageRows, Number.parseInt(params.get("limit") ?? "", 10) || 0);
  const show = (next: HistoryFilter) => setParams(toParams(next), { replace: true });
  // One row too many tells whether there are more.
  const list = useQuery(conversationsQuery(filters, limit + 1));
  const index = useQuery(indexQuery).data;
  const scan = useQuery(scanQuery);
  const scanning = scan.isPending || index?.phase === "listing";

  return (
    <Page title="Conversations" note="From every client and login on this machine, with or without Belay.">
      <div className="conversations">
        <FilterBar filters={filters} clients={index?.clients ?? []} rows={list.data ?? []} onChange={show} />
        <Failure error={scan.error} />
        {index && <IndexNotes index={index} />}
        <Loaded query={list}>
          {(rows) =>
            rows.length === 0 ? (
              <NoRows narrowed={narrows(filters)} scanning={scanning} titlesOnly={index?.full_text === false} />
            ) : (
              <>
                <ul className="panel rows" aria-label="Conversations">
                  {rows.slice(0, limit).map((row) => (
                    <ConversationRow key={row.id} conversation={row} />
                  ))}
                </ul>
                {(rows.length > limit || (list.isPlaceholderData && limit > pageRows)) && (
                  <Button busy={list.isPlaceholderData} onClick={() => show({ ...filters, limit: limit + pageRows })}>
                    Show more
                  </Button>
                )}
              </>
            )
          }
        </Loaded>
      </div>
    </Page>
  );
}

/** A scan of less than this is over before its bar could be read. */
const worthShowing = { listing: 100, indexing: 20e6, idle: Number.POSITIVE_INFINITY };

function IndexNotes({ index: { phase, done, total, clients } }: { index: HistoryStatus }) {
  return (
    <>
      {total >= worthShowing[phase] && (
        <label className="index-progress">
          {phase === "listing"
            ? `Finding conversations: ${done.toLocaleString()} of ${total.toLocaleString()}`
            : `Indexing what was said: ${Math.floor((100 * done) / total)}%. A search may miss some until then.`}
          <progress value={done} max={total} />
        </label>
      )}
      {clients
        .filter(({ error }) => error)
        .map(({ name, title, error }) => (
          <p key={name} className="notice" data-tone="warning" role="status">
            <strong>{title} could not be read in full.</strong> <Sentence text={error} />
          </p>
        ))}
    </>
  );
}

function NoRows({ narrowed, scanning, titlesOnly }: Record<"narrowed" | "scanning" | "titlesOnly", boolean>) {
  return (
    <p className="panel empty" role="status">
      {narrowed ? (
        <>
          <strong>No conversation matches</strong>
          Try fewer words, or clear the filters.
          {titlesOnly && " What was said is not searched, since that is off in Settings."}
        </>
      ) : scanning ? (
        "Looking for conversations…"
      ) : (
        <>
          <strong>No conversations yet</strong>
          Choose New agent, or talk to a client in any terminal. The conversation appears here by itself.
        </>
      )}
    </p>
  );
}
