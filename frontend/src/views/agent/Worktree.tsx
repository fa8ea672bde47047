import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, forAgent } from "../../api/client";
import { landingsQuery } from "../../api/queries";
import type { Agent, Setup } from "../../api/types";
import { LandingReport } from "../../land/LandingReport";
import { latestOf, underWay } from "../../land/landing";
import { Ask } from "../../ui/Ask";
import { Button } from "../../ui/Button";
import { counted } from "../../ui/counted";
import { Failure } from "../../ui/Failure";
import { Field, verbatim } from "../../ui/Field";
import { Section } from "../../ui/Section";

/** Land and Set up, for an agent in a worktree of Belay's. */
export function Worktree({ agent }: { agent: Agent }) {
  const landing = latestOf(useQuery(landingsQuery({ agent: agent.name, limit: 1 })).data, agent);
  const [asking, setAsking] = useState(false);
  const setup = useMutation({
    mutationFn: () => answer(api.POST("/api/v1/agents/{name}/setup", forAgent(agent.name))),
  });
  if (!agent.worktree && !landing) return null;
  return (
    <Section title="Worktree" note={agent.base && `${agent.branch ?? "Its work"} lands on ${agent.base}.`}>
      <div className="stack">
        <div className="actions">
          <Button busy={landing && underWay(landing)} onClick={() => setAsking(true)}>
            Land…
          </Button>
          {agent.worktree && (
            <Button busy={setup.isPending} onClick={() => setup.mutate()}>
              Set up again
            </Button>
          )}
        </div>
        <Failure error={setup.error} />
        <div role="status">
          {setup.isPending && <p>Setting up…</p>}
          {setup.data && <SetupReport setup={setup.data} />}
          {landing && <LandingReport landing={landing} />}
        </div>
      </div>
      {asking && <LandDialog agent={agent} onClose={() => setAsking(false)} />}
    </Section>
  );
}

function SetupReport({ setup }: { setup: Setup }) {
  return (
    <>
      <p>
        Copied {counted(setup.copied, "file")}
        {setup.command && `, and ran ${setup.command}`}.
        {setup.replaced && ` What they replaced is in ${setup.replaced}.`}
      </p>
      {setup.problem && <pre className="output">{setup.problem}</pre>}
    </>
  );
}

function LandDialog({ agent, onClose }: { agent: Agent; onClose: () => void }) {
  const [test, setTest] = useState("");
  const land = () =>
    answer(api.POST("/api/v1/agents/{name}/landings", { ...forAgent(agent.name), body: { test: test.trim() } }));
  return (
    <Ask title={`Land ${agent.name}?`} verb="Land" run={land} onClose={onClose}>
      <p className="muted">
        Its work, committed or not, is rebased on {agent.base ?? "the trunk"} and tested there. A conflict or a failing
        test sends it back to the agent, with its branch as it was.
      </p>
      <Field
        label="Test command"
        hint="Optional. The land.test setting, or the project's usual one, is used otherwise."
      >
        {(control) => (
          <input {...control} {...verbatim} value={test} onChange={({ target }) => setTest(target.value)} />
        )}
      </Field>
    </Ask>
  );
}
