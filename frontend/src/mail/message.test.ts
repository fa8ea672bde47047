import { expect, test } from "vitest";
import { heldSummary } from "./message";

const held = (detail: string | null, escalated = false) => ({
  status: "held" as const,
  reason: null,
  detail,
  escalated,
});

test("held messages are counted, with each reason once", () => {
  expect(heldSummary([held("a turn is running"), held("a turn is running"), held(null)])).toEqual({
    text: "3 messages held: a turn is running",
    tone: "moving",
  });
  expect(heldSummary([held(null, true)])).toEqual({ text: "1 message held", tone: "warning" });
});

test("a scheduled or unconfirmed message is not held", () => {
  expect(
    heldSummary([
      { ...held(null), status: "scheduled" },
      { ...held(null), status: "unconfirmed" },
    ]),
  ).toBeUndefined();
});
