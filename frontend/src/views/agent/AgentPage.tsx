import "./agent.css";
import { useQuery } from "@tanstack/react-query";
import { useLocation, useParams } from "wouter";
import { useHistoryState } from "wouter/use-browser-location";
import { AgentActions } from "../../agents/AgentActions";
import { AgentState } from "../../agents/AgentState";
import { isLive } from "../../agents/agent";
import { Outlook } from "../../agents/Outlook";
import { Overlaps } from "../../agents/Overlaps";
import { isMine, may } from "../../api/me";
import { agentsQuery, attentionQuery } from "../../api/queries";
import type { Agent } from "../../api/types";
import { AttentionList } from "../../attention/AttentionList";
import { HarnessChip } from "../../harness/HarnessChip";
import { LoginTitle } from "../../logins/LoginTitle";
import { Reader } from "../../reader/Reader";
import { GiveButton } from "../../share/Give";
import { DeadEnd } from "../../shell/DeadEnd";
import { Trail } from "../../shell/Trail";
import { useTitle } from "../../shell/useTitle";
import { Fact } from "../../ui/Fact";
import { Loaded } from "../../ui/Loaded";
import { Sentence } from "../../ui/Sentence";
import { useSearchParams } from "../../ui/useSearchParams";
import { NewCardButton } from "../cards/NewCard";
import { AgentDiff } from "./AgentDiff";
import { Conversation } from "./Conversation";
import { Handoffs } from "./Handoffs";
import { Messages } from "./Messages";
import { OwnOrder } from "./OwnOrder";
import { Terminal } from "./Terminal";
import { Timeline } from "./Timeline";
import { useWatching } from "./useWatching";
import { Worktree } from "./Worktree";

export function AgentPage() {
  const { name } = useParams<{ name: string }>();
  useTitle(name);
  return (
    <Loaded query={useQuery(agentsQuery)}>
      {(agents) => {
        const agent = agents.find((each) => each.name === name);
        if (!agent) return <DeadEnd title={`No agent is called ${name}`}>It may have been removed.</DeadEnd>;
        if (!isMine(agent)) return <DeadEnd title={`${name} is not yours`}>The owner can give it to you.</DeadEnd>;
        return <AgentView key={`${name} ${agent.created_at}`} agent={agent} />;
      }}
    </Loaded>
  );
}

function AgentView({ agent }: { agent: Agent }) {
  useWatching(agent.name);
  // These are told in full elsewhere on the page.
  const told = ["hand-back", "conflict", "land-bounced"];
  const attention =
    useQuery(attentionQuery).data?.filter((item) => item.agent === agent.name && !told.includes(item.kind)) ?? [];
  const launch = useHistoryState<{ warning?: string; notice?: string } | null>();
  return (
    <div className="agent-page">
      <Heading agent={agent} />
      <Main agent={agent} />
      {/* What comes and goes is beside the terminal, never above it: a change of size makes the client redraw. */}
      <div className="agent-side">
        {launch?.notice && (
          <p className="notice" data-tone="neutral" role="status">
            <Sentence text={launch.notice} />
          </p>
        )}
        {launch?.warning && (
          <p className="notice" data-tone="warning" role="status">
            <Sentence text={launch.warning} />
          </p>
        )}
        <Outlook agent={agent} />
        <Overlaps agent={agent} most={20} />
        {attention.length > 0 && <AttentionList items={attention} />}
        {may("machine") && <Worktree agent={agent} />}
        <Messages agent={agent} />
        {agent.client && isLive(agent) && <Conversation name={agent.name} />}
        {agent.client && <Handoffs agent={agent} />}
        {agent.client && may("machine") && <OwnOrder agent={agent} />}
        <Timeline name={agent.name} />
      </div>
    </div>
  );
}

function Main({ agent }: { agent: Agent }) {
  const [params, setParams] = useSearchParams();
  const thread = params.get("view") === "thread" && agent.client !== null;
  const diff = params.get("view") === "diff";
  const choice = (label: string, chosen: boolean, query: string) => (
    <button type="button" aria-pressed={chosen} onClick={() => setParams(query, { replace: true })}>
      {label}
    </button>
  );
  return (
    <div className="agent-main">
      <div className="parts">
        {choice("Terminal", !thread && !diff, "")}
        {agent.client && choice("Thread", thread, "view=thread")}
        {choice("Diff", diff, "view=diff")}
      </div>
      {thread && <Reader kind="thread" id={agent.name} />}
      {diff && <AgentDiff agent={agent} />}
      {!thread && !diff && <Terminal agent={agent} />}
    </div>
  );
}

function Heading({ agent }: { agent: Agent }) {
  const [, navigate] = useLocation();
  return (
    <div className="agent-heading">
      <Trail parent={{ name: "Board", href: "/" }}>
        <h1>{agent.name}</h1>
        <AgentState agent={agent} />
        <HarnessChip report={agent.harness} />
        <small className="one-line" title={agent.detail ?? undefined}>
          <Sentence text={agent.detail} />
        </small>
      </Trail>
      <AgentActions agent={agent} onRemoved={() => navigate("/", { replace: true })}>
        {may("machine") && <NewCardButton from={agent} />}
        {may("machine") && <GiveButton agent={agent} />}
      </AgentActions>
      <p className="agent-task one-line" title={agent.task ?? undefined}>
        {agent.task ?? <span className="muted">No task yet</span>}
      </p>
      <dl className="facts">
        <Fact name="Given to">{may("machine") && agent.person}</Fact>
        <Fact name="Login">{agent.login && <LoginTitle login={agent.login} />}</Fact>
        <Fact name="Model">{agent.model}</Fact>
        <Fact name="Level">{agent.level}</Fact>
        <Fact name="Context">{agent.context_percent !== null && `${Math.round(agent.context_percent)}%`}</Fact>
        <Fact name="Leg">{agent.client && agent.leg}</Fact>
        <Fact name="Branch">{agent.branch}</Fact>
        <Fact name="Folder">{agent.dir}</Fact>
      </dl>
    </div>
  );
}
