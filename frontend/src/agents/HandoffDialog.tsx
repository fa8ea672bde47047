import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { answer, api, forAgent } from "../api/client";
import { may } from "../api/me";
import { handoffPlanQuery } from "../api/queries";
import type { Agent } from "../api/types";
import { Choice } from "../ui/Choice";
import { FormDialog } from "../ui/FormDialog";
import { Loaded } from "../ui/Loaded";
import { Sentence } from "../ui/Sentence";
import { agentHref, distinct, rungOf } from "./agent";

export function HandoffDialog({ agent, onClose }: { agent: Agent; onClose: () => void }) {
  const plan = useQuery(handoffPlanQuery(agent.name));
  const [picked, setPicked] = useState<string>();
  const [now, setNow] = useState(false);
  const [location, navigate] = useLocation();
  const target = plan.data?.candidates.find(
    (each) => each.pickable && (picked ? rungOf(each) === picked : each.chosen),
  );

  const handOff = useMutation({
    mutationFn: (to: string) =>
      answer(api.POST("/api/v1/agents/{name}/handoffs", { ...forAgent(agent.name), body: { to, now } })),
    onSuccess: () => {
      onClose();
      // The agent's page shows how it goes, and can cancel it.
      if (location !== agentHref(agent.name)) navigate(agentHref(agent.name));
    },
  });

  return (
    <FormDialog
      title={`Hand off ${agent.name}`}
      verb={target ? `Hand off to ${target.title}` : "Hand off"}
      disabled={!target}
      status={handOff}
      onSubmit={() => target && handOff.mutate(rungOf(target))}
      onClose={onClose}
    >
      <fieldset>
        <legend>To</legend>
        <Loaded query={plan}>
          {({ candidates, why }) => (
            <>
              {why && (
                <p className="notice" data-tone="warning">
                  Belay chooses none: <Sentence text={why} />.
                </p>
              )}
              {distinct(candidates).map((candidate) => (
                <Choice
                  key={rungOf(candidate)}
                  name="to"
                  label={candidate.title}
                  note={candidate.reason}
                  tag={candidate.chosen ? "Belay's choice" : undefined}
                  disabled={!candidate.pickable}
                  checked={target !== undefined && rungOf(candidate) === rungOf(target)}
                  onChange={() => setPicked(rungOf(candidate))}
                />
              ))}
              {!candidates.some(({ pickable }) => pickable) && (
                <p className="notice" data-tone="warning">
                  No login can take over now. {may("machine") ? "Sign" : "Ask the owner to sign"} in to another client,
                  or wait for a wall to end.
                </p>
              )}
            </>
          )}
        </Loaded>
      </fieldset>
      <fieldset>
        <legend>When</legend>
        <Choice
          name="when"
          label="At the next clean boundary"
          note="Lets the current turn finish. You can cancel until then."
          checked={!now}
          onChange={() => setNow(false)}
        />
        <Choice
          name="when"
          label="Now"
          note="Cuts the turn short. The bundle lists what was in flight."
          checked={now}
          onChange={() => setNow(true)}
        />
      </fieldset>
    </FormDialog>
  );
}
