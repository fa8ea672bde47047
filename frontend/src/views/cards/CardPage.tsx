import "./cards.css";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "wouter";
import { Refusal } from "../../api/client";
import type { CardDetail, CardLeg } from "../../api/types";
import { HarnessChip } from "../../harness/HarnessChip";
import { LoginTitle } from "../../logins/LoginTitle";
import { PlainText } from "../../reader/PlainText";
import { gist, inert } from "../../reader/text";
import { DeadEnd } from "../../shell/DeadEnd";
import { Trail } from "../../shell/Trail";
import { useTitle } from "../../shell/useTitle";
import { span } from "../../time/format";
import { Ago } from "../../time/Time";
import { actorName } from "../../ui/actorName";
import { Fact } from "../../ui/Fact";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Section";
import type { Tone } from "../../ui/tone";
import { Events } from "../agent/Timeline";
import { CardActions } from "./CardActions";
import { CardState, Why } from "./CardState";
import { cardHref, statuses, titled } from "./card";
import { Leases } from "./Leases";
import { cardQuery } from "./queries";
import { Verdict } from "./Verdict";
import { Work } from "./Work";

export function CardPage() {
  const { id } = useParams<{ id: string }>();
  const query = useQuery(cardQuery(Number(id)));
  useTitle(`Card ${id}`);
  if (query.error instanceof Refusal && query.error.status < 500) {
    return (
      <DeadEnd title={`No card has the number ${id}`} back={{ name: "cards", href: "/cards" }}>
        It may have been removed.
      </DeadEnd>
    );
  }
  return <Loaded query={query}>{(card) => <CardView key={card.id} card={card} />}</Loaded>;
}

function CardView({ card }: { card: CardDetail }) {
  return (
    <div className="page card-page">
      <Heading card={card} />
      <div className="stack">
        <Work card={card} />
        {card.actions.includes("approve") && <Verdict card={card} />}
      </div>
      <div className="card-side">
        {card.reviews.length > 0 && (
          <Section title="Reviews">
            <ol className="panel rows">
              {card.reviews.map(({ at, by, station, approved, comment }) => (
                <li key={`${at} ${station}`}>
                  <strong>{approved ? "Approved" : "Changes requested"}</strong>{" "}
                  <small>
                    by {actorName(by)} · <Ago at={at} />
                  </small>
                  <PlainText text={comment} />
                </li>
              ))}
            </ol>
          </Section>
        )}
        {card.legs.length > 0 && (
          <Section title="Legs" count={card.legs.length}>
            <ol className="panel rows">
              {card.legs.map((leg) => (
                <Leg key={leg.number} leg={leg} />
              ))}
            </ol>
          </Section>
        )}
        <Leases card={card} />
        <Section title="Timeline">
          <Events
            oldestFirst={card.events.map((event) => ({ ...event, text: event.text.replace(/^Card \d+: /, "") }))}
          />
        </Section>
      </div>
    </div>
  );
}

function Heading({ card }: { card: CardDetail }) {
  const at = card.status === "done" ? card.pipeline.length : card.stations.indexOf(card.station);
  const tone = statuses[card.status][1];
  return (
    <div className="card-heading">
      <div className="page-heading">
        <Trail parent={{ name: "Cards", href: "/cards" }}>
          <h1>{gist(card.title)}</h1>
          <span className="count">#{card.id}</span>
        </Trail>
        <CardActions card={card} />
      </div>
      <div className="card-status" role="status">
        <CardState card={card} />
        <HarnessChip report={card.harness} />
        <Why card={card} />
      </div>
      <ol className="stations" aria-label="Stations">
        {card.pipeline.map(({ name, kind, chain }, index) => (
          <li
            key={name}
            aria-current={index === at ? "step" : undefined}
            data-passed={index < at || undefined}
            data-tone={index === at ? tone : undefined}
          >
            {titled(name)}
            <small>{kind === "agent" ? chain.join(" → ").replaceAll(":default", "") : kind !== name && kind}</small>
          </li>
        ))}
      </ol>
      <dl className="facts">
        <Fact name="Repository">{card.repo}</Fact>
        <Fact name="Added by">{card.added_by !== "owner" && actorName(card.added_by)}</Fact>
        <Fact name="Branch">{card.branch}</Fact>
        <Fact name="Trunk">{card.trunk}</Fact>
        <Fact name="Priority">{card.priority}</Fact>
        <Fact name="Bounces">{card.bounces}</Fact>
        <Fact name="After">
          {card.after.length > 0 && (
            <span className="actions">
              {card.after.map((id) => (
                <Link key={id} href={cardHref(id)}>
                  #{id}
                </Link>
              ))}
            </span>
          )}
        </Fact>
        <Fact name="Pull request">
          {card.pr && /^https?:\/\//.test(card.pr) ? (
            <a href={card.pr} target="_blank" rel="noreferrer">
              {card.pr}
            </a>
          ) : (
            card.pr
          )}
        </Fact>
      </dl>
    </div>
  );
}

const outcomes: Partial<Record<string, Tone>> = {
  running: "good",
  completed: "good",
  wall: "warning",
  incomplete: "warning",
  "no-progress": "warning",
  killed: "neutral",
};

function Leg({
  leg: { number, station, login, model, outcome, detail, cost, started_at, ended_at },
}: {
  leg: CardLeg;
}) {
  const state = outcome ?? "running";
  return (
    <li className="card-leg">
      <p>
        <strong>
          {number}. <LoginTitle login={login} />
        </strong>
        <span className="state" data-tone={outcomes[state] ?? "bad"} data-hollow={outcome ? true : undefined}>
          {titled(state)}
        </span>
      </p>
      {detail && <p className="card-why">{inert(detail)}</p>}
      <small>
        {[
          station,
          model,
          ended_at && span(Date.parse(ended_at) - Date.parse(started_at)),
          cost && `$${cost.toFixed(2)}`,
        ]
          .filter(Boolean)
          .join(" · ")}{" "}
        · <Ago at={started_at} />
      </small>
    </li>
  );
}
