import { expect, test } from "vitest";
import { afterLookup, planUnlisted } from "./reconciliation.ts";

test.each([
  { when: "it is listed", ageMs: 999_999, objects: ["a"], want: [] },
  { when: "it is young", ageMs: 59_999, want: [{ kind: "keep", reason: "WithinGrace" }] },
  { when: "it entered during the listing", ageMs: -1, want: [{ kind: "keep", reason: "WithinGrace" }] },
  { when: "it is old", ageMs: 60_000, want: [{ kind: "lookUp", reason: "NotListed" }] },
  {
    when: "it is young but has a tombstone",
    ageMs: 0,
    tombstones: ["a"],
    want: [{ kind: "lookUp", reason: "Tombstoned" }],
  },
])("a record, when $when", ({ ageMs, objects, tombstones, want }) => {
  const listing = { objects: new Set(objects), tombstones: new Set(tombstones), startedAtMs: 1_000_000 };
  expect(planUnlisted([{ name: "a", enteredAtMs: 1_000_000 - ageMs }], listing, 60_000)).toMatchObject(want);
});

test.each([
  ["not-found", "drop"],
  ["found", "keep"],
  ["failed", "keep"],
])("a lookup that answers %s leads to %s", (answer, kind) => {
  expect(afterLookup(answer).kind).toBe(kind);
});
