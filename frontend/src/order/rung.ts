export type Condition = "always" | "below" | "walled-only";

/** One entry of an order, as its controls hold it. `below` is text because it can be half typed. */
export type Rung = { login: string; model: string; condition: Condition; below: string };

/** Reads LOGIN[/MODEL][@below:N|@walled-only], which the daemon has already checked. */
export function parseRung(entry: string): Rung {
  const [target = "", when = ""] = entry.split("@");
  const [name = "", ...model] = target.split("/");
  const login = name.trim().toLowerCase();
  const [condition, below = "80"] = when.trim().toLowerCase().split(":");
  return {
    login: login.includes(":") ? login : `${login}:default`,
    model: model.join("/").trim(),
    condition: condition === "below" || condition === "walled-only" ? condition : "always",
    below,
  };
}

export function formatRung({ login, model, condition, below }: Rung): string {
  const target = [login.replace(/:default$/, ""), model.trim()].filter(Boolean).join("/");
  return target + { always: "", below: `@below:${Number(below)}`, "walled-only": "@walled-only" }[condition];
}

/** Gives the list with one entry in another place, or as it is if there is no such place. */
export function moved<T>(list: T[], from: number, to: number): T[] {
  if (to < 0 || to >= list.length) return list;
  return list.toSpliced(from, 1).toSpliced(to, 0, ...list.slice(from, from + 1));
}
