import "./logins.css";
import { memo } from "react";
import { answer, api, forLogin } from "../api/client";
import type { Usage } from "../api/types";
import { ClockTime, Countdown } from "../time/Time";
import { Action } from "../ui/Action";
import { Account } from "./Account";
import { railNames } from "./gauge";
import { Rail } from "./Rail";

export const LoginRow = memo(function LoginRow({ usage }: { usage: Usage }) {
  return (
    <li className="named-row login" data-unread={(usage.windows.length === 0 && !usage.walled) || undefined}>
      <div className="login-name">
        <h3>{usage.title}</h3>
        <small>{usage.login}</small>
        <Account of={usage} />
      </div>
      <div className="login-rails">
        {usage.walled && <Wall usage={usage} />}
        {usage.windows.length === 0 && <small>No reading</small>}
        {railNames(usage.windows).map((name) => {
          const reading = usage.windows.find((window) => window.name === name);
          const walled = usage.walled && (!usage.model || usage.model === reading?.model);
          return <Rail key={name} name={name} walled={walled} reading={reading} />;
        })}
      </div>
    </li>
  );
});

function Wall({ usage: { login, title, model, resets_at, reason } }: { usage: Usage }) {
  return (
    <div className="wall" data-tone="bad">
      <div>
        <p>
          <span className="state">{model ? `Walled for ${model} only` : "Walled"}</span>{" "}
          {resets_at ? (
            <strong>
              Back in <Countdown at={resets_at} /> (<ClockTime at={resets_at} />)
            </strong>
          ) : (
            <strong>The client did not say until when</strong>
          )}
        </p>
        {reason && <q>{reason}</q>}
      </div>
      <Action
        aria-label={`Try now: ${title}`}
        vanishes
        run={() => answer(api.POST("/api/v1/logins/{login}/retry", forLogin(login)))}
      >
        Try now
      </Action>
    </div>
  );
}
