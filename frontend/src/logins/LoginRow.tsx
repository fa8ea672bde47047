import "./logins.css";
import { memo } from "react";
import type { Usage } from "../api/types";
import { ClockTime, Countdown } from "../time/Time";
import { railNames } from "./gauge";
import { Rail } from "./Rail";

export const LoginRow = memo(function LoginRow({ usage }: { usage: Usage }) {
  return (
    <li className="login">
      <div className="login-name">
        <h3>{usage.title}</h3>
        <small>{usage.login}</small>
      </div>
      <div className="login-rails">
        {usage.walled && <Wall usage={usage} />}
        {railNames(usage.windows).map((name) => (
          <Rail
            key={name}
            name={name}
            walled={usage.walled}
            reading={usage.windows.find((window) => window.name === name)}
          />
        ))}
      </div>
    </li>
  );
});

function Wall({ usage: { resets_at, reason } }: { usage: Usage }) {
  return (
    <div className="wall" data-tone="bad">
      <p>
        <span className="state">Walled</span>{" "}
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
  );
}
