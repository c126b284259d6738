import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DAY, HOUR, manifestOf } from "../../../../test/harness/history.ts";
import { buildCatalog, chooseLatest, flawOf, judgeFreshness, planRetention } from "../index.ts";

const NOW = Date.parse("2026-12-25T12:30:00Z");
const RULES = {
  cluster: "test",
  series: "scheduled",
  keep: 2,
  hourly: 0,
  daily: 0,
  weekly: 0,
  monthly: 0,
  formerLineagesMs: 30 * DAY,
  graceMs: 60_000,
  timezone: "UTC",
};

function copy({ ago, storedAgo = Math.max(ago, HOUR) - 1000, extra = {}, ...fields }, nowMs = NOW) {
  const manifest = manifestOf({ atMs: nowMs - ago, ...fields });
  const { name, size } = manifest;
  const storedAt = new Date(nowMs - storedAgo).toISOString();
  return {
    name,
    holder: null,
    location: `s3://b/${name}`,
    size,
    storedAt,
    manifest,
    pinned: false,
    tombstoned: false,
    lineageEndedAt: null,
    ...extra,
  };
}
const days = (...list) =>
  list.map((each) => (typeof each === "number" ? { ago: each * DAY } : { ...each, ago: each.ago * DAY }));
const reasons = (snapshots, rules = {}) =>
  planRetention(
    snapshots.map((each) => copy(each)),
    { ...RULES, ...rules },
    NOW,
  ).fates.map(({ reason }) => reason);

const [GONE, COUNT] = ["BeyondRetention", "WithinCount"];
test.each([
  { when: "there are more points than keep", history: days(3, 2, 1), want: [GONE, COUNT, COUNT] },
  { when: "keep is all", history: days(3, 2, 1), rules: { keep: "all" }, want: ["KeepAll", "KeepAll", "KeepAll"] },
  {
    when: "only old ones are proven",
    history: days(...[4, 3].map((ago) => ({ ago, extra: { proof: { result: "passed" } } })), 2, 1),
    want: [GONE, "NewestProven", COUNT, COUNT],
  },
  {
    when: "a drill found the newest damaged",
    history: days(3, 2, { ago: 1, extra: { proof: { result: "damaged" } } }),
    want: [COUNT, COUNT, "WithinUnsoundCount"],
  },
  {
    when: "the newest are archived",
    history: days(4, 3, ...[2, 1].map((ago) => ({ ago, extra: { archived: true } }))),
    want: [GONE, "NewestReadable", COUNT, COUNT],
  },
  {
    when: "an old one is archived",
    history: days({ ago: 3, extra: { archived: true } }, 2, 1),
    want: [GONE, COUNT, COUNT],
  },
  { when: "one is pinned", history: days({ ago: 3, extra: { pinned: true } }, 2, 1), want: ["Pinned", COUNT, COUNT] },
  {
    when: "an old one was only just stored",
    history: days({ ago: 3, storedAgo: 59_000 }, 2, 1),
    want: ["WithinGrace", COUNT, COUNT],
  },
  {
    when: "a series only starts like ours",
    history: days(3, 2, { ago: 1, series: "scheduled-weekly" }),
    want: [COUNT, COUNT, "OtherSeries"],
  },
  {
    when: "another cluster's is newer",
    history: days(3, 2, { ago: 1, cluster: "other" }),
    want: [COUNT, COUNT, "OtherCluster"],
  },
  {
    when: "one has no manifest",
    history: days({ ago: 3, extra: { manifest: null } }, 2, 1),
    want: ["NoManifest", COUNT, COUNT],
  },
  {
    when: "the newest is being deleted",
    history: days(3, 2, { ago: 1, extra: { tombstoned: true } }),
    want: [COUNT, COUNT, COUNT],
  },
  {
    when: "the newest are unsound",
    history: days(5, 4, { ago: 3, quorum: false }, { ago: 2, alarms: ["CORRUPT"] }, { ago: 1, extra: { size: 1 } }),
    want: [COUNT, COUNT, "BeyondUnsoundCount", "WithinUnsoundCount", "WithinUnsoundCount"],
  },
  {
    when: "a clock is a year ahead",
    history: days(3, 2, { ago: 1, quorum: false }, -363, -364, -365),
    want: [COUNT, COUNT, "WithinUnsoundCount", "BeyondUnsoundCount", "WithinUnsoundCount", "WithinUnsoundCount"],
  },
  {
    when: "the clock has been set back",
    history: days(...[-1, -2, -3].map((ago) => ({ ago, storedAgo: ago * DAY }))),
    want: Array(3).fill("ClockSetBack"),
  },
  {
    when: "a wrong date has since arrived",
    history: days(3, 2, { ago: 1, storedAgo: 300 * DAY }),
    want: [COUNT, COUNT, "WithinUnsoundCount"],
  },
  {
    when: "etcd was wiped",
    history: days(6, 5, 4, { ago: 3, revision: 1 }, { ago: 2, revision: 2 }, { ago: 1, revision: 3 }),
    want: [GONE, "FormerLineage", "FormerLineage", GONE, COUNT, COUNT],
  },
  {
    when: "etcd got another id long ago",
    history: days(41, 40, { ago: 39, clusterId: "c2" }, { ago: 1, clusterId: "c2" }),
    want: ["LineageExpired", "NewestOfLineage", COUNT, COUNT],
  },
  {
    when: "tiers reach further than keep",
    history: days(60, 26, 25.1, 12, 5.1, 5, 2, 1.1, 1, 0.1),
    rules: { keep: 1, daily: 3, weekly: 3, monthly: 3 },
    want: ["Monthly", GONE, "Monthly", "Weekly", GONE, "Weekly", "Daily", GONE, "Daily", COUNT],
  },
  {
    when: "days end in another time zone",
    history: days(0.7, 0.6, 0.1),
    rules: { keep: 0, daily: 2, timezone: "Europe/Moscow" },
    want: ["Daily", GONE, "Daily"],
  },
])("retention, when $when", ({ history, rules, want }) => expect(reasons(history, rules)).toEqual(want));

