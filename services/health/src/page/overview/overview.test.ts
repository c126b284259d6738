import { buildCatalog } from "@etcdward/policy";
import { describe, expect, test } from "vitest";
import { HOUR, manifestOf } from "../../../../../test/harness/history.ts";
import { chooseRestore, circumstancesOf } from "./choice.ts";
import { describeEvents } from "./events.ts";
import { Inventory } from "./inventory.ts";
import { describeOverview } from "./overview.ts";
import { describeTimeline } from "./restore-points.ts";

const NOW = Date.parse("2026-12-25T12:30:00Z");
const hoursAgo = (hours) => new Date(NOW - hours * HOUR).toISOString();
const READY = { id: "a1", ready: true, reason: "Ready", message: "", dbSize: 10, dbSizeInUse: 5, quota: 100 };
const DOWN = { ready: false, reason: "Unreachable", remedy: "Start it.", dbSize: null };
const SILENT = { ready: null, reason: "Stale", remedy: "Check it.", dbSize: null };
const DAMAGED = { proof: { at: hoursAgo(0), result: "damaged" } };
const PROVEN = { proof: { at: hoursAgo(0), result: "passed" } };
const FRONT = { find: "", from: undefined, held: [] };
const NO_ACCESS = { distribution: "none", destinations: [] };
const problem = (id, reason, severity, hours = 0) => ({
  id,
  reason,
  severity,
  since: hoursAgo(hours),
  message: `${reason}!`,
  remedy: "",
});
const FAILING = [problem("destination/s3", "DestinationFailing", "warning")];
const lost = (hours) => [problem("data-lost", "DataLost", "critical", hours)];
const NO_RECONCILER = { reason: "NoReconciler", message: "none runs", remedy: "Start one." };

/** A copy taken so many hours ago, in the bucket or on the disk of `holder`. The node or destination "silent" cannot be reached. */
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
  destinations = ["s3"],
  relist = (snapshots) => snapshots,
  inventory = {},
  known = {},
  problems = [],
}) {
  const snapshots = relist(
    buildCatalog(copies, ({ holder, destination }) => (holder ?? destination) !== "silent", NOW),
  );
  const built = new Inventory({ cluster: "test", snapshots, copies, destinations }, NOW);
  const verdicts = members.map((member, index) => ({ ...READY, node: `cp-${index + 1}`, ...member }));
  const whole = { quorum: true, faultTolerance: 1, alarms: [], warnings: [], problems, members: verdicts, ...status };
  const choice = chooseRestore(built, circumstancesOf(whole));
  return describeOverview(
    {
      cluster: "test",
      access: NO_ACCESS,
      blind: false,
      staleAfterMs: 15_000,
      problems,
      verdict: { ageMs: HOUR, status: whole },
      backups: { inventory: built, choice, overdue: false, warnings: [], ageMs: 0, ...inventory },
      events: undefined,
      ...known,
    },
    FRONT,
    NOW,
  );
}

const saying = (parts) => parts.map((part) => expect.stringContaining(part));

describe("is etcd well", () => {
  const alarms = [{ alarm: "NOSPACE", node: "cp-1", memberId: "a1", remedy: "Defragment." }];
  test.each([
    ["all are ready", {}, "good Healthy"],
    ["one is down", { members: [{}, {}, DOWN] }, "warning Degraded"],
    ["one is not seen", { members: [{}, {}, SILENT] }, "unknown Partly unknown"],
    ["one is silent, and lost to the others", { members: [{}, { ...SILENT, seenByPeers: false }] }, "warning Degraded"],
    ["none is seen", { members: [SILENT, SILENT], status: { quorum: null } }, "unknown Unknown"],
    ["quorum is lost", { members: [SILENT, DOWN], status: { quorum: false } }, "bad Quorum lost"],
    ["it was wiped", { problems: lost(0) }, "bad Data lost"],
    ["one is at 79%", { members: [{ dbSize: 79 }] }, "good Healthy"],
    ["one is at 80%", { members: [{ dbSize: 80 }] }, "warning Nearly full"],
    ["one is full", { members: [{ dbSize: 101 }], status: { alarms } }, "bad NOSPACE alarm"],
    ["the service is blind", { known: { blind: true } }, "unknown Unknown"],
    ["nothing was ever read", { known: { blind: true, verdict: undefined } }, "unknown Unknown"],
  ])("when %s", (_, situation, headline) => {
    const { etcd, problems } = overview(situation);
    expect([`${etcd.tone} ${etcd.label}`, problems]).toEqual([headline, situation.problems ?? []]);
  });
});

