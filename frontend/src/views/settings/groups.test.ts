import { expect, test } from "vitest";
import { groups, toText } from "./groups";

const logins = [
  { login: "claude:default", title: "Claude Code", seen: true },
  { login: "codex:default", title: "Codex", seen: false },
  { login: "pi:default", title: "Pi", seen: false },
];

function labels(values: Record<string, number>) {
  const settings = Object.entries(values).map(([key, value]) => ({ key, value, default: 0, doc: "" }));
  return groups(settings, logins).flatMap(({ title, entries }) => entries.map(({ label }) => `${title}: ${label}`));
}

test("a login that was never seen has a row only once it has a value, but every client has one", () => {
  expect(
    labels({
      "logins.claude:default.reserve": 0,
      "logins.codex:default.reserve": 0,
      "logins.pi:default.reserve": 10,
      "clients.codex.bin": 0,
    }),
  ).toEqual(["Reserves: Claude Code", "Reserves: Pi", "Programs: Codex"]);
});

test("a setting with no name here is still shown", () => {
  expect(labels({ order: 0, "later.knob": 0, "handoff.back": 0 })).toEqual([
    "Hand-offs: Go back automatically",
    "General: later.knob",
  ]);
});

test.each([
  [[], ""],
  [["--model", "o"], "--model, o"],
  [["--tools", "Read,Edit"], '["--tools","Read,Edit"]'],
  [["[x]"], '["[x]"]'],
  [["--prefix", ""], '["--prefix",""]'],
])("the list %j is typed as %s", (list, text) => expect(toText(list)).toBe(text));
