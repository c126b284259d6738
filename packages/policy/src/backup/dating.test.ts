import { expect, test } from "vitest";
import { copyAt, DAY, HOUR } from "../../../../test/harness/history.ts";
import { byRevision, dateCopies } from "./dating.ts";

const NOW = Date.parse("2026-12-25T12:00:00Z");
const iso = (ms) => new Date(ms).toISOString();
/** Two snapshots about which every clock agrees. */
const AGREED = [copyAt({ atMs: NOW - 3 * HOUR, revision: 10 }), copyAt({ atMs: NOW - 2 * HOUR, revision: 20 })];

test.each([
  { when: "the store saw it at once", ago: HOUR, revision: 30, storedAt: iso(NOW - HOUR + 5000), want: HOUR },
  { when: "it is old by its clock, yet holds the most", ago: 3 * DAY, revision: 30, storedAt: iso(NOW), want: 0 },
  { when: "it is old, and was merely uploaded late", ago: 3 * DAY, revision: 5, storedAt: iso(NOW), want: 3 * DAY },
  { when: "it fits between the others", ago: 2.5 * HOUR, revision: 15, storedAt: iso(NOW), want: 2.5 * HOUR },
  { when: "it fits by neither clock", ago: 3 * DAY, revision: 15, storedAt: iso(NOW), want: 3 * DAY },
  {
    when: "it was copied here long after another store saw it",
    ago: 3 * DAY,
    revision: 30,
    storedAt: iso(NOW),
    witnessedAt: iso(NOW - HOUR),
    want: HOUR,
  },
  {
    when: "on a disk, its name is later than its clock",
    ago: 3 * DAY,
    revision: 30,
    holder: "cp-1",
    name: `scheduled-cp-1-${(NOW - HOUR) / 1000}.zst`,
    want: HOUR,
  },
  {
    when: "on a disk, its name lies in the future",
    ago: 3 * DAY,
    revision: 30,
    holder: "cp-1",
    name: `scheduled-cp-1-${(NOW + DAY) / 1000}.zst`,
    want: 3 * DAY,
  },
])("a snapshot's age, when $when", ({ ago, revision, want, ...facts }) => {
  const copy = { ...copyAt({ atMs: NOW - ago, revision }), ...facts };
  const ages = dateCopies([...AGREED, copy], NOW).map(({ atMs }) => NOW - atMs);
  expect(ages).toEqual([3 * HOUR, 2 * HOUR, want]);
});

test.each([
  { given: "c3 a1 b2", want: "a1 b2 c3" },
  { given: "b2 x a1 y", want: "a1 x b2 y" },
  { given: "b1 a1", want: "b1 a1" },
])("by revision, $given becomes $want", ({ given, want }) => {
  expect(byRevision(given.split(" "), (item) => Number(item[1]) || undefined).join(" ")).toBe(want);
});
