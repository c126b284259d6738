import { describe, expect, test } from "vitest";
import { HOUR, manifestOf } from "../../../../test/harness/history.ts";
import { buildCatalog, describeEvent, describeOverview, surveyBackups } from "../index.ts";

const NOW = Date.parse("2026-12-25T12:30:00Z");
const hoursAgo = (hours) => new Date(NOW - hours * HOUR).toISOString();
const READY = { id: "a1", ready: true, reason: "Ready", message: "", dbSize: 10, dbSizeInUse: 5, quota: 100 };
const DOWN = { ready: false, reason: "Unreachable", remedy: "Start it.", dbSize: null };
const SILENT = { ready: null, reason: "Stale", remedy: "Check it.", dbSize: null };
const DAMAGED = { proof: { at: hoursAgo(0), result: "damaged" } };
const NO_RECONCILER = { reason: "NoReconciler", message: "none runs", remedy: "Start one." };

/** A copy taken so many hours ago, in the bucket or on the disk of `holder`. The node "silent" cannot be reached. */
function copy(hours, { holder = null, extra = {}, ...fields } = {}) {
  const manifest = manifestOf({ atMs: NOW - hours * HOUR, ...fields });
  const { name, size } = manifest;
  const location = holder ? `file:///${name}` : `s3://b/${name}`;
  return {
    name,
    holder,
    location,
    size,
    storedAt: hoursAgo(0),
    manifest,
    pinned: false,
    lineageEndedAt: null,
    ...extra,
  };
}

function overview({
  members = [{}, {}, {}],
  status = {},
  copies = [copy(1)],
  hasBucket = true,
  inventory = {},
  known = {},
}) {
  const snapshots = buildCatalog(copies, ({ holder }) => holder !== "silent", NOW);
  const backups = surveyBackups({ cluster: "test", snapshots, copies, hasBucket }, NOW);
  const verdicts = members.map((member, index) => ({ ...READY, node: `cp-${index + 1}`, ...member }));
  return describeOverview(
    {
      cluster: "test",
      blind: false,
      staleAfterMs: 15_000,
      verdict: {
        ageMs: HOUR,
        status: { quorum: true, faultTolerance: 1, alarms: [], warnings: [], members: verdicts, ...status },
      },
      inventory: { backups, overdue: false, warnings: [], ageMs: 0, ...inventory },
      events: undefined,
      ...known,
    },
    NOW,
  );
}

function problemsOf({ problems }) {
  expect(problems.filter(({ remedy }) => !remedy)).toEqual([]);
  return problems.map(({ label }) => label);
}

describe("is etcd well", () => {
  const alarms = [{ alarm: "NOSPACE", node: "cp-1", memberId: "a1", remedy: "Defragment." }];
  test.each([
    ["all are ready", {}, "good Healthy", []],
    ["one is down", { members: [{}, {}, DOWN] }, "warning Degraded", ["cp-3: Unreachable"]],
    ["one is not seen", { members: [{}, {}, SILENT] }, "unknown Partly unknown", ["cp-3: Stale"]],
    ["none is seen", { members: [SILENT, SILENT], status: { quorum: null } }, "unknown Unknown", ["cp-1, cp-2: Stale"]],
    [
      "quorum is lost",
      { members: [SILENT, DOWN], status: { quorum: false } },
      "bad Quorum lost",
      ["Quorum lost", "cp-2: Unreachable", "cp-1: Stale"],
    ],
    ["one is at 79%", { members: [{ dbSize: 79 }] }, "good Healthy", []],
    ["one is at 80%", { members: [{ dbSize: 80 }] }, "warning Nearly full", ["cp-1: nearly full"]],
    ["one is full", { members: [{ dbSize: 101 }], status: { alarms } }, "bad NOSPACE alarm", ["cp-1: NOSPACE"]],
    ["the service is blind", { known: { blind: true } }, "unknown Unknown", []],
    ["nothing was ever read", { known: { blind: true, verdict: undefined } }, "unknown Unknown", []],
  ])("when %s", (_, situation, headline, problems) => {
    const shown = overview(situation);
    expect([`${shown.etcd.tone} ${shown.etcd.label}`, problemsOf(shown)]).toEqual([headline, problems]);
  });
});

