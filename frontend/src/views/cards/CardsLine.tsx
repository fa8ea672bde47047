import "./cards.css";
import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { Section } from "../../ui/Section";
import { running, tally, waitingOnYou } from "./card";
import { latestQuery } from "./queries";

const parts: [words: string, statuses: string[]][] = [
  ["running", running],
  ["waiting on you", waitingOnYou],
  ["queued", ["queued"]],
  ["in the backlog", ["backlog"]],
  ["done", ["done"]],
  ["failed", ["failed"]],
  ["killed", ["killed"]],
];

/** All the cards in one line, once there are any. */
export function CardsLine() {
  const counts = useQuery(latestQuery).data?.counts ?? [];
  if (counts.length === 0) return null;
  const said = parts.flatMap(([words, statuses]) => {
    const count = tally(counts, statuses);
    return count > 0 ? `${count.toLocaleString("en")} ${words}` : [];
  });
  return (
    <Section title="Cards">
      <p className="panel spread cards-line">
        <span>{said.join(" · ")}</span>
        <Link className="button" href="/cards/floor">
          Open the floor
        </Link>
      </p>
    </Section>
  );
}
