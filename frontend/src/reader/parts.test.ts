import { expect, test } from "vitest";
import type { Part } from "../api/types";
import { append, pair } from "./parts";

const blank = { conversation: "a", at: null, continues: false, tool: null, call: null, failed: false, marker: null };
const part = (text: string, rest?: Partial<Part>): Part => ({ id: text, role: "assistant", text, ...blank, ...rest });

test("growth replaces the incomplete marker, and a later piece joins its start", () => {
  const shown = [part("one"), part("tw"), part("torn", { role: "marker", marker: "incomplete" })];
  const parts = append(shown, [part("o", { continues: true }), part("three")]);
  expect(parts).toEqual([part("one"), part("two", { id: "tw" }), part("three")]);
  expect(parts[0]).toBe(shown[0]);
});

test("a result joins the call of its own conversation, and none is lost", () => {
  const result = (text: string, conversation = "a") => part(text, { role: "tool-result", call: "1", conversation });
  const call = part("call", { role: "tool-call", call: "1" });
  const entries = pair([result("early"), call, result("foreign", "b"), result("own"), result("again")]);
  expect(entries.map(({ part, result }) => [part.text, result?.text])).toEqual([
    ["early", undefined],
    ["call", "own"],
    ["foreign", undefined],
    ["again", undefined],
  ]);
});