describe("how much would I lose", () => {
  const local = { holder: "cp-1" };
  const NONE = "No backup to rely on";
  test.each([
    ["the newest is stored", { copies: [copy(2), copy(1)] }, "good Stored", 1, []],
    ["it is overdue", { inventory: { overdue: true } }, "bad Overdue", 1, ["Backup overdue"]],
    ["there is no backup", { copies: [] }, "bad Everything", null, [NONE]],
    ["only another cluster has one", { copies: [copy(1, { cluster: "other" })] }, "bad Everything", null, [NONE]],
    [
      "the newest lacks quorum",
      { copies: [copy(2), copy(1, { quorum: false })] },
      "good Stored",
      2,
      ["Unsound copies"],
    ],
    ["an older one lacks quorum", { copies: [copy(2, { quorum: false }), copy(1)] }, "good Stored", 1, []],
    ["the newest is still uploading", { copies: [copy(2), copy(0, local)] }, "good Stored", 2, []],
    ["the newest never arrived", { copies: [copy(2), copy(1, local)] }, "good Stored", 2, ["Not uploaded"]],
    [
      "only its bucket copy is damaged",
      { copies: [copy(2), copy(1, local), copy(1, { extra: DAMAGED })] },
      "good Stored",
      2,
      ["Not uploaded", "Unsound copies"],
    ],
    ["none ever arrived", { copies: [copy(1, local)] }, "bad No stored backup", null, [NONE, "Not uploaded"]],
    ["there is no bucket", { copies: [copy(1, local)], hasBucket: false }, "warning Local only", 1, ["No bucket"]],
    [
      "its node is silent",
      { copies: [copy(1, { holder: "silent" })], hasBucket: false },
      "unknown Unknown",
      null,
      [NONE, "Unreachable copies"],
    ],
    ["none has a manifest", { copies: [copy(1, { extra: { manifest: null } })] }, "unknown Unknown", null, [NONE]],
    [
      "etcd was wiped",
      { copies: [copy(2), copy(1, { revision: 1 })] },
      "good Stored",
      1,
      ["etcd was wiped or restored"],
    ],
    ["no reconciler runs", { inventory: { warnings: [NO_RECONCILER] } }, "unknown Unconfirmed", 1, ["NoReconciler"]],
    [
      "an empty inventory is in doubt",
      { copies: [], inventory: { warnings: [NO_RECONCILER] } },
      "unknown Unknown",
      null,
      ["NoReconciler"],
    ],
    ["the inventory is old", { inventory: { ageMs: 16_000 } }, "unknown Unconfirmed", 1, []],
    ["the service is blind", { known: { blind: true } }, "unknown Unconfirmed", 1, []],
  ])("when %s", (_, situation, headline, hours, problems) => {
    const shown = overview(situation);
    const { tone, label, since } = shown.loss;
    expect([`${tone} ${label}`, since, problemsOf(shown)]).toEqual([headline, hours && hoursAgo(hours), problems]);
  });
});

test("a blind service dates what it last knew", () => {
  expect(overview({ known: { blind: true } })).toMatchObject({
    etcd: { detail: "Last known: Healthy." },
    oldSince: { members: hoursAgo(1), timeline: hoursAgo(0), events: null },
  });
});

test("all nodes' snapshots of one moment are one restore point, and each copy has its own state and proof", () => {
  const proof = { at: hoursAgo(0), result: "passed" };
  const copies = [
    copy(1, { extra: { proof } }),
    copy(1, { holder: "cp-1" }),
    copy(1, { node: "cp-2", holder: "silent" }),
  ];
  const [point, ...others] = overview({ copies }).timeline.points;
  expect([others, point.proven, point.facts]).toEqual([[], true, ["1 in the bucket", "2 on disk", "1 unreachable"]]);
  expect(
    point.snapshots.flatMap((each) => each.copies).map(({ place, state, provenAt }) => [place, state.label, provenAt]),
  ).toEqual([
    ["in the bucket", "Available", proof.at],
    ["on the disk of cp-1", "Available", null],
    ["on the disk of silent", "Unreachable", null],
  ]);
});

test("a large inventory gives a small answer, which keeps the one point to rely on", () => {
  const copies = Array.from({ length: 5000 }, (_, hours) => copy(hours, { quorum: hours >= 100 }));
  const shown = overview({ copies });
  expect([shown.timeline.points.length, shown.timeline.pointsLeftOut]).toEqual([13, 4987]);
  expect(shown.timeline.points.at(-1)).toMatchObject({ best: true, createdAt: hoursAgo(100) });
  expect(JSON.stringify(shown).length).toBeLessThan(20_000);
});

test.each([
  ["snapshot.deleted", { snapshot: "a", neverUploaded: true }, "warning", "a"],
  ["upload.abandoned", { message: "x".repeat(60_000) }, "bad", `${"x".repeat(600)}…`],
  ["health.changed", { ready: null, reason: "Stale" }, "unknown", "Stale"],
  ["health.changed", { healthy: false, writable: false, reason: "NoQuorum" }, "bad", "NoQuorum"],
  ["from.a.later.release", { other: "field", message: {} }, "unknown", ""],
])("the line of a %s event", (type, data, tone, message) => {
  const event = { type: `io.etcdward.${type}`, time: hoursAgo(0), data: { node: null, ...data } };
  expect(describeEvent(1, event)).toMatchObject({ state: { tone, label: type }, message });
});
