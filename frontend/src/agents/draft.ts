import type { Launchable, NewAgent } from "../api/types";

/** What a person has put into the New agent form. A field that they left alone is absent. */
export type Draft = Partial<Record<"client" | "login" | "dir" | "prompt" | "name" | "worktree", string>>;

/** The form's values: the draft over the first client that can start and the latest folder. */
export function withDefaults(draft: Draft, launchable: Launchable | undefined): Required<Draft> {
  return {
    client: launchable?.clients.find(({ problem }) => !problem)?.name ?? "",
    login: "",
    dir: launchable?.dirs[0] ?? "",
    prompt: "",
    name: "",
    worktree: "auto",
    ...draft,
  };
}

export function toRequest({ client, login, dir, prompt, name, worktree }: Required<Draft>): NewAgent {
  return {
    client,
    // A login that was picked for another client does not count.
    login: login.startsWith(`${client}:`) ? login : undefined,
    dir: unquoted(dir),
    prompt: prompt.trim() || undefined,
    name: name.trim() || undefined,
    worktree: worktree === "auto" ? undefined : worktree !== "none",
    with_changes: worktree === "with-changes" || undefined,
  };
}

/** File managers copy a path with quotes around it. */
export const unquoted = (path: string) => path.trim().replace(/^(["'])(.*)\1$/, "$2");
