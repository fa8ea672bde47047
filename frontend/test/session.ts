import { randomUUID } from "node:crypto";
import { appendFile, mkdir, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Demo } from "./demo";

const store = (demo: Demo) => join(demo.home, ".pi", "agent", "sessions");

const says = (role: string, ...content: object[]) => ({ type: "message", message: { role, content } });

export const user = (text: string) => says("user", { type: "text", text });

export const assistant = (text: string) => {
  const { type, message } = says("assistant", { type: "text", text });
  // Pi adds these up when it resumes.
  const zeros = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  return { type, message: { ...message, stopReason: "stop", usage: { ...zeros, cost: { ...zeros, total: 0 } } } };
};

export const thought = (thinking: string) => says("assistant", { type: "thinking", thinking });

export const toolCall = (id: string, command: string) =>
  says("assistant", { type: "toolCall", id, name: "bash", arguments: { command } });

export const toolResult = (toolCallId: string, text: string, isError = false) => ({
  type: "message",
  message: { role: "toolResult", toolCallId, toolName: "bash", content: [{ type: "text", text }], isError },
});

/** A transcript of Pi's, written as Pi writes it. It holds what no model can be made to say or do. */
export class Session {
  /** The record that the next one follows. Set it back to start a branch. */
  leaf: string | null = null;
  at = new Date();
  readonly id: string;
  readonly path: string;

  private constructor(id: string, path: string) {
    this.id = id;
    this.path = path;
  }

  static async create(demo: Demo, cwd = demo.dir, at = new Date()) {
    const [id, timestamp] = [randomUUID(), at.toISOString()];
    const folder = join(store(demo), `-${cwd.replaceAll("/", "-")}--`);
    await mkdir(folder, { recursive: true });
    const session = new Session(`pi:${id}`, join(folder, `${timestamp.replace(/[:.]/g, "-")}_${id}.jsonl`));
    session.at = at;
    await appendFile(session.path, `${JSON.stringify({ type: "session", version: 3, id, timestamp, cwd })}\n`);
    return session;
  }

  /** The one that the real Pi began last. */
  static async latest(demo: Demo) {
    const names = await readdir(store(demo), { recursive: true });
    const path = join(store(demo), names.sort().at(-1) ?? "");
    const records = (await readFile(path, "utf8")).trim().split("\n");
    const session = new Session(`pi:${JSON.parse(records[0] ?? "").id}`, path);
    session.leaf = JSON.parse(records.at(-1) ?? "").id;
    return session;
  }

  /** A string is written as it is. */
  async add(...records: (object | string)[]) {
    const lines = records.map((record) => {
      if (typeof record === "string") return record;
      const parentId = this.leaf;
      this.leaf = randomUUID().slice(0, 8);
      return JSON.stringify({ ...record, id: this.leaf, parentId, timestamp: this.at.toISOString() });
    });
    await appendFile(this.path, `${lines.join("\n")}\n`);
    return this;
  }
}
