import { gist } from "./text";

/** A call's arguments by name, with each text as it was written and not as JSON. Null if it has another shape. */
export function argumentsOf(input: string): [name: string, value: string][] | null {
  try {
    const value: unknown = JSON.parse(input);
    if (!value || typeof value !== "object" || Array.isArray(value)) return null;
    return Object.entries(value).map(([name, each]) => [name, typeof each === "string" ? each : JSON.stringify(each)]);
  } catch {
    return null;
  }
}

const telling = [/^(command|cmd)$/i, /^(pattern|query|url)$/i, /path|file/i, /^description$/i];

/** The argument that best says what a call was for. */
export function purposeOf(input: string): string {
  const named = argumentsOf(input);
  if (!named) return gist(input);
  const [best = named[0]] = telling.flatMap((wanted) => named.filter(([name]) => wanted.test(name)));
  return gist(best?.[1] ?? "");
}