describe("how much would I lose", () => {
  const local = { holder: "cp-1" };
  const NOT_UPLOADED = "in no destination yet";
  test.each([
    ["the newest is stored", { copies: [copy(2), copy(1)] }, "good Stored", 1, []],
    ["it is overdue", { inventory: { overdue: true } }, "bad Overdue", 1, []],
    ["uploads fail", { problems: FAILING }, "warning Destination failing", 1, ["throttled"]],
    [
      "one of two fails",
      { problems: FAILING, destinations: ["s3", "dr"] },
      "warning Destination failing",
      1,
      ["from dr"],
    ],
    ["there is no backup", { copies: [] }, "bad Everything", null, []],
    ["only another cluster has one", { copies: [copy(1, { cluster: "other" })] }, "bad Everything", null, []],
    [
      "the newest lacks quorum",
      { copies: [copy(2), copy(1, { quorum: false })] },
      "good Stored",
      2,
      ["without quorum"],
    ],
    ["an older one lacks quorum", { copies: [copy(2, { quorum: false }), copy(1)] }, "good Stored", 1, []],
    ["the newest is still uploading", { copies: [copy(2), copy(0, local)] }, "good Stored", 2, []],
    [
      "the newest never arrived",
      { copies: [copy(2), copy(1, local)] },
      "warning Newest not uploaded",
      2,
      [NOT_UPLOADED],
    ],
    [
      "only its bucket copy is damaged",
      { copies: [copy(2), copy(1, local), copy(1, { extra: DAMAGED })] },
      "warning Newest not uploaded",
      2,
      [NOT_UPLOADED, "damaged"],
    ],
    ["none ever arrived", { copies: [copy(1, local)] }, "bad No stored backup", null, [NOT_UPLOADED]],
    ["there is no destination", { copies: [copy(1, local)], destinations: [] }, "warning Local only", 1, ["s3.bucket"]],
    [
      "its node is silent",
      { copies: [copy(1, { holder: "silent" })], destinations: [] },
      "unknown Unknown",
      null,
      ["silent"],
    ],
    ["none has a manifest", { copies: [copy(1, { extra: { manifest: null } })] }, "unknown Unknown", null, []],
    [
      "a wipe was acknowledged",
      { copies: [copy(2), copy(1, { revision: 1 })] },
      "good Stored",
      1,
      ["wiped or restored"],
    ],
    [
      "etcd was wiped",
      { copies: [copy(3), copy(1, { revision: 1 })], problems: lost(2) },
      "bad Before the loss",
      3,
      [],
    ],
    ["no reconciler runs", { inventory: { warnings: [NO_RECONCILER] } }, "unknown Unconfirmed", 1, []],
    [
      "an empty inventory is in doubt",
      { copies: [], inventory: { warnings: [NO_RECONCILER] } },
      "unknown Unknown",
      null,
      [],
    ],
    ["the inventory is old", { inventory: { ageMs: 16_000 } }, "unknown Unconfirmed", 1, []],
    ["the service is blind", { known: { blind: true }, problems: FAILING }, "unknown Unconfirmed", 1, []],
  ])("when %s", (_, situation, headline, hours, said) => {
    const { tone, label, since, facts } = overview(situation).loss;
    expect([`${tone} ${label}`, since, facts]).toEqual([headline, hours && hoursAgo(hours), saying(said)]);
  });
});

