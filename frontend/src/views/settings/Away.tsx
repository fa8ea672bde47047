import { queryOptions, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "../../api/client";
import type { NotifyTarget } from "../../api/types";
import { Ago, ClockTime } from "../../time/Time";
import { Action } from "../../ui/Action";
import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Section";
import { Sentence } from "../../ui/Sentence";
import { AddTarget, targetTypes } from "./AddTarget";

const targetsQuery = queryOptions({
  queryKey: ["notify"],
  queryFn: () => answer(api.GET("/api/v1/notify")),
  meta: { topics: ["notify", "attention"] },
});

const outcomes = {
  sent: { word: "Sent", tone: "good" },
  failed: { word: "Failed", tone: "warning" },
  refused: { word: "Refused", tone: "bad" },
} as const;

export function Away() {
  return (
    <Section
      title="Away from the desk"
      note="What needs you can also go to a phone or a chat. It names the agent and the kind of need, and never quotes a message."
      action={<AddTarget />}
    >
      <Loaded query={useQuery(targetsQuery)}>
        {(targets) =>
          targets.length > 0 ? (
            <ul className="panel rows settings">
              {targets.map((target) => (
                <Target key={target.name} target={target} />
              ))}
            </ul>
          ) : (
            <p className="panel none">Nothing is sent. Add ntfy, Slack, a webhook or a command.</p>
          )
        }
      </Loaded>
    </Section>
  );
}

function Target({ target: { name, type, variable, kinds, waiting, next_at, last } }: { target: NotifyTarget }) {
  const [removing, setRemoving] = useState(false);
  const which = { params: { path: { target: name } } };
  return (
    <li className="spread">
      <div>
        <h3>{name}</h3>
        <small>
          {targetTypes[type].label}
          {variable && ` at $${variable}`} · {kinds.join(", ") || "every kind"}
          {waiting > 0 && ` · ${waiting} waiting`}
          {next_at && (
            <>
              {" "}
              until <ClockTime at={next_at} />
            </>
          )}
        </small>
        <p role="status">
          {last ? (
            <>
              <span className="state" data-tone={outcomes[last.status].tone}>
                {outcomes[last.status].word}
              </span>{" "}
              <small>
                <span aria-live="off">
                  <Ago at={last.at} />
                </span>
                : <Sentence text={last.detail} />
              </small>
            </>
          ) : (
            <small>Nothing has been sent yet.</small>
          )}
        </p>
      </div>
      <div className="actions">
        <Action aria-label={`Test ${name}`} run={() => answer(api.POST("/api/v1/notify/{target}/test", which))}>
          Test
        </Action>
        <Button look="quiet" aria-label={`Remove ${name}`} onClick={() => setRemoving(true)}>
          Remove
        </Button>
      </div>
      {removing && (
        <Confirm
          title={`Remove ${name}?`}
          verb="Remove target"
          run={() => answer(api.DELETE("/api/v1/notify/{target}", which))}
          onClose={() => setRemoving(false)}
        >
          Nothing more goes to it, and Belay forgets how to reach it.
        </Confirm>
      )}
    </li>
  );
}
