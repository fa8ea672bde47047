import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api, forLogin } from "../../api/client";
import { loginsQuery } from "../../api/queries";
import type { Login } from "../../api/types";
import { Account } from "../../logins/Account";
import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Section";
import { Sentence } from "../../ui/Sentence";
import { AddLogin } from "./AddLogin";

const isDefault = ({ name }: Login) => name === "default";

export function Logins() {
  const logins = useQuery(loginsQuery);
  const clients = logins.data?.filter((login) => isDefault(login) && login.installed) ?? [];
  return (
    <Section title="Logins" action={clients.length > 0 && <AddLogin clients={clients} />}>
      <Loaded query={logins}>
        {(all) => {
          const missing = all.filter((login) => isDefault(login) && !login.installed);
          return (
            <ul className="panel rows">
              {all
                .filter((login) => !missing.includes(login))
                .map((login) => (
                  <LoginItem key={login.login} login={login} />
                ))}
              {missing.length > 0 && (
                <li className="muted">
                  Not installed: {missing.map(({ title }) => title).join(", ")}. Install one, and then choose Refresh.
                </li>
              )}
            </ul>
          );
        }}
      </Loaded>
    </Section>
  );
}

function LoginItem({ login }: { login: Login }) {
  const [asking, setAsking] = useState(false);
  const remove = () => answer(api.DELETE("/api/v1/logins/{login}", forLogin(login.login)));
  const needsSignIn = login.installed && !login.signed_in;
  return (
    <li className="named-row login">
      <div className="login-name">
        <h3>{login.title}</h3>
        <small>{login.login}</small>
      </div>
      <div className="spread">
        <div className="login-facts">
          <p>
            <span className="state" data-tone={login.signed_in ? "good" : "warning"}>
              {login.signed_in ? "Signed in" : needsSignIn ? "Not signed in" : "Not installed"}
            </span>
            <Account of={login} />
            {login.metered && <span className="tag">Billed per token</span>}
          </p>
          {needsSignIn && !isDefault(login) && (
            <small>
              Run <code>belay login signin {login.login}</code> in a terminal, and then choose Refresh.
            </small>
          )}
          {login.problem && !login.problem.includes("belay login signin") && (
            <small>
              <Sentence text={login.problem} />
            </small>
          )}
          {login.home && <small>Home: {login.home}</small>}
        </div>
        {!isDefault(login) && (
          <Button look="quiet" aria-label={`Remove ${login.title}`} onClick={() => setAsking(true)}>
            Remove
          </Button>
        )}
      </div>
      {asking && (
        <Confirm title={`Remove ${login.title}?`} verb="Remove login" run={remove} onClose={() => setAsking(false)}>
          Belay forgets the login. Its home stays, with its sign-in and its conversations.
        </Confirm>
      )}
    </li>
  );
}
