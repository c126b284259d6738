import { iso } from "@etcdward/contracts";
import { describe, expect, test } from "vitest";
import { judgeStatus, NO_PROBLEMS } from "./status.ts";

const NOW = Date.parse("2026-03-01T05:00:00Z");
const [MINUTE, HOUR, DAY, MB] = [60_000, 3_600_000, 86_400_000, 1024 ** 2];
const OUTAGE = { reason: "StoreUnreachable", message: "connection refused", remedy: "Check the store." };

function report(n, size, { status = {}, observation = {}, facts = {}, ...own } = {}) {
  const members = Array.from({ length: size }, (_, i) => ({
    id: `${i + 1}`,
    name: `cp-${i + 1}`,
    learner: false,
    clientUrls: [],
  }));
  const usual = { version: "3.5.16", leader: n === 1, revision: 9, dbSize: MB, dbSizeInUse: MB, quota: 100 * MB };
  return {
    node: `cp-${n}`,
    defragmenting: false,
    ageMs: 0,
    stopped: false,
    facts,
    observation: {
      contact: "answered",
      identity: { version: 1, endpoint: "", clusterId: "c", memberId: `${n}`, learner: false, raftIndex: 9, members },
      reachedBefore: true,
      live: true,
      confirmed: true,
      status: { ...usual, alarms: [], ...status },
      ageMs: 0,
      troubleForMs: null,
      ...observation,
    },
    ...own,
  };
}

const down = (troubleForMs) => ({ observation: { contact: "refused", confirmed: false, status: null, troubleForMs } });
const alone = (troubleForMs) => ({ observation: { confirmed: false, troubleForMs } });
const waiting = (count) => ({ facts: { uploads: { s3: { waiting: count, failure: { ...OUTAGE, forMs: MINUTE } } } } });
const all = (each) => [each, each, each];
const drills = (own) => ({
  facts: { drills: { schedule: "@daily", timezone: "UTC", overdueAfterMs: HOUR, sinceMs: NOW - HOUR, ...own } },
});
const loss = (from, to) => ({
  facts: {
    loss: {
      from: { clusterId: "c", revision: from },
      to: { clusterId: "c", revision: to },
      lastSeenAgoMs: 20_000,
      noticedAgoMs: 10_000,
    },
  },
});
const whole = (fromAgoMs) => ({ facts: { whole: { fromAgoMs, toAgoMs: 0 } } });

function judge({ nodes = [], size = 3, backups = {}, services = {}, ...rest } = {}, memory = NO_PROBLEMS) {
  const reports = Array.from({ length: size }, (_, i) => report(i + 1, size, nodes[i]));
  const stored = { lastStoredAt: iso(NOW - 13 * HOUR), firstStoredAt: iso(NOW - 9 * DAY), lastProvenAt: null };
  const situation = {
    evidence: { reports, selected: [], lastIds: new Map(), staleAfterMs: 15_000, nowMs: NOW },
    backups: { ...stored, overdue: false, damaged: [], ...backups },
    destinations: [{ name: "s3", location: "s3://backups/" }],
    services: services && { sinceMs: 0, joinGraceMs: 0, expectedSinceMs: new Map(), refusals: [], ...services },
    ...rest,
  };
  return judgeStatus(situation, memory, []);
}

const listOf = ({ status }) => status.problems.map(({ severity, reason, id }) => `${severity} ${reason} ${id}`);

describe("no problem", () => {
  test.each([
    { when: "all is well" },
    { when: "there is one member", size: 1 },
    { when: "a member defragments", nodes: [{ defragmenting: true, ...alone(MINUTE) }] },
    { when: "a member restarts", nodes: [down(5000)] },
    { when: "the only member restarts", size: 1, nodes: [down(5000)] },
    { when: "a leader is being elected", nodes: [down(2000), alone(2000), alone(2000)] },
    { when: "an agent is being replaced", nodes: [{ stopped: true, ageMs: 40_000 }] },
    { when: "the reconciler restarts", services: { noReconcilerSinceMs: NOW - 9000 } },
    { when: "one member was wiped while the others kept their history", nodes: [loss(9, 1), whole(HOUR)] },
    { when: "a loss was acknowledged on another node", nodes: [loss(9, 1), { facts: { acknowledgedAgoMs: 5000 } }] },
    {
      when: "one agent could not drill, and another has not had its go",
      nodes: [drills({ slotMs: NOW - 1000, failure: OUTAGE }), drills({})],
    },
  ])("when $when", (given) => expect(listOf(judge(given))).toEqual([]));
});

