import { expect, test } from "vitest";
import { copyAt, DAY, HOUR } from "../../../../test/harness/history.ts";
import { buildCatalog, chooseLatest, filterSnapshots, namesOfPoints } from "../index.ts";

const NOW = Date.parse("2026-12-25T12:00:00Z");
const catalogOf = (...copies) => buildCatalog(copies, () => true, NOW);
const taken = (ago, revision, facts = {}) => copyAt({ atMs: NOW - ago, revision, ...facts });

const LISTED = catalogOf(
  taken(3 * HOUR, 1, { point: "night" }),
  taken(3 * HOUR, 2, { point: "night", node: "cp-2" }),
  { ...taken(2 * HOUR, 3, { point: "night", series: "on-demand" }), pinned: true },
  taken(HOUR, 4, { node: "cp-3" }),
);

test.each([
  { by: "nothing", filter: { pinned: false }, want: [1, 2, 3, 4] },
  { by: "series", filter: { series: "on-demand" }, want: [3] },
  { by: "the start of a series' name", filter: { series: "on" }, want: [] },
  { by: "two nodes", filter: { nodes: ["cp-2", "cp-3"] }, want: [2, 4] },
  { by: "since, which includes its moment", filter: { sinceMs: NOW - 2 * HOUR }, want: [3, 4] },
  { by: "before, which does not", filter: { beforeMs: NOW - 2 * HOUR }, want: [1, 2] },
  { by: "pins", filter: { pinned: true }, want: [3] },
  { by: "series and node", filter: { series: "scheduled", nodes: ["cp-1"] }, want: [1] },
])("filtering by $by", ({ filter, want }) => {
  expect(filterSnapshots(LISTED, filter).map(({ revision }) => revision)).toEqual(want);
});

test("a restore point is every node's snapshot of one request in one series, and unknown names stay", () => {
  expect(namesOfPoints(LISTED, [LISTED[1].name, "unknown"])).toEqual([LISTED[1].name, "unknown", LISTED[0].name]);
});

const NEWER = taken(HOUR, 20);
const ON_DISK = { ...NEWER, holder: "cp-1", location: "file:///snapshots/newer" };

test.each([
  { when: "it is sound", newer: [NEWER], want: 20 },
  { when: "it is cut short", newer: [{ ...NEWER, size: 1 }], want: 10 },
  { when: "it was found damaged", newer: [{ ...NEWER, proof: { result: "damaged" } }], want: 10 },
  { when: "it is archived", newer: [{ ...NEWER, archived: true }], want: 10 },
  { when: "only its object is cut short", newer: [{ ...NEWER, size: 1 }, ON_DISK], want: 20 },
  { when: "only its object is archived", newer: [{ ...NEWER, archived: true }, ON_DISK], want: 20 },
  {
    when: "its node's clock was three days behind",
    newer: [{ ...taken(3 * DAY, 20, { node: "cp-2" }), storedAt: NEWER.storedAt }],
    want: 20,
  },
])("latest, given a newer snapshot, when $when", ({ newer, want }) => {
  expect(chooseLatest(catalogOf(taken(2 * HOUR, 10), ...newer))).toMatchObject({ snapshot: { revision: want } });
});
