import "./land.css";
import { useQuery } from "@tanstack/react-query";
import { folderName } from "../agents/agent";
import { landingsQuery } from "../api/queries";
import type { Landing } from "../api/types";
import { Sum } from "../diff/Sum";
import { Ago } from "../time/Time";
import { counted } from "../ui/counted";
import { Section } from "../ui/Section";

/** The latest work that reached a trunk. */
export function Landed() {
  const landings = useQuery(landingsQuery({ status: "landed", limit: 10 })).data ?? [];
  const trunks = [...new Set(landings.map(({ trunk }) => trunk))];
  if (landings.length === 0) return null;
  return (
    <Section title={trunks.length === 1 ? `Landed on ${trunks[0]}` : "Landed"}>
      <ul className="panel rows">
        {landings.map((landing) => (
          <Row key={landing.id} landing={landing} />
        ))}
      </ul>
    </Section>
  );
}

function Row({ landing }: { landing: Landing }) {
  const { agent, owner, repo, trunk, commits, tested, pushed, by } = landing;
  return (
    <li className="landed">
      <div>
        <h3>{agent ?? owner}</h3>
        <small className="one-line">
          {folderName(repo)} · {trunk}
        </small>
      </div>
      <div>
        <p>{commits[0]?.subject}</p>
        <small>
          {counted(commits.length, "commit")} · <Sum {...landing} /> · {tested ? "tested" : "not tested"}
          {pushed && " · pushed"} · asked by {by}
        </small>
      </div>
      <small>
        <Ago at={landing.finished_at ?? landing.asked_at} />
      </small>
    </li>
  );
}