describe("latest and freshness", () => {
  const catalog = (history) =>
    buildCatalog(
      history.map((each) => copy(each)),
      ({ holder }) => holder !== "gone",
      NOW,
    );
  const local = (holder) => ({ extra: { holder, location: "file:///x" } });
  test.each([
    { when: "the newest is only on a node that has gone", history: days(2, { ago: 1, ...local("gone") }), want: 0 },
    { when: "the newest is dated in the future", history: days(2, 1, -365), want: 1 },
    { when: "the newest was taken without quorum", history: days(2, { ago: 1, quorum: false }), want: 0 },
    { when: "two clusters qualify", history: days(2, { ago: 1, cluster: "other" }), want: "SeveralClusters" },
    { when: "a former lineage got further", history: days(2, { ago: 1, revision: 5 }), want: "FormerLineage" },
  ])("latest, when $when", ({ history, want }) => {
    const snapshots = catalog(history);
    expect(chooseLatest(snapshots)).toMatchObject(
      typeof want === "number" ? { snapshot: snapshots[want] } : { kind: "ambiguous", reason: want },
    );
  });

  test.each([
    { when: "the last slot is in the bucket", history: days(0.4), destination: "s3://b/", overdue: false },
    {
      when: "it is only on a disk",
      history: days({ ago: 0.4, ...local("cp-1") }),
      destination: "s3://b/",
      overdue: true,
    },
    {
      when: "it is on a disk, and there is no bucket",
      history: days({ ago: 0.4, ...local("cp-1") }),
      destination: null,
      overdue: false,
    },
    {
      when: "the bucket's copy is damaged, and a disk's is sound",
      history: days({ ago: 0.4, extra: { size: 1 } }, { ago: 0.4, ...local("cp-1") }),
      destination: "s3://b/",
      overdue: true,
    },
    {
      when: "it is on a node that has gone",
      history: days({ ago: 0.4, ...local("gone") }),
      destination: null,
      overdue: true,
    },
  ])("overdue is $overdue when $when", ({ history, destination, overdue }) => {
    const plan = { schedule: "0 0 * * *", timezone: "UTC", overdueAfterMs: HOUR, sinceMs: 0, destination };
    expect(judgeFreshness(catalog(history), "test", [plan], NOW).overdue).toBe(overdue);
  });
});

