import { expect, test } from "vitest";
import { entries, lanesOf } from "./card";
import { tracksOf } from "./contention";
import { blank, toRequest } from "./draft";

test("a custom station's lane stands where its pipeline has it, and empty lanes are left out", () => {
  const counts = ["done", "stray", "test", "lint", "build", "backlog", "test"].map((lane) => ({
    lane,
    status: "",
    count: 2,
  }));
  expect(lanesOf(counts, [["build", "lint", "test"]]).join(" ")).toBe("backlog,2 build,2 lint,2 test,4 stray,2 done,2");
});

test("a list is split at commas and lines, but not inside braces", () => {
  expect(entries(" a b/**,src/*.{ts,css}\r\n\ndocs, ")).toEqual(["a b/**", "src/*.{ts,css}", "docs"]);
});

test("dependencies are numbers, or the form says so", () => {
  expect(toRequest({ ...blank, after: "#3, 7 12" }).after).toEqual([3, 7, 12]);
  expect(() => toRequest({ ...blank, after: "3, cart" })).toThrow("“cart” is not a card's number");
});

test("only the part of a span that is on show counts, and an open one lasts until now", () => {
  const at = (ms: number) => new Date(ms).toISOString();
  const common = { card: 1, title: "", repo: "", leases: [], blocker: null };
  const spans = [
    { ...common, kind: "lease", from: at(0), until: at(30) },
    { ...common, kind: "limit", from: at(30), until: at(60) },
    { ...common, kind: "held", from: at(60), until: null },
  ];
  expect(tracksOf(spans, 10, 100)).toMatchObject([{ contended: 20, held: 40 }]);
});
