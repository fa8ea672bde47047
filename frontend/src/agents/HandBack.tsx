import { answer, api, forAgent } from "../api/client";
import { useLogin } from "../logins/LoginTitle";
import { Action } from "../ui/Action";

/** The way back to a login that has reset. It is taken at the next clean boundary. */
export function HandBack({ name, to }: { name: string; to: string }) {
  const label = `Go back to ${useLogin(to)?.title ?? to}`;
  const run = () => answer(api.POST("/api/v1/agents/{name}/handoffs", { ...forAgent(name), body: { to } }));
  return (
    <Action aria-label={`${label} (${name})`} vanishes run={run}>
      {label}
    </Action>
  );
}
