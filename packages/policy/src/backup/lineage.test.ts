import { expect, test } from "vitest";
import { copyAt, DAY, HOUR } from "../../../../test/harness/history.ts";
import { findLineages, planLineageNotes } from "../index.ts";

const NOW = Date.parse("2026-12-25T12:00:00Z");

/** One snapshot an hour, oldest first. A number is a revision. */
const hourly = (...list) =>
  list.map((each, index) => {
    const { extra = {}, ...facts } = typeof each === "number" ? { revision: each } : each;
    return { ...copyAt({ atMs: NOW - DAY + index * HOUR, ...facts }), ...extra };
  });
const at = (revision, raftIndex, appliedIndex = undefined) => ({ revision, raftIndex, appliedIndex });

function idsOf(copies) {
  const lineages = findLineages(copies, NOW);
  return copies.map((each) => lineages.find((lineage) => lineage.copies.some(({ copy }) => copy === each))?.id);
}

/** Taken an hour ago by a clock that is three days behind, and so named for the second after its node's last. */
function byLateClock(last, etcd) {
  const name = last.name.replace(/\d+(?=\.zst)/, (seconds) => Number(seconds) + 1);
  return { ...copyAt({ atMs: NOW - HOUR - 3 * DAY, ...etcd }), name, storedAt: new Date(NOW - HOUR).toISOString() };
}

test.each([
  { after: "more writes", etcd: at(30, 34, 34), want: ["c1.1"] },
  { after: "a wipe", etcd: at(2, 6, 6), want: ["c1.1", "c1.2"] },
  { after: "a restore with no bump", etcd: at(20, 6, 6), want: ["c1.1", "c1.2"] },
  { after: "a new cluster", etcd: { ...at(2, 6, 6), clusterId: "c2" }, want: ["c1.1", "c2.1"] },
])("a save by a clock that is behind is the newest of the current lineage, after $after", ({ etcd, want }) => {
  const before = hourly(at(10, 14, 14), at(20, 24, 24));
  const late = byLateClock(before[1], etcd);
  const lineages = findLineages([late, ...before], NOW);
  expect(lineages.map(({ id }) => id)).toEqual(want);
  expect(lineages.find(({ endedAtMs }) => endedAtMs === undefined).copies.at(-1).copy).toBe(late);
});

test("a name from before a node lost its stateDir does not put an old snapshot after the new ones", () => {
  const history = hourly({ revision: 10, extra: { name: `scheduled-cp-1-${(NOW + DAY) / 1000}.zst` } }, 20, 30);
  expect(idsOf(history)).toEqual(["c1.1", "c1.1", "c1.1"]);
});

test.each([
  { when: "revisions rise", history: [10, 10, 5000], same: true },
  { when: "a busy hour passes", history: [10, 20_000_000], same: true },
  { when: "the revision falls", history: [10, 9], same: false },
  { when: "it falls, as another node sees", history: [10, { revision: 9, node: "cp-2" }], same: false },
  { when: "it jumps by the usual bump", history: [10, 1_000_000_002], same: false },
  {
    when: "nodes differ within one restore point",
    history: [
      { revision: 10, point: "p" },
      { revision: 9, point: "p", node: "cp-2" },
    ],
    same: true,
  },
  { when: "each revision has its entry", history: [at(10, 14, 14), at(30, 34, 34)], same: true },
  { when: "the log grows with no write", history: [at(10, 14, 14), at(10, 900, 900)], same: true },
  { when: "entries were still to be applied", history: [at(10, 20, 14), at(30, 34, 34)], same: true },
  { when: "a billion revisions have their entries", history: [at(10, 14, 14), at(2e9, 3e9, 3e9)], same: true },
  { when: "the log falls at the same revision", history: [at(10, 14, 14), at(10, 4, 4)], same: false },
  { when: "the log is one entry short", history: [at(10, 14, 14), at(30, 33, 33)], same: false },
  { when: "it is short, but perhaps of unapplied entries", history: [at(10, 14), at(30, 33)], same: true },
  { when: "it is short by more than can be unapplied", history: [at(10, 14), at(50_000, 33)], same: false },
  { when: "only the later has a raft index", history: [10, at(30, 4, 4)], same: true },
  { when: "only the later has one, and is bumped", history: [10, at(1_000_000_002, 4, 4)], same: false },
])("when $when, one lineage: $same", ({ history, same }) => {
  expect(idsOf(hourly(...history)).at(-1)).toBe(same ? "c1.1" : "c1.2");
});

test.each([
  { when: "the cluster id changes", history: [10, { revision: 2, clusterId: "c2" }], want: ["c1.1", "c2.1"] },
  { when: "one has no quorum", history: [10, { revision: 2, quorum: false }, 11], want: ["c1.1", undefined, "c1.1"] },
  { when: "there were two restores", history: [10, 5, 6, 2], want: ["c1.1", "c1.2", "c1.2", "c1.3"] },
  {
    when: "only a record is left of the break",
    history: [{ revision: 10, extra: { lineageEndedAt: new Date(NOW - DAY + 1).toISOString() } }, 50],
    want: ["c1.1", "c1.2"],
  },
])("lineage ids, when $when", ({ history, want }) => {
  expect(idsOf(hourly(...history))).toEqual(want);
});

test("a lineage has ended when the next was first seen", () => {
  expect(findLineages(hourly(10, 20, 5, 6), NOW).map(({ endedAtMs }) => endedAtMs)).toEqual([
    NOW - DAY + 2 * HOUR,
    undefined,
  ]);
});

test.each([
  { leaving: "the first lineage", indexes: [0] },
  { leaving: "both former lineages", indexes: [0, 1, 2] },
  { leaving: "the first, and the newest of each other", indexes: [0, 2, 4] },
])("lineage ids stay when $leaving goes", ({ indexes }) => {
  const copies = hourly(30, 20, 21, 10, 11);
  const stays = (_, index) => !indexes.includes(index);
  const spreading = { cluster: "test", nowMs: NOW, historyMs: DAY };
  const before = idsOf(copies).filter(stays);
  const leaving = indexes.map((index) => copies[index].name);
  for (const { copy, note } of planLineageNotes(copies, spreading, leaving)) copy.lineageNumber = note.lineageNumber;
  expect(idsOf(copies.filter(stays))).toEqual(before);
  expect(planLineageNotes(copies.filter(stays), spreading)).toEqual([]);
});
