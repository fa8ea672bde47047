import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "../../api/client";
import type { Setting } from "../../api/types";
import { useNow } from "../../time/clock";
import { hour } from "../../time/format";
import { ClockTime } from "../../time/Time";
import { Action } from "../../ui/Action";
import { Check } from "../../ui/Check";
import { Failure } from "../../ui/Failure";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Section";
import { SettingRow } from "./SettingRow";
import { saveSetting } from "./save";

const wantedQuery = queryOptions({
  queryKey: ["notifications"],
  queryFn: () => answer(api.GET("/api/v1/notifications")),
  meta: { topics: ["setting"] },
});

export function Notifications({ settings }: { settings: Setting[] }) {
  const row = (key: string, label: string, placeholder?: string) => {
    const setting = settings.find((each) => each.key === key);
    return setting && <SettingRow entry={{ setting, label, placeholder }} explained />;
  };
  const quiet = settings.find(({ key }) => key === "quiet.kinds")?.value;
  return (
    <Section
      title="Notifications"
      note="None comes for the agent that you are looking at. After a pause or quiet hours, one digest says what happened."
    >
      <Loaded query={useQuery(wantedQuery)}>
        {({ pause, kinds }) => (
          <ul className="panel rows settings">
            {row("notifications", "Notify on the desktop")}
            <Pause pause={pause} />
            {row("quiet.hours", "Quiet hours", "None")}
            <Kinds kinds={kinds} saved={Array.isArray(quiet) ? quiet : []} />
          </ul>
        )}
      </Loaded>
    </Section>
  );
}

function Pause({ pause }: { pause: { until: string | null } | null }) {
  const now = useNow();
  const paused = pause && (!pause.until || Date.parse(pause.until) > now);
  const until = (value: string) => saveSetting("quiet.until", value);
  return (
    <li className="spread setting">
      <p role="status">
        {paused ? <>Paused until {pause.until ? <ClockTime at={pause.until} /> : "you resume"}</> : "Not paused"}
      </p>
      <div className="actions">
        <Action run={() => until(new Date(Date.now() + hour).toISOString())}>Pause for an hour</Action>
        <Action run={() => until(paused ? "" : "resumed")}>{paused ? "Resume" : "Pause until I resume"}</Action>
      </div>
    </li>
  );
}

function Kinds({ kinds, saved }: { kinds: { kind: string; text: string }[]; saved: string[] }) {
  const [draft, setDraft] = useState<string[]>();
  const quiet = draft ?? saved;
  const save = useMutation({
    scope: { id: "quiet.kinds" },
    mutationFn: (list: string[]) => saveSetting("quiet.kinds", JSON.stringify(list)),
    onSettled: (_, __, sent) => setDraft((latest) => (latest === sent ? undefined : latest)),
  });
  const tick = (kind: string, notifies: boolean) => {
    const list = notifies ? quiet.filter((each) => each !== kind) : [...quiet, kind];
    setDraft(list);
    save.mutate(list);
  };
  return (
    <li>
      <details>
        <summary>
          Kinds that notify: {kinds.length - quiet.length} of {kinds.length}
        </summary>
        <div className="notifying-kinds">
          {kinds.map(({ kind, text }) => (
            <Check key={kind} checked={!quiet.includes(kind)} onChange={(checked) => tick(kind, checked)}>
              {text}
            </Check>
          ))}
        </div>
      </details>
      <Failure error={save.error} />
    </li>
  );
}
