import * as fc from "fast-check";
import { expect, test } from "vitest";
import { conditionOf, defragBugIn, judgeCluster, planTurn } from "../index.ts";

/** What the agent of cp-N reports. Its member has the id N. */
function report(
  n,
  {
    sees = [1, 2, 3],
    state = "ok",
    clusterId = "c1",
    raftIndex = 100,
    alarms = [],
    leader = false,
    ageMs = 100,
    troubleForMs = 5000,
  } = {},
) {
  const answered = state === "ok" || state === "noQuorum";
  const members = sees.map((each) => ({ id: String(each), name: `cp-${each}`, learner: false, clientUrls: [] }));
  const observation = {
    contact: answered ? "answered" : state,
    identity: { version: 1, clusterId, memberId: String(n), learner: false, raftIndex, members },
    reachedBefore: true,
    live: answered,
    confirmed: state === "ok",
    status: answered
      ? { version: "3.5.16", leader, revision: 1, dbSize: 1, dbSizeInUse: 1, quota: null, alarms }
      : null,
    ageMs: 0,
    troubleForMs: state === "ok" ? null : troubleForMs,
  };
  return { node: `cp-${n}`, observation, defragmenting: false, ageMs, stopped: false };
}
const judge = (reports, selected = []) =>
  judgeCluster({ reports, selected, lastIds: new Map(), staleAfterMs: 15_000, nowMs: 1e12 });
const shrunk = { sees: [1, 2], raftIndex: 101 };
const old = { ageMs: 60_000 };

// A trailing ! marks a node that is at fault.
test.each([
  { when: "all is well", reports: [report(1), report(2), report(3)], quorum: true, want: "Ready Ready Ready" },
  {
    when: "one is down",
    reports: [report(1), report(2), report(3, { state: "refused" })],
    quorum: true,
    want: "Ready Ready Unreachable!",
  },
  {
    when: "one is cut off",
    reports: [report(1), report(2), report(3, { state: "noQuorum" })],
    quorum: true,
    want: "Ready Ready NoQuorum!",
  },
  {
    when: "two have only just gone down",
    reports: [report(1, { ageMs: 1500 }), ...[2, 3].map((n) => report(n, { state: "refused", troubleForMs: 0 }))],
    quorum: false,
    want: "Ready Unreachable Unreachable",
  },
  {
    when: "two machines are dead",
    reports: [report(1, { state: "noQuorum" }), report(2, old), report(3, old)],
    quorum: false,
    want: "NoQuorum Stale Stale",
  },
  {
    when: "all agents are silent",
    reports: [1, 2, 3].map((n) => report(n, old)),
    quorum: null,
    want: "Stale Stale Stale",
  },
  {
    when: "an agent's certificate is wrong",
    reports: [report(1), report(2), report(3, { state: "denied" })],
    quorum: true,
    want: "Ready Ready CannotObserve",
  },
  {
    when: "an agent reaches another node's member",
    reports: [report(1), { ...report(1, { ageMs: 1 }), node: "cp-2" }, report(3)],
    quorum: true,
    want: "Ready CannotObserve Ready",
  },
  {
    when: "Nodes go by other names than agents",
    reports: [report(1, { sees: [1] })],
    selected: ["cp-1.internal"],
    quorum: true,
    want: "Ready NoAgent",
  },
  {
    when: "two machines have only just died",
    reports: [report(1, { state: "noQuorum" }), report(2, { ageMs: 14_000 }), report(3, { ageMs: 14_000 })],
    quorum: null,
    want: "NoQuorum Ready Ready",
  },
  { when: "one has no agent", reports: [report(1), report(2)], quorum: true, want: "Ready Ready NoAgent" },
  {
    when: "one was removed just after its agent died",
    reports: [report(1, shrunk), report(2), report(3)],
    quorum: true,
    want: "Ready Ready NotAMember!",
  },
  {
    when: "the cluster was shrunk to one",
    reports: [report(1, { sees: [1], raftIndex: 102 }), report(2, old), report(3, old)],
    quorum: true,
    want: "Ready NotAMember! NotAMember!",
  },
  {
    when: "the first member was wiped, and has its old ids",
    reports: [report(1, { sees: [1], raftIndex: 4 }), report(2), report(3)],
    quorum: true,
    want: "OtherCluster! Ready Ready",
  },
  {
    when: "that member has even got further",
    reports: [report(1, { sees: [1], raftIndex: 999 }), report(2), report(3)],
    quorum: true,
    want: "OtherCluster! Ready Ready",
  },
  {
    when: "one of two was wiped",
    reports: [report(1, { sees: [1], clusterId: "c2" }), report(2, { sees: [1, 2], state: "noQuorum" })],
    quorum: false,
    want: "OtherCluster NoQuorum",
  },
  {
    when: "corruption is nobody's",
    reports: [1, 2, 3].map((n) => report(n, { alarms: [{ memberId: "0", alarm: "CORRUPT" }] })),
    quorum: true,
    want: "Corrupt Corrupt Corrupt",
  },
  {
    when: "a selected Node never joined",
    reports: [report(1), report(2), report(3)],
    selected: ["cp-1", "cp-2", "cp-3", "cp-4"],
    quorum: true,
    want: "Ready Ready Ready NotAMember!",
  },
  {
    when: "a selected Node may be a member under another name",
    reports: [report(1), report(2)],
    selected: ["cp-4"],
    quorum: true,
    want: "Ready Ready NoAgent NoAgent",
  },
])("the verdict, when $when", ({ reports, selected, quorum, want }) => {
  const verdict = judge(reports, selected);
  expect([
    verdict.quorum,
    verdict.members.map(({ reason, atFault }) => reason + (atFault ? "!" : "")).join(" "),
  ]).toEqual([quorum, want]);
});

