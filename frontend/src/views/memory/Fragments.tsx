import { useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Fragment } from "../../api/types";
import { Options } from "../../ui/Options";
import { Section } from "../../ui/Section";
import { Authors } from "./Authors";
import { FragmentRow, states } from "./FragmentRow";
import { PagedList } from "./PagedList";
import { fragmentsQuery } from "./queries";
import { useRoom } from "./room";

export function Fragments() {
  const { memory } = useRoom();
  const [state, setState] = useState<Fragment["state"] | "">(memory.pending > 0 ? "pending" : "");
  const fragments = useInfiniteQuery(fragmentsQuery(memory.room_id, state || undefined));
  return (
    <>
      <Section
        title="Fragments"
        note="What agents have asked to have remembered. No other agent sees one before it is accepted."
        action={
          <select aria-label="State" value={state} onChange={({ target }) => setState(target.value as typeof state)}>
            <option value="">Any state</option>
            <Options of={states} />
          </select>
        }
      >
        <PagedList query={fragments} row={(each) => <FragmentRow fragment={each} />}>
          {state ? (
            <>
              <strong>No fragment is {states[state].label.toLowerCase()}</strong>
              Pick another state to see the rest.
            </>
          ) : (
            <>
              <strong>No fragments yet</strong>
              Ask an agent to remember what it has learned, or run <code>belay memory remember</code>.
            </>
          )}
        </PagedList>
      </Section>
      <Authors />
    </>
  );
}
