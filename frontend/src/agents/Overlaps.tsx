import "./outlook.css";
import type { Agent, Overlap } from "../api/types";
import { counted } from "../ui/counted";

function sentence({ agent, files, conflicts, more }: Overlap, most: number) {
  const named = (conflicts.length > 0 ? conflicts : files).slice(0, most);
  const rest = files.length + more - named.length;
  const text = `${conflicts.length > 0 ? "Conflicts" : "Overlaps"} with ${agent} in ${named.join(", ")}`;
  return rest > 0 ? `${text} (both changed ${counted(rest, "more file")})` : text;
}

/** Where an agent's work meets that of others, the conflicts first. `most` limits the agents and the files. */
export function Overlaps({ agent, most }: { agent: Agent; most: number }) {
  if (agent.overlaps.length === 0) return null;
  const sharers = agent.overlaps.filter(({ shared }) => shared).map((each) => each.agent);
  const others = agent.overlaps
    .filter(({ shared }) => !shared)
    .toSorted((a, b) => b.conflicts.length - a.conflicts.length);
  return (
    <div className="outlook">
      {sharers.length > 0 && <p data-tone="warning">Shares its checkout with {sharers.join(", ")}</p>}
      {others.slice(0, most).map((overlap) => (
        <p key={overlap.agent} data-tone={overlap.conflicts.length > 0 ? "bad" : "warning"}>
          {sentence(overlap, most)}
        </p>
      ))}
      {others.length > most && <p data-tone="warning">Overlaps with {counted(others.length - most, "more agent")}</p>}
    </div>
  );
}
