import { useMutation, useQuery } from "@tanstack/react-query";
import { type SubmitEvent, useState } from "react";
import { useLocation } from "wouter";
import { answer, api, forAgent } from "../api/client";
import { handoffPlanQuery } from "../api/queries";
import type { Agent } from "../api/types";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { Dialog } from "../ui/Dialog";
import { Failure } from "../ui/Failure";
import { Loaded } from "../ui/Loaded";
import { agentHref } from "./agent";

export function HandoffDialog({ agent, onClose }: { agent: Agent; onClose: () => void }) {
  const plan = useQuery(handoffPlanQuery(agent.name));
  const [picked, setPicked] = useState<string>();
  const [now, setNow] = useState(false);
  const [location, navigate] = useLocation();
  const wanted = picked ?? plan.data?.to;
  const target = plan.data?.candidates.find(({ login, pickable }) => pickable && login === wanted);

  const handOff = useMutation({
    mutationFn: (to: string) =>
      answer(api.POST("/api/v1/agents/{name}/handoffs", { ...forAgent(agent.name), body: { to, now } })),
    onSuccess: () => {
      onClose();
      // The agent's page shows how it goes, and can cancel it.
      if (location !== agentHref(agent.name)) navigate(agentHref(agent.name));
    },
  });
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    if (target) handOff.mutate(target.login);
  };

  return (
    <Dialog title={`Hand off ${agent.name}`} onClose={onClose}>
      <form onSubmit={submit}>
        <fieldset>
          <legend>To</legend>
          <Loaded query={plan}>
            {({ candidates }) => (
              <>
                {candidates.map(({ login, title, reason, chosen, pickable }) => (
                  <Choice
                    key={login}
                    name="to"
                    label={title}
                    note={reason}
                    tag={chosen ? "Belay's choice" : undefined}
                    disabled={!pickable}
                    checked={login === target?.login}
                    onChange={() => setPicked(login)}
                  />
                ))}
                {!candidates.some(({ pickable }) => pickable) && (
                  <p className="notice" data-tone="warning">
                    No login can take over now. Sign in to another client, or wait for a wall to end.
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
        <Failure error={handOff.error} />
        <div className="dialog-buttons">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look="primary" disabled={!target} busy={handOff.isPending}>
            {target ? `Hand off to ${target.title}` : "Hand off"}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
