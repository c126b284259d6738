import { expect, test } from "vitest";
import { planHistoryUpkeep } from "./merging.ts";

const DAY = 86_400_000;
const nowMs = Date.parse("2026-12-26T12:00:00Z");
const file = (name: string, day: number, records = 1, storedAtMs = nowMs - 1000) => ({
  name,
  day: `2026-12-${day}`,
  records,
  storedAtMs,
});
const many = (count: number) => Array.from({ length: count }, (_, index) => file(`f${1000 + index}`, 26));
const plan = (held: ReturnType<typeof file>[][], historyMs = 10 * DAY) =>
  planHistoryUpkeep(
    held.map((files) => ({ files, nowMs })),
    historyMs,
  );

test.each([
  { when: "a day is over", held: [[file("a", 25), file("b", 25)]], want: [["a", "b"]] },
  { when: "each day is one file everywhere", held: [[file("a", 25)], [file("a", 25)]], want: [] },
  { when: "a destination lacks days", held: [[file("a", 24), file("b", 25)], []], want: [["b"], ["a"]] },
  { when: "the destinations differ", held: [[file("a", 25)], [file("b", 25)]], want: [["a", "b"]] },
  { when: "today has few files", held: [many(99)], want: [] },
  { when: "today has many", held: [many(100)], want: [many(100).map(({ name }) => name)] },
  { when: "today's merged parts could not be deleted", held: [[...many(100), file("all", 26, 100, nowMs)]], want: [] },
  { when: "a file is full", held: [[file("full", 25, 20_000), file("a", 25), file("b", 25)]], want: [["a", "b"]] },
])("merges, when $when", ({ held, want }) => {
  expect(plan(held).merges).toEqual(want);
});

test("a file goes when all of its records are older than the history, and is not handed on", () => {
  const ahead = file("dated-ahead", 31, 1, nowMs - 11 * DAY);
  const { expired, merges } = plan([[file("old", 15), file("last", 16), ahead], [file("last", 16)]]);
  expect([[...expired], merges]).toEqual([["old", "dated-ahead"], []]);
});
