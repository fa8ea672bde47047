import "./attention.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { memo } from "react";
import { Link } from "wouter";
import { agentHref } from "../agents/agent";
import { HandBack } from "../agents/HandBack";
import { answer, api, forId } from "../api/client";
import { may } from "../api/me";
import { agentsQuery, requestsQuery } from "../api/queries";
import type { Attention } from "../api/types";
import { harnessHref } from "../harness/harness";
import { Ago, Countdown } from "../time/Time";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Failure";
import { focusSectionOf } from "../ui/Section";
import { Sentence } from "../ui/Sentence";
import type { Tone } from "../ui/tone";
import { cardHref } from "../views/cards/card";
import { directHref, owner } from "../views/team/place";
import { Answer } from "./Answer";
import { GrantHandoff } from "./GrantHandoff";

const tones: Partial<Record<string, Tone>> = {
  handoff: "moving",
  "hand-back": "good",
  "wall-over": "good",
  "handoff-failed": "bad",
  "harness-blocked": "bad",
  "land-bounced": "bad",
  "card-failed": "bad",
  conflict: "bad",
  wall: "bad",
  error: "bad",
  lost: "bad",
  disk: "bad",
  failing: "bad",
  database: "bad",
  backup: "bad",
};

/** The view in which an item is dealt with, where that is not its agent's. */
export const places: Partial<Record<string, [href: string, label: string]>> = {
  message: ["/inbox", "Inbox"],
  cron: ["/cron", "Cron"],
  memory: ["/memory", "Memory"],
  notify: ["/settings", "Settings"],
  harness: [harnessHref, "Harness"],
  "harness-blocked": [harnessHref, "Harness"],
};

/** `linked` gives each item a way to its agent. */
export function AttentionList({ items, linked = false }: { items: Attention[]; linked?: boolean }) {
  return (
    <ul className="panel rows">
      {items.map((item) => (
        <AttentionItem key={item.id} item={item} linked={linked} />
      ))}
    </ul>
  );
}

const AttentionItem = memo(function AttentionItem({ item, linked }: { item: Attention; linked: boolean }) {
  const dismiss = useMutation({
    mutationFn: () => answer(api.POST("/api/v1/attention/{id}/ack", forId(item.id))),
  });
  const place = may("machine") && places[item.kind];
  return (
    <li className="attention" data-tone={tones[item.kind] ?? "warning"}>
      <div className="attention-text">
        <p>
          <strong>{item.title}</strong>{" "}
          <small aria-live="off">
            <Ago at={item.since} />
          </small>
        </p>
        {item.until && (
          <p aria-live="off">
            {item.kind === "wall" ? "Resumes" : "Resets"} in <Countdown at={item.until} />
          </p>
        )}
        {item.detail && (
          <p className={item.request ? undefined : "muted"}>
            <Sentence text={item.detail} />
          </p>
        )}
        {item.request && <AnswerTo id={item.request} />}
        <Failure error={dismiss.error} />
      </div>
      <div className="actions">
        {item.kind === "hand-back" && item.agent && item.login && <HandBack name={item.agent} to={item.login} />}
        {item.kind === "handoff-request" && item.agent && <GrantHandoff name={item.agent} />}
        {linked && place && (
          <Link className="button" href={place[0]}>
            {place[1]}
          </Link>
        )}
        {linked && item.card && (
          <Link className="button" href={cardHref(item.card)}>
            {item.kind === "card-review" ? "Review" : "Open"} #{item.card}
          </Link>
        )}
        {linked && item.agent && <Open name={item.agent} asks={item.request !== null} />}
        <Button
          look="quiet"
          aria-label={`Dismiss: ${item.title}`}
          busy={dismiss.isPending}
          onClick={({ currentTarget }) => {
            focusSectionOf(currentTarget);
            dismiss.mutate();
          }}
        >
          Dismiss
        </Button>
      </div>
    </li>
  );
});

function AnswerTo({ id }: { id: number }) {
  const { data, error } = useQuery(requestsQuery);
  const request = data?.find((each) => each.id === id);
  return request ? <Answer request={request} /> : <Failure error={error} />;
}

function Open({ name, asks }: { name: string; asks: boolean }) {
  // An outside member has no page of its own.
  const outside = useQuery({ ...agentsQuery, select: (all) => all.every((agent) => agent.name !== name) }).data;
  const href = asks ? directHref(owner, name) : outside ? "/team" : agentHref(name);
  return (
    <Link className="button" href={href} aria-label={`Open ${name}`}>
      Open
    </Link>
  );
}
