import createClient from "openapi-fetch";
import type { paths } from "./schema";
import type { Problem } from "./types";

export const prefix = "/api/v1";

export const api = createClient<paths>({ baseUrl: prefix });

/** The daemon's refusal, in its own words. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, detail: string | undefined) {
    super(detail ?? `The daemon answered with status ${status}.`);
    this.status = status;
  }
}

export class Unreachable extends Error {
  constructor() {
    super("The daemon did not answer. Start it with `belay up`, then try again.");
  }
}

/** Gives the body of a call to `api`, or throws an error that a person can read. */
export async function answer<T>(call: Promise<{ data?: T; error?: Problem; response: Response }>): Promise<T> {
  const { data, error, response } = await call.catch(() => {
    throw new Unreachable();
  });
  if (!response.ok) throw new Refusal(response.status, error?.detail);
  return data as T;
}

export const forAgent = (name: string) => ({ params: { path: { name } } });