describe("which backup would I restore", () => {
  const noQuorum = { quorum: false };
  const [old, survivor] = [copy(3), copy(1, { ...noQuorum, holder: "cp-1" })];
  const drilled = (fields) => copy(1, { node: "cp-2", extra: PROVEN, ...fields });
  const wiped = copy(1, { revision: 1 });
  test.each([
    ["a sibling is proven", { copies: [copy(1), drilled(), copy(1, { node: "cp-3" })] }, drilled()],
    ["only an older point is proven", { copies: [copy(2, { extra: PROVEN }), copy(1)] }, copy(1)],
    ["the proven sibling is only on a disk", { copies: [copy(1), drilled({ holder: "cp-2" })] }, copy(1)],
    ["a survivor has saved", { copies: [old, survivor], status: noQuorum }, survivor],
    ["the survivor has been stopped too", { copies: [old, survivor], status: { quorum: null } }, survivor],
    ["quorum has come back", { copies: [old, survivor] }, old],
    ["the survivor was behind", { copies: [old, copy(1, { ...noQuorum, revision: 1 })], status: noQuorum }, old],
    [
      "the survivor is corrupt",
      { copies: [old, copy(1, { ...noQuorum, alarms: ["CORRUPT"] })], status: noQuorum },
      old,
    ],
    ["an empty etcd was backed up", { copies: [old, wiped], problems: lost(2) }, old],
    ["it was backed up before the wipe was noticed", { copies: [old, wiped], problems: lost(0.999) }, old],
    ["there was an earlier wipe too", { copies: [old, wiped], problems: lost(0) }, wiped],
    ["all that is left is from after the wipe", { copies: [wiped], problems: lost(2) }, undefined],
    ["the store cannot be reached", { copies: [copy(1, { extra: { destination: "silent" } })] }, copy(1)],
    ["every copy is damaged", { copies: [copy(1, { extra: DAMAGED })] }, undefined],
  ])("when %s", (_, situation, wanted) => {
    const { restore, timeline } = overview(situation);
    expect(restore?.command.split(" ")[2]).toBe(wanted?.location);
    expect(timeline.points.find(({ best }) => best)?.restore.command).toBe(restore?.command);
  });

  test("a copy elsewhere is offered as well, while the chosen one's destination fails", () => {
    const copies = [copy(2, { holder: "cp-1" }), copy(1), copy(1, { holder: "silent" })];
    expect(overview({ copies }).restore.fallback).toBeNull();
    expect(overview({ copies, problems: FAILING }).restore.fallback.command).toContain(copies[0].location);
  });

  const store = (name, endpoint) => ({ type: "s3", name, endpoint });
  const inDr = [copy(1, { extra: { destination: "dr" } })];
  const FOLDER = "--data-dir etcd-restored-20261225T113000";
  test.each([
    [{}, undefined, FOLDER, "outside AWS"],
    [{ distribution: "kubeadm" }, undefined, "--distribution kubeadm", "each node"],
    [{ distribution: "rke2" }, undefined, "--distribution rke2", "server token"],
    [{ destinations: [store("s3", "http://a")] }, undefined, `${FOLDER} --s3-endpoint http://a`, "SECRET_KEY"],
    [{ destinations: [store("dr", "http://b")] }, inDr, `${FOLDER} --s3-endpoint http://b`, "SECRET_KEY"],
    [{ destinations: [store("s3", "http://a"), store("dr", "http://b")] }, inDr, FOLDER, "--s3-endpoint http://b"],
    [{}, [copy(1, { holder: "cp-2" })], FOLDER, "on the disk of cp-2"],
  ])("the command, with %j", (access, copies, flags, note) => {
    const { command, notes } = overview({ copies, known: { access: { ...NO_ACCESS, ...access } } }).restore;
    expect([command.split(" ").slice(3).join(" "), notes.join()]).toEqual([flags, expect.stringContaining(note)]);
  });
});