const anyReports = fc.tuple(
  ...[1, 2, 3].map((n) =>
    fc
      .record({
        state: fc.constantFrom("ok", "ok", "noQuorum", "refused", "busy", "denied"),
        ageMs: fc.nat(30_000),
        troubleForMs: fc.nat(9000),
        leader: fc.constant(n === 1),
      })
      .map((fields) => report(n, fields)),
  ),
);

test("Honest: ready needs fresh proof of one's own, and fault needs a quorum and a fresh failure", () => {
  const property = fc.property(anyReports, (reports) => {
    const { quorum, members } = judge(reports);
    for (const [index, { ready, atFault }] of members.entries()) {
      const { ageMs, observation } = reports[index];
      expect(ready === true).toBe(ageMs < 15_000 && observation.confirmed);
      if (atFault) expect([quorum, ageMs < 15_000, ready]).toEqual([true, true, false]);
    }
  });
  return fc.assert(property, { seed: 8, numRuns: 500 });
});

const asking = (n, fields = {}) => ({
  node: `cp-${n}`,
  current: true,
  maintenance: { phase: "idle", wish: { trigger: "Startup", forMs: 9000 }, ...fields },
});
const rota = {
  cluster: judge([report(1, { leader: true }), report(2), report(3)]),
  agents: [asking(1), asking(2), asking(3)],
  released: new Set(),
  pauseMs: 30_000,
  settleMs: 3000,
};
const turn = (state, ageMs) => ({ turn: { state, ageMs, node: "cp-3", memberId: "3" } });
const silentThird = { cluster: judge([report(1, { leader: true }), report(2), report(3, old)]) };

test.each([
  { when: "all ask", changes: {}, want: { kind: "grant", node: "cp-2" } },
  {
    when: "only the leader has just asked",
    changes: { agents: [asking(1, { wish: { forMs: 0 } })] },
    want: { reason: "Settling" },
  },
  {
    when: "an agent is still starting",
    changes: { agents: [asking(2), asking(3, { phase: "starting" })] },
    want: { reason: "Settling" },
  },
  {
    when: "the bus has lost a running turn",
    changes: { agents: [asking(2), asking(3, { phase: "defragmenting" })] },
    want: { reason: "TurnUnderWay" },
  },
  { when: "a turn goes unclaimed", changes: turn("granted", 11_000), want: { kind: "end" } },
  {
    when: "a claimed turn is a year old",
    changes: { ...turn("claimed", 3e10), ...silentThird },
    want: { kind: "defer", failure: { reason: "TurnHeld" } },
  },
  {
    when: "its holder was removed",
    changes: { ...turn("claimed", 1), cluster: judge([report(1, shrunk), report(2, shrunk)]) },
    want: { reason: "MemberRemoved" },
  },
  { when: "a turn has just finished", changes: turn("finished", 1000), want: { reason: "Pause" } },
  { when: "a voter's agent is silent", changes: silentThird, want: { kind: "defer", failure: { reason: "Stale" } } },
  {
    when: "that node was released",
    changes: { ...silentThird, released: new Set(["cp-3"]) },
    want: { kind: "grant", node: "cp-2" },
  },
])("the turn, when $when", ({ changes, want }) => expect(planTurn({ ...rota, ...changes })).toMatchObject(want));

test("Harmless: a turn is granted only while every voter is ready", () => {
  const property = fc.property(anyReports, (reports) => {
    const cluster = judge(reports);
    expect(planTurn({ ...rota, cluster }).kind === "grant").toBe(cluster.members.every(({ ready }) => ready));
  });
  return fc.assert(property, { seed: 9, numRuns: 500 });
});

test.each([
  { when: "it was a voter", history: { voterUntilMs: 990 }, want: "False" },
  { when: "it is new", history: {}, want: "Unknown" },
  { when: "a new machine has taken a voter's name", history: { voterUntilMs: 940 }, want: "Unknown" },
  {
    when: "it has been expected for longer than the grace",
    history: { createdAtMs: 0, expectedSinceMs: 0 },
    want: "False",
  },
  { when: "it is not at fault", history: { voterUntilMs: 990 }, atFault: false, want: "Unknown" },
])("a node that is not ready reads $want when $when", ({ history, atFault = true, want }) => {
  const known = { createdAtMs: 950, expectedSinceMs: 950, voterUntilMs: null, judgedBefore: false, ...history };
  expect(conditionOf({ ready: false, atFault, reason: "NotAMember" }, known, 100, 1000).status).toBe(want);
});

test.each([
  ["3.4.37", true],
  ["3.4.38", false],
  ["3.5.9", true],
  ["3.5.30", false],
  ["3.6.4", true],
  ["3.7.0", false],
])("etcd %s has a known defragmentation bug: %s", (version, buggy) => {
  expect(defragBugIn(version) !== undefined).toBe(buggy);
});
