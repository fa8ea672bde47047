import "./tokens.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "../../api/client";
import type { TokenReport, TokenRow } from "../../api/types";
import { minute } from "../../time/format";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Section";
import { Sentence } from "../../ui/Sentence";
import { DayPlot } from "./DayPlot";
import { type Counts, compact, costText, kinds } from "./tally";

const groupings = { model: "Model", repo: "Repository", agent: "Agent", login: "Login", client: "Client", day: "Day" };

type Grouping = keyof typeof groupings;

function useTokens(by: Grouping, allTime: boolean) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return useQuery({
    queryKey: ["tokens", by, allTime],
    queryFn: () => answer(api.POST("/api/v1/tokens", { body: { by, zone, since: allTime ? undefined : "4w" } })),
    placeholderData: keepPreviousData,
    meta: { topics: ["usage"] },
    // A call that a client makes outside Belay is no event.
    refetchInterval: minute,
  });
}

export function Tokens() {
  const [allTime, setAllTime] = useState(false);
  const [by, setBy] = useState<Grouping>("model");
  const days = useTokens("day", allTime);
  const groups = useTokens(by, allTime);
  return (
    <Section
      title="Tokens"
      note={`Every model call in the clients' transcripts, ${allTime ? "from the first" : "in the last four weeks"}.`}
      action={
        <label className="check tokens-period">
          <input type="checkbox" checked={allTime} onChange={({ target }) => setAllTime(target.checked)} />
          All time
        </label>
      }
    >
      <Loaded query={days}>
        {(report) => (
          <>
            {report.rows.length === 0 ? (
              <p className="panel empty">
                <strong>No model calls {allTime ? "yet" : "in four weeks"}</strong>
                They are counted after a client's first reply, whether or not Belay started it.
              </p>
            ) : (
              <div className="panel tokens">
                <DayPlot report={report} />
                <select
                  aria-label="Break down by"
                  value={by}
                  onChange={({ target }) => setBy(target.value as Grouping)}
                >
                  {Object.entries(groupings).map(([value, label]) => (
                    <option key={value} value={value}>
                      By {label.toLowerCase()}
                    </option>
                  ))}
                </select>
                <Loaded query={groups}>{(grouped) => <Breakdown report={grouped} />}</Loaded>
                <Caveats report={report} />
              </div>
            )}
            {report.problems.map((problem) => (
              <p key={problem} className="notice" data-tone="warning">
                Not counted: <Sentence text={problem} />
              </p>
            ))}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Breakdown({ report }: { report: TokenReport }) {
  const heading = groupings[report.by as Grouping];
  return (
    <table className="figures">
      <thead>
        <tr>
          {[heading, ...Object.values(kinds), "Cost"].map((label) => (
            <th key={label} scope="col">
              {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {(report.by === "day" ? report.rows.toReversed() : report.rows).map((row) => (
          <Row key={row.key ?? ""} row={row} name={row.key ?? `No ${heading.toLowerCase()}`} />
        ))}
      </tbody>
      <tfoot>
        <Row row={{ ...report, ...report.totals }} name="Total" />
      </tfoot>
    </table>
  );
}

function Row({ row, name }: { row: Omit<TokenRow, "key">; name: string }) {
  return (
    <tr>
      <th scope="row">{name}</th>
      {(Object.keys(kinds) as (keyof Counts)[]).map((kind) => (
        <td key={kind} title={row[kind].toLocaleString()}>
          {compact(row[kind])}
        </td>
      ))}
      <td>{costText(row)}</td>
    </tr>
  );
}

function Caveats({ report: { unpriced, prices_date, prices_file } }: { report: TokenReport }) {
  return (
    <small>
      The cost is an estimate at the list prices of {prices_date}, whatever your plan charges.
      {unpriced.length > 0 && (
        <>
          {" "}
          It leaves out {unpriced.join(", ")}: no price is known. Add one to <code>{prices_file}</code>.
        </>
      )}
    </small>
  );
}
