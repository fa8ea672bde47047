import "./usage.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { refresh } from "../../api/cache";
import { answer, api } from "../../api/client";
import { historyQuery } from "../../api/queries";
import type { Series } from "../../api/types";
import { useLogin } from "../../logins/LoginTitle";
import { Page } from "../../shell/Page";
import { minute } from "../../time/format";
import { Action } from "../../ui/Action";
import { Loaded } from "../../ui/Loaded";
import { Options } from "../../ui/Options";
import { Section } from "../../ui/Section";
import { Logins } from "./Logins";
import { Tokens } from "./Tokens";
import { WindowHistory } from "./WindowHistory";

const periods = { 24: "Last 24 hours", 168: "Last 7 days", 840: "Last 5 weeks" };
const shortestPlotMs = 15 * minute;

const probe = () => answer(api.POST("/api/v1/usage/probe", { body: {} })).finally(() => refresh("usage", "login"));

export function UsagePage() {
  const [hours, setHours] = useState(168);
  const history = useQuery({ ...historyQuery(hours), placeholderData: keepPreviousData });
  return (
    <Page
      title="Usage"
      note="What each client has reported. Refresh asks them again, and calls no model."
      actions={
        <>
          <select aria-label="Period" value={hours} onChange={({ target }) => setHours(Number(target.value))}>
            <Options of={periods} />
          </select>
          <Action run={probe}>Refresh</Action>
        </>
      }
    >
      <Section title="Over time">
        <Loaded query={history}>{(all) => <Plots all={all} />}</Loaded>
      </Section>
      <Tokens />
      <Logins />
    </Page>
  );
}

function Plots({ all }: { all: Series[] }) {
  if (all.length === 0) {
    return (
      <p className="panel empty">
        <strong>No readings in this period</strong>
        Choose Refresh, or start an agent: its login's windows appear after the first reply.
      </p>
    );
  }
  // The plots share one stretch of time, so that they can be compared.
  const to = Date.now();
  const from = Math.min(
    to - shortestPlotMs,
    ...all.flatMap(({ samples: [first] }) => (first ? Date.parse(first.at) : [])),
  );
  return (
    <ul className="panel rows">
      {[...new Set(all.map(({ login }) => login))].map((login) => (
        <LoginPlots
          key={login}
          login={login}
          windows={all.filter((each) => each.login === login)}
          from={from}
          to={to}
        />
      ))}
    </ul>
  );
}

function LoginPlots({ login, windows, from, to }: { login: string; windows: Series[]; from: number; to: number }) {
  const title = useLogin(login)?.title ?? login;
  return (
    <li className="named-row login">
      <div className="login-name">
        <h3>{title}</h3>
        <small>{login}</small>
      </div>
      <div className="login-rails">
        {windows.map((series) => (
          <WindowHistory key={series.name} series={series} title={title} from={from} to={to} />
        ))}
      </div>
    </li>
  );
}