/** What happens at one six-hourly slot. Each node's clock has its own offset, for the whole history. */
const slot = fc.record({
  nodes: fc.subarray([0, 1, 2]),
  writes: fc.integer({ min: 0, max: 50 }),
  event: fc.constantFrom("none", "none", "none", "none", "none", "wipe", "noQuorum", "pin", "stranger"),
});
const histories = fc.record({
  slots: fc.array(slot, { minLength: 1, maxLength: 40, size: "max" }),
  skews: fc.tuple(
    fc.integer({ min: -60_000, max: 60_000 }),
    fc.integer({ min: -60_000, max: 60_000 }),
    fc.constantFrom(0, 20_000, 365 * DAY),
  ),
  rules: fc.record({ keep: fc.integer({ min: 1, max: 4 }), daily: fc.nat(3) }),
});

/** Runs the history with a prune after every slot. `era` on each copy is the truth about its lineage. */
function simulate({ slots, skews, rules }, check) {
  let [bucket, revision, era, highest] = [[], 100, 0, 0];
  const all = [];
  for (const [index, { nodes, writes, event }] of slots.entries()) {
    const nowMs = NOW + index * 6 * HOUR;
    // A wipe shows only in a sound snapshot below the last one, so the first after it is made to be that.
    const wiped = event === "wipe" && highest > 1 && nodes.includes(0);
    [revision, era] = wiped ? [1, era + 1] : [revision + writes, era];
    for (const node of nodes) {
      const fields = {
        node: `cp-${node}`,
        point: `slot-${index}`,
        revision,
        quorum: event !== "noQuorum",
        cluster: event === "stranger" ? "other" : "test",
      };
      const made = {
        ...copy({ ago: -skews[node], storedAgo: 0, ...fields }, nowMs),
        pinned: event === "pin",
        era,
        index,
      };
      if (made.manifest.cluster === "test" && !flawOf(made, nowMs)) highest = revision;
      bucket.push(made);
      all.push(made);
    }
    const { fates, marks } = planRetention(bucket, { ...RULES, ...rules }, nowMs + HOUR);
    for (const mark of marks) mark.copy.lineageEndedAt = new Date(mark.endedAtMs).toISOString();
    bucket = fates.filter(({ action }) => action === "keep").map((fate) => fate.copy);
    check({ bucket, all, rules, nowMs: nowMs + HOUR });
  }
}

test("Kept: over random histories, every lineage keeps its newest sound points whole, and nothing protected goes", () => {
  const property = fc.property(histories, (history) =>
    simulate(history, ({ bucket, all, rules, nowMs }) => {
      const sound = all.filter((each) => each.manifest.cluster === "test" && !flawOf(each, nowMs));
      const wanted = all.filter(({ pinned, manifest }) => pinned || manifest.cluster !== "test");
      for (const copies of Map.groupBy(sound, ({ era }) => era).values()) {
        const points = [...new Set(copies.map(({ index }) => index))].slice(-rules.keep);
        wanted.push(...copies.filter(({ index }) => points.includes(index)));
      }
      expect(wanted.filter((each) => !bucket.includes(each))).toEqual([]);
    }),
  );
  return fc.assert(property, { seed: 4, numRuns: 200 });
});

test("over random histories, what stays is bounded, and a second prune in any order deletes nothing more", () => {
  const property = fc.property(histories, (history) =>
    simulate(history, ({ bucket, all, rules, nowMs }) => {
      const points = new Set(
        bucket.filter(({ pinned, manifest }) => !pinned && manifest.cluster === "test").map(({ index }) => index),
      );
      const eras = (all.at(-1)?.era ?? 0) + 1;
      expect(points.size).toBeLessThanOrEqual(eras * (rules.keep + rules.daily) + 2 * rules.keep);
      const again = planRetention(bucket.toReversed(), { ...RULES, ...rules }, nowMs);
      expect(again.fates.filter(({ action }) => action === "delete")).toEqual([]);
    }),
  );
  return fc.assert(property, { seed: 5, numRuns: 200 });
});
