import "./audit.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { answer, api } from "../../api/client";
import type { AuditTrail } from "../../api/types";
import { Page } from "../../shell/Page";
import { Button } from "../../ui/Button";
import { counted } from "../../ui/counted";
import { Loaded } from "../../ui/Loaded";
import { useSearchParams } from "../../ui/useSearchParams";
import { AuditFilters, type Filters } from "./AuditFilters";
import { AuditRow } from "./AuditRow";

export function AuditPage() {
  const [params, setParams] = useSearchParams();
  const filters = { who: params.get("who") ?? "", kind: params.get("kind") ?? "", since: params.get("since") ?? "" };
  const before = Number(params.get("before")) || undefined;
  const query = { ...filters, before, limit: Number(params.get("limit")) || undefined };
  const trail = useQuery({
    queryKey: ["audit", query],
    queryFn: ({ signal }) => answer(api.GET("/api/v1/audit", { params: { query }, signal })),
    placeholderData: keepPreviousData,
    meta: { topics: before ? [] : "all" },
  });
  const summary = useRef<HTMLParagraphElement>(null);

  const addressOf = (change: Partial<typeof query>) =>
    Object.entries({ ...query, ...change }).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  const filter = (change: Partial<Filters>) => setParams(addressOf({ ...change, before: 0 }), { replace: true });
  const turnTo = (id: number) => {
    setParams(addressOf({ before: id }));
    summary.current?.focus();
  };

  return (
    <Page
      title="Audit trail"
      parent={{ name: "Settings", href: "/settings" }}
      note="What people, agents and Belay did, newest first."
    >
      <div className="audit">
        <AuditFilters filters={filters} names={trail.data?.names ?? []} onChange={filter} />
        <Loaded query={trail}>
          {({ entries, scanned, next }) => (
            <>
              <p ref={summary} className="muted" tabIndex={-1}>
                {counted(entries.length, "action")}. {scannedSentence(scanned)}
              </p>
              {entries.length > 0 ? (
                <ol className="panel rows" aria-label="Actions">
                  {entries.map((entry) => (
                    <AuditRow key={entry.id} entry={entry} />
                  ))}
                </ol>
              ) : (
                <p className="panel empty" role="status">
                  <strong>No action matches</strong>
                  Try a longer period, or clear the filters.
                </p>
              )}
              <div className="audit-pages">
                {before && <Button onClick={() => turnTo(0)}>Newest</Button>}
                {next && (
                  <Button busy={trail.isPlaceholderData} onClick={() => turnTo(next)}>
                    Older
                  </Button>
                )}
              </div>
            </>
          )}
        </Loaded>
      </div>
    </Page>
  );
}

const scannedSentence = ({ events, agents, cards }: AuditTrail["scanned"]) =>
  `Scanned ${counted(events, "event")}, ${counted(agents, "agent")} and ${counted(cards, "card")}.`;
