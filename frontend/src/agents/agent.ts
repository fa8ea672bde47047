import type { Agent, Candidate } from "../api/types";

export const isLive = ({ state }: Agent) => state !== "ended" && state !== "lost";

export const agentHref = (name: string) => `/agents/${encodeURIComponent(name)}`;

export const folderName = (dir: string) => dir.split(/[\\/]/).findLast(Boolean) ?? dir;

/** The folder that an agent was started for, and not its worktree, which only repeats its name. */
export const projectName = ({ dir }: Agent) => folderName(dir.replace(/[\\/]\.belay[\\/]worktrees[\\/][^\\/]+/, ""));

/** A candidate as a hand-off names it. One login can be several candidates, each with its own model. */
export const rungOf = ({ login, model }: Candidate) => (model ? `${login}/${model}` : login);

/** An order can hold a rung twice, under two conditions. The verdict that counts is the chosen one, or else the first. */
export function distinct(candidates: Candidate[]): Candidate[] {
  const kept = new Map<string, Candidate>();
  for (const each of candidates) if (each.chosen || !kept.has(rungOf(each))) kept.set(rungOf(each), each);
  return [...kept.values()];
}
