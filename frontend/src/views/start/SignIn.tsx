import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { isLive } from "../../agents/agent";
import { cache } from "../../api/cache";
import { answer, api, forAgent, forLogin } from "../../api/client";
import { agentsQuery, loginsQuery } from "../../api/queries";
import type { Login } from "../../api/types";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Failure } from "../../ui/Failure";
import { Terminal } from "../agent/Terminal";

/** The daemon names the terminal of a sign-in so. */
export const isSignIn = (agent: string | null) => agent?.startsWith("sign-in.") ?? false;

async function clearAway(name: string) {
  const agents = await answer(api.GET("/api/v1/agents"));
  const agent = agents.find((each) => each.name === name);
  if (agent && isLive(agent)) await answer(api.POST("/api/v1/agents/{name}/end", forAgent(name)));
  if (agent) await answer(api.DELETE("/api/v1/agents/{name}", forAgent(name)));
}

/** Runs the client's own sign-in in a terminal, which leaves no agent behind. */
export function SignInButton({ login }: { login: Login }) {
  const start = useMutation({
    mutationFn: () => answer(api.POST("/api/v1/logins/{login}/signin", forLogin(login.login))),
  });
  const name = start.data?.name;
  const agent = useQuery(agentsQuery).data?.find((each) => each.name === name) ?? start.data;
  const finish = useMutation({
    mutationFn: async (terminal: string) => {
      await clearAway(terminal);
      await answer(api.POST("/api/v1/logins/recheck"));
    },
    onSettled: () => {
      start.reset();
      void cache.invalidateQueries({ queryKey: loginsQuery.queryKey });
    },
  });
  const { mutate: close } = finish;
  // A sign-in that fails stays on show, since its screen says why.
  const succeeded = agent?.exit_code === 0;
  useEffect(() => {
    if (succeeded && name) close(name);
  }, [succeeded, name, close]);
  return (
    <>
      <Button aria-label={`Sign in to ${login.title}`} busy={start.isPending} onClick={() => start.mutate()}>
        Sign in
      </Button>
      <Failure error={start.error ?? finish.error} />
      {agent && (
        <Dialog title={`Sign in to ${login.title}`} wide onClose={() => close(agent.name)}>
          <p className="muted">This is the client's own sign-in. Belay never reads what it stores.</p>
          <div className="sign-in-terminal">
            <Terminal agent={agent} />
          </div>
          <div className="dialog-buttons">
            <Button busy={finish.isPending} onClick={() => close(agent.name)}>
              Close
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
