import { observable } from "../ui/observable";
import { refresh, refreshAll } from "./cache";
import { answer, api, Refusal } from "./client";
import { identify, isIdentified, signedInAs } from "./me";
import type { LogEvent } from "./types";

type Connection = "starting" | "connecting" | "live" | "unreachable" | "signed-out";

const retryMs = 1000;
const burstMs = 40;
const hiddenPollMs = 15_000;

const connection = observable<Connection>("starting");
const report = connection.set;

export const useConnection = connection.useValue;

const changedTopics = new Set<string>();

/** Refetches once for a burst of events. */
function noteChange({ type }: LogEvent) {
  if (changedTopics.size === 0) {
    setTimeout(() => {
      void refresh(...changedTopics);
      changedTopics.clear();
    }, burstMs);
  }
  changedTopics.add(type.replace(/\..*/, ""));
}

/** An EventSource does not say why it failed, so this asks. */
async function diagnose(): Promise<Connection> {
  try {
    await identify();
    return "connecting";
  } catch (error) {
    return error instanceof Refusal && error.status === 401 ? "signed-out" : "unreachable";
  }
}

/** `belay open` can sign this browser in again from another tab. A person's link that was revoked stays so. */
const isFinal = () => connection.get() === "signed-out" && signedInAs() !== null;

/** Follows the event stream until the returned function is called. Each connection starts by refetching everything. */
function follow(): () => void {
  let stream: EventSource | undefined;
  let retry: number | undefined;
  let stopped = false;
  const connect = async (delayMs = 0) => {
    const found = await diagnose();
    if (stopped) return;
    report(found);
    if (found === "connecting") retry = window.setTimeout(open, delayMs);
    else if (!isFinal()) retry = window.setTimeout(() => connect(), retryMs);
  };
  const open = () => {
    stream = new EventSource("/api/v1/events/stream");
    stream.onopen = () => {
      report("live");
      void refreshAll();
    };
    stream.onmessage = (message: MessageEvent<string>) => noteChange(JSON.parse(message.data));
    stream.onerror = () => {
      stream?.close();
      void connect(retryMs);
    };
  };
  void connect();
  return () => {
    stopped = true;
    stream?.close();
    clearTimeout(retry);
  };
}

/** Keeps only the count in the tab's title current. */
function pollAttention(): () => void {
  if (!isIdentified()) void diagnose().then(report);
  const timer = setInterval(() => refresh("attention"), hiddenPollMs);
  return () => clearInterval(timer);
}

export async function signOut() {
  await answer(api.POST("/api/v1/signout"));
  report("signed-out");
}

/** A browser allows six connections to a host across all its tabs, so a hidden tab gives up its stream. */
export function stayConnected() {
  const start = () => (document.hidden ? pollAttention() : follow());
  let stop = start();
  const restart = () => {
    stop();
    stop = start();
  };
  document.addEventListener("visibilitychange", restart);
  // A stream does not notice that its network has gone.
  addEventListener("online", restart);
  api.use({
    // A stream outlives the sign-in that opened it.
    onResponse({ response }) {
      if (response.status !== 401 || connection.get() !== "live") return;
      report("signed-out");
      restart();
    },
  });
}
