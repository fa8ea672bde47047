import { execFile, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import type { Agent } from "../src/api/types";

const root = resolve(import.meta.dirname, "../..");
const program = resolve(root, "build/bin/belay");
const path = [resolve(root, "build/clients/node_modules/.bin"), dirname(process.execPath), "/usr/bin", "/bin"];

type World = { url: string; dir: string; mock: string; env: string[] };

/** How an account of the model mock answers: State in fixtures/modelmock. */
type MockState = {
  mode?: "ok" | "hang" | "wall";
  text?: string;
  tool?: { name: string; input: object };
  usedPercent?: number;
  resetAt?: number;
};

/** A free port, below those that the system gives to whoever asks for any. */
async function unassignedPort(): Promise<number> {
  const port = randomInt(20_000, 30_000);
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch {
    return unassignedPort();
  }
  await once(server.close(), "close");
  return port;
}

export type Demo = Awaited<ReturnType<typeof startDemo>>;

/** Runs the built `belay demo`: a real daemon and real clients in a throwaway home, talking to the model mock. */
export async function startDemo(idle: boolean) {
  const home = await mkdtemp(join(tmpdir(), "belay-board-"));
  const child = spawn(program, ["demo", "--json", ...(idle ? ["--idle"] : [])], {
    // No test runs Grok, and each look at the logins would start it.
    env: { HOME: home, PATH: path.join(delimiter), BELAY_GROK_BIN: join(home, "grok") },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit").finally(() => rm(home, { recursive: true }));
  const [line] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    exited.then(([code]) => Promise.reject(new Error(`belay demo exited with code ${code}`))),
  ]);
  const world: World = JSON.parse(line);
  const env = Object.fromEntries(world.env.map((entry) => entry.split(/=(.*)/s, 2)));

  const belay = async (...args: string[]) =>
    (await promisify(execFile)(program, args, { env, cwd: world.dir })).stdout.trim();
  const agents = async (): Promise<Agent[]> => JSON.parse(await belay("ls", "--json"));

  return {
    dir: world.dir,
    home: env.HOME as string,
    origin: new URL(world.url).origin,
    belay,
    agents,
    agent: async (name: string) => (await agents()).find((agent) => agent.name === name),
    /** Restarts the daemon on a port that is still its own after the next restart. */
    async fixPort() {
      await belay("down");
      env.BELAY_PORT = String(await unassignedPort());
      await belay("up");
    },
    /** Writes a file in one step, so that the daemon never sees half of it. */
    async put(file: string, text: string, mode?: number) {
      await writeFile(join(home, "next"), text, { mode });
      await rename(join(home, "next"), file);
    },
    async steer(account: "claude" | "codex" | "pi", state: MockState) {
      const response = await fetch(`${world.mock}/${account}/_control`, {
        method: "POST",
        body: JSON.stringify(state),
      });
      if (!response.ok) throw new Error(await response.text());
    },
    async stop() {
      child.kill("SIGTERM");
      await exited;
    },
  };
}
