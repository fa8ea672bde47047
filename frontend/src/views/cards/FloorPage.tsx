import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { folderName } from "../../agents/agent";
import { may } from "../../api/me";
import type { CardCount, Floor } from "../../api/types";
import { gist } from "../../reader/text";
import { Ago } from "../../time/Time";
import { counted } from "../../ui/counted";
import { Loaded } from "../../ui/Loaded";
import { Options } from "../../ui/Options";
import { Section } from "../../ui/Section";
import { CardList, CardRows } from "./CardList";
import { Contention } from "./Contention";
import { cardHref, running, tally, waitingOnYou } from "./card";
import { Frame } from "./Frame";
import { Globs } from "./Leases";
import { floorQuery, latestQuery } from "./queries";

const stretches = { 1: "Last hour", 24: "Last day", 168: "Last week" };

export function FloorPage() {
  const [hours, setHours] = useState(24);
  const counts = useQuery(latestQuery).data?.counts ?? [];
  const stretch = (
    <select aria-label="How far back" value={hours} onChange={({ target }) => setHours(Number(target.value))}>
      <Options of={stretches} />
    </select>
  );
  return (
    <Frame>
      <Loaded query={useQuery(floorQuery(hours))}>
        {(floor) => (
          <Columns floor={floor} counts={counts}>
            <Held floor={floor} />
            <Section title="Lease contention" action={stretch}>
              <Contention spans={floor.spans} hours={hours} />
            </Section>
          </Columns>
        )}
      </Loaded>
    </Frame>
  );
}

type Props = { floor: Floor; counts: CardCount[]; children: ReactNode };

/** What is under way comes before the children, and the long lists after them. */
function Columns({ floor: { limit, queue }, counts, children }: Props) {
  const column = (title: string, statuses: typeof running, none: string) => (
    <Section title={title} count={tally(counts, statuses)}>
      <div className="stack">
        {statuses.map((status) => tally(counts, [status]) > 0 && <CardList key={status} filter={{ status }} />)}
        {tally(counts, statuses) === 0 && <None>{none}</None>}
      </div>
    </Section>
  );
  const queued = tally(counts, ["queued"]);
  const midnight = new Date(new Date().setHours(0, 0, 0, 0)).toISOString();
  return (
    <>
      {limit === 0 && (
        <p className="notice" data-tone="warning" role="status">
          The queue is held, since <strong>Cards at once</strong> is 0 in{" "}
          {may("machine") ? <Link href="/settings">Settings</Link> : "the owner's settings"}.
        </p>
      )}
      <div className="lanes">
        {column("Running", running, `Nothing runs. There is room for ${counted(limit, "card")}.`)}
        {column("Waiting on you", waitingOnYou, "Nothing waits on you.")}
        <Section title="Queued" count={queued}>
          <div className="stack">
            <CardRows cards={queue} numbered />
            {queue.length === 0 && <None>The queue is empty.</None>}
            {queue.length > 0 && queued > queue.length && <small>{queued - queue.length} more behind these.</small>}
          </div>
        </Section>
      </div>
      {children}
      <div className="lanes">
        {column("Backlog", ["backlog"], "No card is kept for later.")}
        <Section title="Done today">
          <CardList filter={{ lane: "done", since: midnight }} none={<None>None has ended today.</None>} />
        </Section>
      </div>
    </>
  );
}

const None = ({ children }: { children: string }) => <p className="panel none">{children}</p>;

function Held({ floor }: { floor: Floor }) {
  const held = floor.spans.filter(({ kind, until }) => kind === "held" && !until);
  return (
    <Section title="Leases held">
      {held.length === 0 ? (
        <None>A card holds its leases while it runs.</None>
      ) : (
        <ul className="panel rows">
          {held.map(({ card, title, repo, leases, from }) => (
            <li key={card} className="spread">
              <Globs leases={leases} />
              <small>
                <Link href={cardHref(card)}>
                  #{card} {gist(title)}
                </Link>{" "}
                · {folderName(repo)} · <Ago at={from} />
              </small>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
