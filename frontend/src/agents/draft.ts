import type { Launchable, NewAgent } from "../api/types";

/** What a person has put into the New agent form. A field that they left alone is absent. */
export type Draft = Partial<Record<"client" | "dir" | "prompt" | "name", string>>;

/** The form's values: the draft over the first client that can start and the latest folder. */
export function withDefaults(draft: Draft, launchable: Launchable | undefined): Required<Draft> {
  return {
    client: launchable?.clients.find(({ problem }) => !problem)?.name ?? "",
    dir: launchable?.dirs[0] ?? "",
    prompt: "",
    name: "",
    ...draft,
  };
}

export function toRequest({ client, dir, prompt, name }: Required<Draft>): NewAgent {
  return {
    client,
    // File managers copy a path with quotes around it.
    dir: dir.trim().replace(/^(["'])(.*)\1$/, "$2"),
    prompt: prompt.trim() || undefined,
    name: name.trim() || undefined,
  };
}
