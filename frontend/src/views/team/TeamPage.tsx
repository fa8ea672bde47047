import "./team.css";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { requestsQuery } from "../../api/queries";
import type { Conversants, OwnerRequest, Room } from "../../api/types";
import { Answer } from "../../attention/Answer";
import { inert } from "../../reader/text";
import { Page } from "../../shell/Page";
import { Ago } from "../../time/Time";
import { counted } from "../../ui/counted";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Section";
import { MemberRow } from "./MemberRow";
import { directHref, pairTitle, roomHref } from "./place";
import { membersQuery, pairsQuery, roomsQuery, schedulesQuery } from "./queries";
import { ScheduleRow } from "./ScheduleRow";

export function TeamPage() {
  const requests = useQuery(requestsQuery).data ?? [];
  return (
    <Page title="Team" note="Agents of any vendor write to each other, set reminders and ask you.">
      {requests.length > 0 && (
        <Section title="Asked of you" count={requests.length}>
          <ul className="panel rows">
            {requests.map((each) => (
              <RequestRow key={each.id} request={each} />
            ))}
          </ul>
        </Section>
      )}
      <List title="Members" query={useQuery(membersQuery)} row={(each) => <MemberRow key={each.name} member={each} />}>
        Every agent joins as it starts: choose New agent above. To admit one that Belay does not start, run{" "}
        <code>belay team add NAME</code>.
      </List>
      <List title="Rooms" query={useQuery(roomsQuery)} row={(each) => <RoomRow key={each.room_id} room={each} />}>
        A repository gets one with its first agent. To make another, run <code>belay room create NAME</code>.
      </List>
      <List
        title="Direct threads"
        query={useQuery(pairsQuery)}
        row={(each) => <PairRow key={`${each.a} ${each.b}`} pair={each} />}
      >
        Choose Write beside a member, or ask one agent to message another.
      </List>
      <List
        title="Schedules"
        query={useQuery(schedulesQuery)}
        row={(each) => <ScheduleRow key={each.id} schedule={each} />}
      >
        Ask an agent to remind itself or another of something, once or daily.
      </List>
    </Page>
  );
}

type ListProps<T> = { title: string; query: UseQueryResult<T[]>; row: (each: T) => ReactNode; children: ReactNode };

/** The children say what to do while the list is empty. */
function List<T>({ title, query, row, children }: ListProps<T>) {
  return (
    <Section title={title} count={query.data?.length}>
      <Loaded query={query}>
        {(all) =>
          all.length > 0 ? (
            <ul className="panel rows">{all.map(row)}</ul>
          ) : (
            <p className="panel empty">
              <strong>No {title.toLowerCase()} yet</strong>
              {children}
            </p>
          )
        }
      </Loaded>
    </Section>
  );
}

/** It is here until it is answered, even if it was dismissed from "Needs you". */
function RequestRow({ request }: { request: OwnerRequest }) {
  return (
    <li>
      <p>
        <strong>{request.member}</strong>{" "}
        <small>
          <Ago at={request.set_at} />
        </small>
      </p>
      <p>{inert(request.text)}</p>
      <Answer request={request} />
    </li>
  );
}

function PairRow({ pair: { a, b, count, last_at } }: { pair: Conversants }) {
  return (
    <li className="spread team-link">
      <div>
        <h3>{pairTitle(a, b)}</h3>
        <small>
          {counted(count, "message")} · <Ago at={last_at} />
        </small>
      </div>
      <Link className="button" href={directHref(a, b)} aria-label={`Open ${pairTitle(a, b)}`}>
        Open
      </Link>
    </li>
  );
}

function RoomRow({ room: { room_id, repo, members, archived } }: { room: Room }) {
  return (
    <li className="spread team-link">
      <div>
        <h3>
          {room_id} {archived && <span className="tag">Archived</span>}
        </h3>
        <p>{members.join(", ") || "No members"}</p>
        {repo && <small>{repo}</small>}
      </div>
      <Link className="button" href={roomHref(room_id)} aria-label={`Open room ${room_id}`}>
        Open
      </Link>
    </li>
  );
}