test.each([
  { nodes: [down(MINUTE)], want: "critical MemberDown node/cp-1", says: "can bear no more failures" },
  { size: 5, nodes: [down(MINUTE)], want: "critical MemberDown node/cp-1", says: "can bear 1 more failure" },
  { nodes: [down(MINUTE), down(MINUTE), alone(MINUTE)], want: "critical NoQuorum quorum", says: "--direct` on cp-3" },
  { size: 1, nodes: [down(MINUTE)], want: "critical MemberDown node/cp-1", says: "restore the newest snapshot" },
  { nodes: [alone(MINUTE)], want: "critical MemberCutOff node/cp-1", says: "cannot reach the others" },
  {
    nodes: [{ ageMs: MINUTE }, { facts: { activePeers: ["3"] } }],
    want: "critical MemberDown node/cp-1",
    says: "the other members cannot reach",
  },
  {
    nodes: [{ ageMs: MINUTE }, { facts: { activePeers: ["1", "3"] } }],
    want: "critical AgentDown node/cp-1",
    says: "still reach it",
  },
  { nodes: all({ ageMs: MINUTE }), want: "critical AgentDown agents", says: "No agent reports" },
  { nodes: [{ facts: { duplicate: true } }], want: "critical DuplicateNode node/cp-1", says: "two agents" },
  { size: 2, want: "warning NoFaultTolerance fault-tolerance", says: "third member" },
  {
    nodes: all({ status: { dbSize: 85 * MB } }),
    want: "warning QuotaNearlyFull space",
    says: "84.0 MiB of it is free",
  },
  {
    nodes: [{ status: { dbSize: 99 * MB, dbSizeInUse: 98 * MB, liveBytes: MB } }],
    want: "critical QuotaNearlyFull space",
    says: "97.0 MiB of it is history",
  },
  {
    nodes: all({
      status: {
        dbSize: 101 * MB,
        dbSizeInUse: 101 * MB,
        liveBytes: 99 * MB,
        alarms: [{ alarm: "NOSPACE", memberId: "1" }],
      },
    }),
    want: "critical NoSpace space",
    says: "live data",
  },
  {
    nodes: all({ status: { alarms: [{ alarm: "CORRUPT", memberId: "2" }] } }),
    want: "critical Corrupt alarm/CORRUPT-2",
    says: "for cp-2",
  },
  { nodes: all(loss(9, 1)), want: "critical DataLost data-lost", says: "fell from 9 to 1" },
  { nodes: [loss(9, 1), whole(15_000)], want: "critical DataLost data-lost", says: "acknowledge data-lost" },
  { nodes: all(loss(9, 1e9)), want: "warning DataLost data-lost", says: "was restored" },
  {
    nodes: all(waiting(3)),
    want: "warning DestinationFailing destination/s3",
    says: "unreachable since 04:59 UTC: connection refused. 9 snapshots are waiting",
  },
  {
    nodes: all(waiting(1)),
    backups: { overdue: true },
    want: "critical DestinationFailing destination/s3",
    says: "The backup is overdue",
  },
  {
    nodes: [{ facts: { saveFailure: OUTAGE } }],
    backups: { overdue: true },
    want: "critical BackupOverdue backup",
    says: "last attempt on cp-1 failed",
  },
  {
    backups: { damaged: [{ snapshot: "a b", place: "s3", location: "", node: "cp-2", whole: "local" }] },
    want: "warning DamagedCopy damage/s3",
    says: "On cp-2, whose disk has a whole copy, run `etcdward copy --to s3 'a b'`",
  },
  { nodes: all(drills({ slotMs: NOW - 1000, failure: OUTAGE })), want: "warning DrillFailed drill", says: "--drill" },
  {
    nodes: [drills({})],
    backups: { lastProvenAt: iso(NOW - 2 * DAY) },
    want: "warning DrillOverdue drill",
    says: "2026-02-27 05:00 UTC",
  },
  {
    nodes: [{ facts: { disk: { folder: "/var", freeBytes: 120 * MB, reserveBytes: 100 * MB } } }],
    want: "warning DiskNearlyFull disk/cp-1",
    says: "Free at least 31.5 MiB",
  },
  { nodes: [{ facts: { clockAheadMs: -3 * DAY } }], want: "warning ClockSkew clock", says: "cp-1 is 3d behind" },
  {
    nodes: all({ observation: { certificates: [{ what: "etcd's certificate", expiresAt: iso(NOW + DAY) }] } }),
    want: "warning CertificateExpiring certificates",
    says: "expires on 2026-03-02",
  },
  {
    nodes: all({
      observation: {
        ...down(MINUTE).observation,
        contact: "denied",
        certificates: [{ what: "it", expiresAt: iso(NOW - MINUTE) }],
      },
    }),
    want: "critical CertificateExpired certificates",
    says: "expired on 2026-03-01",
  },
  {
    nodes: [{ facts: { duplicate: true } }, { stopped: true, ageMs: HOUR }, { facts: { activePeers: ["1", "2"] } }],
    want: "critical DuplicateNode node/cp-1",
    says: "its own `node`",
  },
  {
    services: { noReconcilerSinceMs: NOW - MINUTE },
    want: "warning NoReconciler reconciler",
    says: "serve reconciler",
  },
  { services: null, busFailure: OUTAGE, want: "warning BusDown bus", says: "Scheduled backups go on" },
  { nodes: all({ facts: { refusal: { ...OUTAGE, forMs: 0 } } }), want: "warning BusRefusing bus", says: "cp-3" },
])("exactly one problem: $want, which says $says", ({ want, says, ...given }) => {
  const judged = judge(given);
  expect(listOf(judged)).toEqual([want]);
  const [{ message, remedy, severity }] = judged.status.problems;
  expect(`${message} ${remedy}`).toContain(says);
  expect(judged.status.healthy).toBe(severity === "warning");
});

