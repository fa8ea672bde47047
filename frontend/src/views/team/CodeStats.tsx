import "./code-stats.css";
import { useQuery } from "@tanstack/react-query";
import type { CodeStats as Stats } from "../../api/types";
import { inert } from "../../reader/text";
import { counted } from "../../ui/counted";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Section";
import { CommitsPlot, dateText, LinesPlot, linesText } from "./CodePlots";
import { codeStatsQuery } from "./queries";

/** More would push the room's thread off the page. */
const mostAuthors = 8;

/** Four weeks of the trunk of a room's repository. */
export function CodeStats({ room }: { room: string }) {
  const query = useQuery(codeStatsQuery(room));
  const trunk = query.data?.stats?.trunk;
  return (
    <Section title="Code" note={trunk && `Four weeks of ${inert(trunk)}.`}>
      <Loaded query={query}>
        {({ stats, problem }) =>
          stats ? (
            <Counted stats={stats} />
          ) : (
            <p className="panel empty">
              <strong>{problem ? "Not counted" : "Counting…"}</strong>
              {problem && inert(problem)}
            </p>
          )
        }
      </Loaded>
    </Section>
  );
}

function Counted({ stats: { days, authors, commits, shallow } }: { stats: Stats }) {
  return (
    <div className="panel code-stats">
      <CommitsPlot days={days} total={counted(commits, "commit")} />
      <LinesPlot days={days} />
      <div className="history">
        {shallow && (
          <p>
            This clone is shallow, so commits may be missing. <code>git fetch --unshallow</code> gets them.
          </p>
        )}
        <Authors authors={authors.slice(0, mostAuthors)} />
        {authors.length > mostAuthors && (
          <details>
            <summary>Show {authors.length - mostAuthors} more</summary>
            <Authors authors={authors.slice(mostAuthors)} />
          </details>
        )}
        <details>
          <summary>Show as a table</summary>
          <table className="figures">
            <caption>Commits, and lines at the end of each day</caption>
            <thead>
              <tr>
                {["Day", "Commits", "Code", "Tests"].map((heading) => (
                  <th key={heading} scope="col">
                    {heading}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {days.toReversed().map((day) => (
                <tr key={day.date}>
                  <td>{dateText(day)}</td>
                  <td>{day.commits}</td>
                  <td>{linesText(day.code_lines)}</td>
                  <td>{linesText(day.test_lines)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </details>
      </div>
    </div>
  );
}

function Authors({ authors }: Pick<Stats, "authors">) {
  return (
    <ul aria-label="Commits by agent or author">
      {authors.map(({ name, kind, commits }) => (
        <li key={`${kind} ${name}`}>
          {inert(name)} {kind === "agent" && <span className="tag">Agent</span>}{" "}
          <small>{counted(commits, "commit")}</small>
        </li>
      ))}
    </ul>
  );
}