describe("with several destinations", () => {
  const inside = (destination, hours, extra = {}) => copy(hours, { extra: { destination, ...extra } });
  const both = (hours) => [copy(hours), inside("dr", hours)];
  const ARCHIVED = { archived: true };
  const warnings = [{ reason: "DestinationUnreachable", message: "cannot read silent", remedy: "Check it." }];
  const oneSilent = { destinations: ["s3", "silent"], inventory: { warnings } };
  const GAP = "missing from";

  test.each([
    { when: "both hold it", copies: both(1), best: [1, "s3"], points: ["Stored: 1 in dr, 1 in s3"] },
    {
      when: "a directory holds it",
      copies: [inside("nas", 1, { location: "file:///mnt/a" })],
      destinations: ["nas"],
      best: [1, "nas"],
      points: ["Stored: 1 in nas"],
    },
    {
      when: "one never got it",
      copies: [...both(2), copy(1)],
      best: [1, "s3"],
      points: ["Partly stored: 1 in s3, missing from dr", "Stored: 1 in dr, 1 in s3"],
      said: [GAP],
    },
    {
      when: "one is still getting it",
      copies: [...both(2), copy(0)],
      best: [0, "s3"],
      points: ["Partly stored: 1 in s3, missing from dr", "Stored: 1 in dr, 1 in s3"],
    },
    {
      when: "one has pruned an older point",
      copies: [copy(2), ...both(1)],
      best: [1, "s3"],
      points: ["Stored: 1 in dr, 1 in s3", "Stored: 1 in s3, missing from dr"],
    },
    {
      when: "one of two copies with the same location is damaged",
      copies: [copy(1, { extra: DAMAGED }), inside("dr", 1)],
      best: [1, "dr"],
      points: ["Partly stored: 1 in dr, 1 in s3, 1 unsound, missing from s3"],
      said: [GAP, "damaged"],
    },
    {
      when: "one copy is archived",
      copies: [copy(1, { extra: ARCHIVED }), inside("dr", 1)],
      best: [1, "dr"],
      points: ["Stored: 1 in dr, 1 in s3, 1 archived"],
    },
    {
      when: "the newest is archived everywhere",
      copies: [...both(2), copy(1, { extra: ARCHIVED }), inside("dr", 1, ARCHIVED)],
      best: [2, "s3"],
      points: ["Archived: 1 in dr, 1 in s3, 2 archived", "Stored: 1 in dr, 1 in s3"],
      said: ["archive tier"],
    },
    {
      when: "all is archived",
      copies: [inside("dr", 1, ARCHIVED)],
      destinations: ["dr"],
      headline: "bad Archived only",
      points: ["Archived: 1 in dr, 1 archived"],
      said: ["archive tier"],
    },
    {
      when: "one cannot be read",
      ...oneSilent,
      copies: [inside("silent", 1), copy(1)],
      best: [1, "s3"],
      points: ["Stored: 1 in s3, 1 in silent, 1 unreachable"],
    },
    {
      when: "the only one that holds it cannot be read",
      ...oneSilent,
      copies: [inside("silent", 1), copy(1, { holder: "cp-1" })],
      headline: "unknown Unknown",
      points: ["Unreachable: 1 in silent, 1 on disk, 1 unreachable, missing from s3"],
    },
  ])("when $when", ({ headline = "good Stored", best, points, said = [], ...situation }) => {
    const shown = overview({ destinations: ["s3", "dr"], ...situation });
    const { tone, label, since, destination } = shown.loss;
    expect([`${tone} ${label}`, since, destination]).toEqual([
      headline,
      best ? hoursAgo(best[0]) : null,
      best?.[1] ?? null,
    ]);
    expect(shown.timeline.points.map(({ state, facts }) => `${state.label}: ${facts.join(", ")}`)).toEqual(points);
    expect(shown.loss.facts).toEqual(saying(said));
  });
});

test("the catalog's order decides which point is the newest, whatever the clocks said", () => {
  const shown = overview({ copies: [copy(2), copy(1)], relist: (snapshots) => snapshots.toReversed() });
  expect(shown.loss.since).toBe(hoursAgo(2));
  expect(shown.timeline.points.map(({ best }) => best)).toEqual([true, false]);
});

test("a pin shows who set it and why", () => {
  const pin = { at: hoursAgo(0), by: "ann@ops", reason: "before 1.33" };
  const shown = overview({ relist: ([snapshot]) => [{ ...snapshot, pinned: true, pin }] });
  expect(shown.timeline.points[0].snapshots[0].facts).toContain("pinned by ann@ops: before 1.33");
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
  expect([others, point.proven, point.facts]).toEqual([[], true, ["1 in s3", "2 on disk", "1 unreachable"]]);
  expect(
    point.snapshots.flatMap((each) => each.copies).map(({ place, state, provenAt }) => [place, state.label, provenAt]),
  ).toEqual([
    ["in s3", "Available", proof.at],
    ["on the disk of cp-1", "Available", null],
    ["on the disk of silent", "Unreachable", null],
  ]);
});