describe("from one look to the next", () => {
  const after = (first, second) => listOf(judge(second, judge(first).memory));
  const full = { status: { dbSize: 85 * MB } };
  const noQuorum = { nodes: [down(MINUTE), down(MINUTE), alone(MINUTE)] };

  test.each([
    {
      when: "a member was down before quorum was lost",
      looks: [{ nodes: [down(MINUTE)] }, noQuorum],
      want: ["critical NoQuorum quorum", "critical MemberDown node/cp-1"],
    },
    {
      when: "quorum is back, and the last member is still starting",
      looks: [noQuorum, { nodes: [down(MINUTE)] }],
      want: [],
    },
    {
      when: "the health service died without a quorum, and the CLI finds one member still down",
      looks: [noQuorum, { nodes: [down(MINUTE)], services: { isMemoryBorrowed: true } }],
      want: ["critical MemberDown node/cp-1"],
    },
    {
      when: "the agent of a dead member restarts",
      looks: [{ nodes: [down(HOUR)] }, { nodes: [down(0)] }],
      want: ["critical MemberDown node/cp-1"],
    },
    {
      when: "the full member restarts",
      looks: [{ nodes: [full] }, { nodes: [down(2000)] }],
      want: ["warning QuotaNearlyFull space"],
    },
    {
      when: "the agent on a full disk dies",
      looks: [
        { nodes: [{ facts: { disk: { folder: "/var", freeBytes: MB, reserveBytes: MB } } }] },
        { nodes: [{ ageMs: HOUR }] },
      ],
      want: ["critical AgentDown node/cp-1", "warning DiskNearlyFull disk/cp-1"],
    },
    ...[
      {
        when: "an agent that could not drill restarts",
        lastProvenAt: iso(NOW - HOUR),
        want: ["warning DrillFailed drill"],
      },
      { when: "it restarts, and a drill passes", lastProvenAt: iso(NOW + 1000), want: [] },
    ].map(({ lastProvenAt, ...rest }) => ({
      ...rest,
      looks: [
        { nodes: [drills({ slotMs: NOW - 1000, failure: OUTAGE })] },
        { nodes: [drills({})], backups: { lastProvenAt } },
      ],
    })),
    { when: "the full member has room again", looks: [{ nodes: [full] }, {}], want: [] },
    {
      when: "the bus fails",
      looks: [{ nodes: [full] }, { nodes: all({ stopped: true }), busFailure: { ...OUTAGE, sinceMs: NOW - MINUTE } }],
      want: ["warning BusDown bus", "warning QuotaNearlyFull space"],
    },
  ])("when $when", ({ looks, want }) => expect(after(...looks)).toEqual(want));

  test("a recovery holds back a long wait only for as long as a restart takes", () => {
    const stuck = { nodes: [{ defragmenting: true, ...alone(HOUR) }] };
    const since = (agoMs) => listOf(judge(stuck, { open: [], recoveredAtMs: NOW - agoMs }));
    expect([since(5000), since(MINUTE)]).toEqual([[], ["critical MemberStuck node/cp-1"]]);
  });

  test("a problem keeps its start", () => {
    const { memory } = judge({ nodes: [down(HOUR)] });
    expect(judge({ nodes: [down(0)] }, memory).status.problems[0].since).toBe(iso(NOW - HOUR));
  });
});
