import * as fc from "fast-check";
import { expect, test } from "vitest";
import { planReplacement, risksOfLosing } from "./replacement.ts";

const url = (n) => [`https://10.0.0.${n}:2380`];
const member = (n, state = "working", more = {}) => ({
  id: `a${n}`,
  name: `cp-${n}`,
  learner: false,
  peerUrls: url(n),
  state,
  ...more,
});
const TWO = [member(1), member(2)];
const learner = (state, name = "") => member(3, state, { id: "b3", name, learner: true });
const plan = (members, { alarms = [], hasLeader = true, ...more } = {}) => {
  const step = planReplacement({ members, alarms, hasLeader }, { node: "cp-3", share: "all", ...more });
  return step.failure?.reason ?? step.kind;
};

test.each([
  ["it is dead", [...TWO, member(3, "dead")], {}, "remove"],
  ["it works", [...TWO, member(3)], {}, "MemberAlive"],
  ["it only defragments", [...TWO, member(3, "running")], {}, "MemberAlive"],
  ["k3s has named it", [...TWO, member(3, "dead", { name: "cp-3-0a1b2c3d" })], { share: "none" }, "handOver"],
  ["only its agent knows its id", [...TWO, member(3, "dead", { name: "etcd-c" })], { knownId: "a3" }, "remove"],
  ["another is dead too", [member(1), member(2, "dead"), member(3, "dead")], {}, "NoQuorum"],
  ["there is no leader", [...TWO, member(3, "dead")], { hasLeader: false }, "NoQuorum"],
  ["two of five are dead", [...TWO, member(3, "dead"), member(4, "dead"), member(5)], {}, "VoterUnhealthy"],
  ["a survivor is corrupt", [...TWO, member(3, "dead")], { alarms: [{ alarm: "CORRUPT", memberId: "a1" }] }, "Corrupt"],
  ["it was the corrupt one", [...TWO, member(3, "dead")], { alarms: [{ alarm: "CORRUPT", memberId: "a3" }] }, "remove"],
  ["another is joining", [...TWO, member(3, "dead"), member(4, "working", { learner: true })], {}, "MemberJoining"],
  ["the new address is another's", [...TWO, member(3, "dead")], { peerUrls: url(1) }, "InvalidUsage"],
  ["it is removed", TWO, { peerUrls: url(3) }, "add"],
  ["it is removed, and its address is lost", TWO, {}, "UnknownNode"],
  ["its name is mistyped", [...TWO, member(4, "dead")], { share: "removal" }, "UnknownNode"],
  ["it is removed, under kubeadm", TWO, { share: "removal" }, "handOver"],
  ["the learner has not started", [...TWO, learner("dead")], {}, "awaitStart"],
  ["the learner's address was mistyped", [...TWO, learner("dead")], { newId: "b3", peerUrls: url(4) }, "remove"],
  ["the learner runs", [...TWO, learner("working", "cp-3")], {}, "promote"],
  ["the distribution's learner runs", [...TWO, learner("working", "cp-3")], { share: "removal" }, "handOver"],
  ["it has been promoted", [...TWO, member(3)], { newId: "a3" }, "done"],
  ["its replacement has died too", [...TWO, member(3, "dead")], { newId: "a3" }, "remove"],
])("when %s", (_, members, more, want) => expect(plan(members, more)).toBe(want));

test("only a dead member is ever removed, and only while every other voter works", async () => {
  const one = fc.record({
    state: fc.constantFrom("working", "working", "running", "dead"),
    learner: fc.constantFrom(false, false, true),
  });
  const property = fc.property(
    fc.array(one, { minLength: 1, maxLength: 6 }),
    fc.constantFrom("all", "removal", "none"),
    (all, share) => {
      const members = all.map(({ state, learner: isLearner }, index) =>
        member(index + 1, state, { learner: isLearner }),
      );
      const step = planReplacement({ members, hasLeader: true, alarms: [] }, { node: "cp-3", share });
      if (step.kind !== "remove") return;
      const staying = members.filter((each) => each !== step.member && !each.learner);
      expect([step.member.name, step.member.state, share]).toEqual(["cp-3", "dead", expect.not.stringMatching("none")]);
      expect(
        staying.every(({ state }) => state === "working") &&
          staying.length > members.filter((each) => !each.learner).length / 2,
      ).toBe(true);
    },
  );
  await fc.assert(property, { seed: 16, numRuns: 2000 });
});

test.each([
  ["all three are ready", [true, true, true], {}, []],
  ["it is the one that is down", [true, true, false], {}, []],
  ["another is down", [true, false, true], {}, ["QuorumAtRisk"]],
  ["another is unknown", [true, null, true], {}, ["QuorumAtRisk"]],
  ["there is an alarm", [true, true, true], { alarms: [{ alarm: "NOSPACE", node: "cp-3", remedy: "" }] }, ["Alarm"]],
  ["a snapshot is only there", [true, true, true], { onlyThere: ["a"] }, ["OnlyCopy"]],
])("losing a node, when %s", (_, readiness, { alarms = [], onlyThere = [] }, want) => {
  const members = readiness.map((ready, index) => ({ node: `cp-${index + 1}`, id: "a", learner: false, ready }));
  expect(risksOfLosing("cp-3", { members, alarms }, onlyThere).risks.map(({ reason }) => reason)).toEqual(want);
});
