import { iso } from "@etcdward/contracts";
import { expect, test } from "vitest";
import { judgeKeys } from "./keys.ts";
import { buildReport, type Fact } from "./report.ts";

const HOUR = 3_600_000;
const START = Date.parse("2026-12-01T00:00:00Z");
const nameAt = (hour: number, node = "cp-1") => `scheduled-${node}-${(START + hour * HOUR) / 1000}.zst`;
const fact = (kind: Fact["kind"], hour: number, fields: object = {}) =>
  ({
    version: 1,
    cluster: "test",
    kind,
    at: iso(START + hour * HOUR),
    snapshot: nameAt(hour),
    node: "cp-1",
    restorePoint: `p${hour}`,
    destination: "s3",
    ...fields,
  }) as Fact;
const stored = (...hours: number[]) => hours.map((hour) => fact("stored", hour));
const deleted = (hour: number, fields: object = {}) =>
  fact("deleted", hour, { snapshot: nameAt(1), by: "ann", reason: "BeyondRetention", ...fields });
/** Of the hours 0 to 10. */
const report = (facts: Fact[]) =>
  buildReport({
    fromMs: START,
    toMs: START + 10 * HOUR,
    facts,
    copies: [],
    configuredRecipients: [],
    isComplete: true,
  });

test.each([
  { when: "every slot has its snapshot", facts: stored(6, 7, 8, 9), longest: 1, gaps: [] },
  { when: "some in the middle have none", facts: stored(2, 3, 4, 8, 9), longest: 4, gaps: [[4, false]] },
  { when: "backups have stopped", facts: stored(1, 2, 3), longest: 7, gaps: [[7, true]] },
  { when: "they resumed within the period", facts: stored(-5, 7, 8, 9), longest: 7, gaps: [[7, false]] },
  { when: "the last was before the period", facts: stored(-2, -1), longest: 10, gaps: [[10, true]] },
  { when: "there never was one", facts: [], longest: 10, gaps: [[10, true]] },
  {
    when: "one is unsound",
    facts: [...stored(6, 7, 9), fact("stored", 8, { flaw: "NoQuorum" })],
    longest: 2,
    gaps: [[2, false]],
  },
  { when: "one stayed on its node", facts: [...stored(6, 7, 9), fact("saved", 8)], longest: 2, gaps: [[2, false]] },
  { when: "one is dated a year ahead", facts: stored(1, 2, 3, 9000), longest: 7, gaps: [[7, true]] },
  {
    when: "two nodes share each slot",
    facts: [7, 8, 9].flatMap((hour) => [
      fact("stored", hour),
      fact("stored", hour, { snapshot: nameAt(hour, "cp-2") }),
    ]),
    longest: 1,
    gaps: [],
  },
])("gaps, when $when", ({ facts, longest, gaps }) => {
  const found = report(facts);
  expect(found.snapshots.longestGapSeconds).toBe(longest * 3600);
  expect(found.gaps.map(({ seconds, open }) => [seconds / 3600, open])).toEqual(gaps);
});

test.each([
  {
    when: "it is in two destinations",
    facts: [...stored(1), fact("stored", 1, { destination: "nas" })],
    want: { stored: 1 },
  },
  {
    when: "a manifest tells of it too",
    facts: [...stored(1), fact("stored", 1, { fromMetadata: true })],
    want: { stored: 1 },
  },
  {
    when: "it was encrypted for its upload",
    facts: [fact("saved", 1), fact("stored", 1, { snapshot: `${nameAt(1)}.age` })],
    want: { stored: 1, localOnly: 0 },
  },
  { when: "only its tombstone is left", facts: [deleted(5, { fromMetadata: true })], want: { stored: 1 } },
  {
    when: "a tombstone stopped its upload",
    facts: [fact("saved", 1), deleted(5, { fromMetadata: true })],
    want: { stored: 0, localOnly: 1 },
  },
  { when: "it is older than the period", facts: stored(-1), want: { stored: 0 } },
  {
    when: "each try of a slot failed",
    facts: [fact("save-failed", 1), fact("save-failed", 1.1, { restorePoint: "p1" })],
    want: { failed: 1 },
  },
  { when: "a second try succeeded", facts: [fact("save-failed", 1), ...stored(1)], want: { stored: 1, failed: 0 } },
  {
    when: "missed slots were reported again after a crash",
    facts: [3, 4].map((slots) =>
      fact("missed", slots, { slots, firstSlot: iso(START), lastSlot: iso(START + slots * HOUR) }),
    ),
    want: { missedSlots: 4 },
  },
])("a save counts once, when $when", ({ facts, want }) => {
  expect(report(facts).snapshots).toMatchObject(want);
});

test("the copies that go together are one deletion, and one that goes later is another", () => {
  const facts = [
    deleted(2),
    deleted(2.01, { destination: "nas" }),
    deleted(2, { destination: "x", fromMetadata: true }),
    deleted(9, { destination: "dr" }),
  ];
  expect(report(facts).deletions.map(({ destinations }) => destinations)).toEqual([["nas", "s3"], ["dr"]]);
});

test.each([
  { when: "a copy has only it", copies: [["old"]], want: "needed" },
  { when: "its copies also have the new key", copies: [["old", "new"]], want: "retirable" },
  { when: "no copy has it", copies: [["new"], []], want: "retirable" },
  { when: "a copy's keys are not recorded", copies: [null], want: "unknown" },
  { when: "a destination is silent", copies: [], isComplete: false, want: "unknown" },
  { when: "another node still saves to it", copies: [], node: "cp-2", want: "in-use" },
])("an old key, when $when", ({ copies, isComplete = true, node = "cp-1", want }) => {
  const uses = [
    { at: iso(START), node, recipients: ["old"] },
    { at: iso(START + HOUR), node: "cp-1", recipients: ["new"] },
  ];
  const keys = judgeKeys({ copies: copies.map((recipients) => ({ recipients })), uses, configured: [], isComplete });
  expect(keys.map(({ state }) => state)).toEqual([want, "in-use"]);
});
