import { plainCopy } from "@etcdward/contracts";
import { expect, test } from "vitest";
import { manifestOf } from "../../../../test/harness/history.ts";
import { planAdoption } from "./adoption.ts";
import { planRetention } from "./retention.ts";

const [T, DAY] = [1_790_000_000, 86_400];
const NOW_MS = (T + 100 * DAY) * 1000;
const REQUEST = { version: 1, series: "snap", by: "test", dryRun: false };
const RULES = {
  cluster: "test",
  series: "snap",
  keep: 2,
  hourly: 0,
  daily: 0,
  weekly: 0,
  monthly: 0,
  formerLineagesMs: 1e12,
  graceMs: 0,
  timezone: "UTC",
};

const copyOf = (name, more = {}) => ({
  ...plainCopy({
    name,
    holder: null,
    location: name,
    size: 8,
    storedAt: new Date(NOW_MS).toISOString(),
    manifest: null,
  }),
  ...more,
});
const fromK3s = (node, seconds, labels = {}, series = "snap") =>
  copyOf(`${series}-${node}-${seconds}`, { provenance: { distribution: "k3s", node, ...labels } });
const ours = (seconds, etcd = {}) => {
  const manifest = manifestOf({ atMs: seconds * 1000, series: "snap", ...etcd });
  return copyOf(manifest.name, { manifest });
};
const plan = (copies, request = {}) => planAdoption(copies, { ...REQUEST, ...request }, "test", NOW_MS);
const adopt = (copies) => plan(copies).map(({ copy, adoption }) => ({ adoption, ...copy }));
const fates = (copies, rules = {}) =>
  planRetention(copies, { ...RULES, ...rules }, NOW_MS).fates.map(({ reason }) => reason);

test.each([
  {
    when: "nodes start within k3s's jitter",
    times: [
      ["a", 0],
      ["b", 4],
      ["c", 61],
    ],
    want: [0, 0, 0],
  },
  {
    when: "slots are hours apart",
    times: [
      ["a", 0],
      ["b", 3],
      ["b", 3600],
      ["a", 3602],
    ],
    want: [0, 0, 1, 1],
  },
  {
    when: "a node comes round again within the window",
    times: [
      ["a", 0],
      ["b", 1],
      ["a", 60],
      ["b", 62],
    ],
    want: [0, 0, 1, 1],
  },
])("restore points, when $when", ({ times, want }) => {
  const ids = plan(times.map(([node, offset]) => fromK3s(node, T + offset))).map(
    ({ adoption }) => adoption.restorePoint,
  );
  expect(ids.map((id) => [...new Set(ids)].indexOf(id))).toEqual(want);
});

test("a second adoption joins the points of the first", () => {
  const [first] = adopt([fromK3s("b", T + 3)]);
  expect(plan([first, fromK3s("a", T)])).toMatchObject([
    { adoption: { restorePoint: first.adoption.restorePoint } },
    { reason: "AlreadyAdopted" },
  ]);
});

test.each([
  { what: "a longer series, by its label", copy: fromK3s("a", T, {}, "snap-weekly"), want: "OtherSeries" },
  { what: "a longer series, by a known node", copy: copyOf(`snap-weekly-known-${T}`), want: "OtherSeries" },
  { what: "a file without labels", copy: copyOf(`snap-ip-10-0-0-1.internal-${T}.zip`), want: undefined },
  { what: "an empty file", copy: { ...fromK3s("a", T), size: 0 }, want: "Empty" },
  {
    what: "a manifest of a later release",
    copy: copyOf(`snap-a-${T}`, { etags: { manifest: "x" } }),
    want: "UnreadableManifest",
  },
  { what: "another cluster's label", copy: fromK3s("a", T, { clusterId: "theirs" }), want: "OtherCluster" },
  {
    what: "another cluster's adoption",
    copy: { ...fromK3s("a", T), adoption: { cluster: "other" } },
    want: "OtherCluster",
  },
])("$what gives $want", ({ copy, want }) => {
  const [fate] = plan([copy, fromK3s("known", T + DAY)], { clusterId: "ours" });
  expect([fate.copy, fate.reason]).toEqual([copy, want]);
});

test("among several clusters the token decides, or nothing is adopted", () => {
  const copies = [
    fromK3s("a", T, { clusterId: "1", tokenHash: "x" }),
    fromK3s("b", T + 1, { clusterId: "2", tokenHash: "y" }),
  ];
  expect(plan(copies, { tokenHash: "y" }).map(({ action }) => action)).toEqual(["leave", "adopt"]);
  expect(() => plan(copies)).toThrow(/2 clusters/);
});

test("the only cluster in the folder is not taken for this one if its token differs", () => {
  const copies = [fromK3s("a", T, { clusterId: "1", tokenHash: "x" })];
  expect(() => plan(copies, { tokenHash: "y" })).toThrow(/another token/);
  expect(plan(copies, { tokenHash: "y", clusterId: "1" })).toMatchObject([{ action: "adopt" }]);
});

test("an unlabelled object of another cluster's node is left", () => {
  const copies = [copyOf(`snap-a-${T}`), fromK3s("a", T + DAY, { clusterId: "theirs" })];
  expect(plan(copies, { clusterId: "ours" })).toMatchObject([{ reason: "OtherCluster" }, { reason: "OtherCluster" }]);
});

test("adopted and new points share one count", () => {
  const theirs = [0, 1].flatMap((day) => ["a", "b"].map((node) => fromK3s(node, T + day * DAY)));
  expect(fates([...theirs, ours(T + 2 * DAY)])).toEqual([...Array(4).fill("NotAdopted"), "WithinCount"]);
  expect(fates([...adopt(theirs), ours(T + 2 * DAY)])).toEqual([
    "BeyondRetention",
    "BeyondRetention",
    "WithinCount",
    "WithinCount",
    "WithinCount",
  ]);
});

test("adopted files never displace the last one known to be whole, nor does a wiped cluster displace them", () => {
  const theirs = adopt([1, 2].map((day) => fromK3s("a", T + day * DAY)));
  expect(fates([ours(T), ...theirs])).toEqual(["NewestOfLineage", "WithinCount", "WithinCount"]);
  const afterWipe = [4, 5, 6].map((day) => ours(T + day * DAY, { revision: day }));
  expect(fates([...theirs, ours(T + 3 * DAY), ...afterWipe]).slice(0, 3)).toEqual([
    "BeyondRetention",
    "FormerLineage",
    "FormerLineage",
  ]);
});

test("an adopted file that is damaged or dated in the future displaces nothing", () => {
  const [old, damaged, future] = adopt([0, 1, 400].map((day) => fromK3s("a", T + day * DAY)));
  expect(fates([old, { ...damaged, proof: { result: "damaged" } }, future], { keep: 1 })).toEqual([
    "WithinCount",
    "WithinUnsoundCount",
    "WithinUnsoundCount",
  ]);
});
