import * as fc from "fast-check";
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

test("Listed: whatever the lag and the faults, a stored snapshot keeps its record; once they end, the two agree", () => {
  const step = fc.record({
    act: fc.constantFrom("upload", "upload", "remove", "pass"),
    pick: fc.nat(),
    waitMs: fc.nat(90_000),
    lookupFails: fc.boolean(),
  });
  const property = fc.property(fc.array(step, { maxLength: 60, size: "max" }), fc.nat(600_000), (steps, lagMs) => {
    const [bucket, records] = [new Map(), new Map()];
    let nowMs = 0;
    const pass = (lookupFails) => {
      const objects = new Set(
        [...bucket].filter(([, storedAtMs]) => nowMs - storedAtMs >= lagMs).map(([name]) => name),
      );
      for (const name of objects) if (!records.has(name)) records.set(name, { name, enteredAtMs: nowMs });
      for (const { kind, name } of planUnlisted(
        records.values(),
        { objects, tombstones: new Set(), startedAtMs: nowMs },
        60_000,
      )) {
        const answer = lookupFails ? "failed" : bucket.has(name) ? "found" : "not-found";
        if (kind === "lookUp" && afterLookup(answer).kind === "drop") records.delete(name);
      }
    };
    for (const [name, { act, pick, waitMs, lookupFails }] of steps.entries()) {
      nowMs += waitMs;
      if (act === "pass") pass(lookupFails);
      else if (act === "remove") bucket.delete([...bucket.keys()][pick % bucket.size]);
      else records.set(name, { name, enteredAtMs: bucket.set(name, nowMs).get(name) });
      expect([...bucket.keys()].filter((stored) => !records.has(stored))).toEqual([]);
    }
    nowMs += lagMs + 60_000;
    pass(false);
    expect(new Set(records.keys())).toEqual(new Set(bucket.keys()));
  });
  return fc.assert(property, { seed: 7 });
});