test("each of 100,000 points can be reached, in small answers that keep pins and the newest proof in view", () => {
  const [listed] = buildCatalog([copy(0)], () => true, NOW);
  const snapshots = Array.from({ length: 100_000 }, (_, rank) => ({
    ...listed,
    name: `s-${rank}`,
    restorePoint: String(rank),
    createdAt: hoursAgo(rank),
    sound: rank >= 100,
    pinned: rank % 1000 === 999,
    provenAt: rank === 500 || rank === 600 ? hoursAgo(0) : null,
  })).reverse();
  const inventory = new Inventory({ cluster: "test", snapshots, copies: [], destinations: ["s3"] }, NOW);
  const choice = chooseRestore(inventory, { hasQuorum: true });
  const at = (position) => describeTimeline(inventory, choice, { ...FRONT, ...position }, NO_ACCESS);
  const ranks = ({ points }) => points.map(({ id }) => Number(id.split(" ").at(-1)));
  const follow = ({ from, at: time }) => ({ id: from, atMs: Date.parse(time) });

  const front = at({ held: ["point scheduled 40", "gone"] });
  expect([ranks(front).slice(11, 16), front.pinsLeftOut]).toEqual([[11, 40, 100, 500, 999], 76]);
  expect(JSON.stringify(front).length).toBeLessThan(50_000);
  const second = at({ from: follow(front.older) });
  expect([second.first, ranks(second).at(-1), second.newer]).toEqual([13, 23, {}]);
  expect(ranks(at({ find: hoursAgo(99_999).slice(0, 16).replace("T", " ") }))).toEqual([99_999]);
  expect(ranks(at({ find: "pinned", from: follow(at({ find: "pinned" }).older) }))[0]).toBe(12_999);
  const end = at({ from: { id: "deleted", atMs: NOW - 99_995 * HOUR } });
  expect([ranks(end)[0], end.last, end.older]).toEqual([99_995, 100_000, null]);
});

const eventOf = (type, data, sequence = 1) => ({
  sequence,
  event: { type: `io.etcdward.${type}`, time: hoursAgo(0), data: { node: null, ...data } },
});

test.each([
  [
    "snapshot.deleted",
    { snapshot: "a", location: "s3://b/a", reason: "BeyondRetention" },
    "good Snapshot deleted",
    "a, from s3, as retention no longer keeps it",
  ],
  [
    "upload.abandoned",
    { snapshot: "a", message: "x".repeat(60_000) },
    "bad Upload given up",
    `${"a, to s3: ".padEnd(600, "x")}…`,
  ],
  [
    "snapshot.uploaded",
    { snapshot: "a", location: "file:///a", destination: "nas" },
    "good Snapshot uploaded",
    "a, to nas",
  ],
  ["snapshot.pinned", { snapshot: "a", by: "ann", reason: "audit" }, "good Snapshot pinned", "a, by ann: audit"],
  ["snapshot.unpinned", { snapshot: "a", by: "ann" }, "good Snapshot unpinned", "a, by ann"],
  ["schedule.missed", { message: "2 slots passed" }, "warning Scheduled snapshot missed", "2 slots passed"],
  ["problem.opened", lost(0)[0], "bad Problem opened", "DataLost!"],
  ["problem.closed", lost(0)[0], "good Problem closed", "DataLost (data-lost) is over"],
  ["health.changed", { ready: null, reason: "Stale", message: "silent" }, "unknown Member is not seen", "silent"],
  ["health.changed", { healthy: false, writable: false, reason: "NoQuorum" }, "bad Cluster has no quorum", ""],
  ["from.a.later.release", { other: "field", message: {} }, "unknown from.a.later.release", ""],
])("the line of a %s event", (type, data, heading, message) => {
  const [row] = describeEvents([eventOf(type, data)]);
  expect([`${row.state.tone} ${row.state.label}`, row.message]).toEqual([heading, message]);
});

test("one deletion is one row, however many copies it took", () => {
  const asked = { snapshot: "a", reason: "Requested", by: "ann" };
  const rows = describeEvents([
    eventOf("snapshot.deleted", { ...asked, location: "file:///a", node: "cp-1" }, 3),
    eventOf("snapshot.deleted", { ...asked, snapshot: "b", destination: "s3" }, 2),
    eventOf("snapshot.deleted", { ...asked, destination: "s3" }, 1),
  ]);
  expect(rows.map(({ message }) => message)).toEqual([
    "a, from s3 and the disk of cp-1, as asked by ann",
    "b, from s3, as asked by ann",
  ]);
});
