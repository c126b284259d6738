// Each check of the campaign can fail: one clean history, spoiled in every way that a check looks for.
import { expect, test } from "vitest";
import { isUpheaval, KINDS, planFaults } from "./plan.ts";
import { checkPromises } from "./promises.ts";

const S = 1000;
const nameOf = (n) => `scheduled-cp-1-${n}.zst`;
const inBucket = (n) => `s3://b/prod/${nameOf(n)}`;
const copyOf = (n) => ({
  holder: null,
  name: nameOf(n),
  seenAt: n * S,
  createdAt: n * S,
  whole: true,
  matchesManifest: true,
  node: "cp-1",
  series: "scheduled",
  point: `slot ${n}`,
});
const call = (method, at, more = {}) => ({ method, startedAt: at * S, endedAt: at * S + 500, answered: true, ...more });
const defragment = (at, more = {}) => call("Defragment", at, { finishedAt: at * S + 500, ...more });
const fault = (kind, target, from, until) => ({ kind, target, begun: from * S, from: from * S, until: until * S });
const command = (args, results) => ({ args: args.split(" "), from: 0, until: 100 * S, output: { results } });

/** Four snapshots, of which retention takes the oldest; and two members defragmented in turn. */
const clean = () => ({
  faults: [fault("kill", "etcd cp-3", 20, 40), fault("full disk", "disk cp-1", 50, 60)],
  commands: [
    command("defrag", [{ node: "cp-1", outcome: "defragmented" }]),
    command("save", [{ node: "cp-1", outcome: "stored", snapshot: nameOf(4) }]),
  ],
  copies: [{ ...copyOf(1), doomedAt: 6 * S, goneAt: 7 * S }, copyOf(2), copyOf(3), copyOf(4)],
  deletions: [
    { holder: null, name: nameOf(1), at: 6 * S, reason: "BeyondRetention", present: [1, 2, 3, 4].map(nameOf) },
  ],
  calls: [
    { node: "cp-1", calls: [call("Snapshot", 1), defragment(10)] },
    { node: "cp-2", calls: [defragment(11)] },
  ],
  verdicts: [
    { from: 21 * S, until: 21 * S, ready: ["cp-3"] },
    { from: 30 * S, until: 30 * S, ready: ["cp-1"] },
  ],
  listings: [
    { from: 5 * S, until: 5 * S, names: [1, 2, 3, 4].map(nameOf) },
    { from: 8 * S, until: 8 * S, names: [2, 3, 4].map(nameOf) },
  ],
  plainUploads: [],
  ending: {
    moments: [{ ref: "@7" }],
    told: [{ data: { reason: "MemberDown" } }],
    inventory: [2, 3, 4].map(inBucket),
    storage: [2, 3, 4].map(inBucket),
    idleWithoutBus: [],
    restores: [{ location: inBucket(2) }],
  },
});

const brokenIn = (history) =>
  Object.entries(checkPromises(history)).flatMap(([promise, violations]) =>
    violations.map((each) => `${promise}: ${each}`),
  );

test("a clean history breaks no promise", () => {
  expect(brokenIn(clean())).toEqual([]);
});

test("a successor that is dated days back counts only if its revision is higher, or the same and seen later", () => {
  const history = clean();
  history.copies[0].revision = 7;
  Object.assign(history.copies[1], { createdAt: -3e8, revision: 8 });
  expect(brokenIn(history)).toEqual([]);
  history.copies[1].revision = 7;
  expect(brokenIn(history)).toEqual([]);
  history.copies[1].seenAt = 0;
  expect(brokenIn(history)).toEqual([expect.stringMatching(/only 2 newer points/)]);
  Object.assign(history.copies[1], { seenAt: 2 * S, revision: 6 });
  expect(brokenIn(history)).toEqual([expect.stringMatching(/only 2 newer points/)]);
});

test("an object that `copy` removes to mend it is kept only if it is back when the command ends", () => {
  const history = clean();
  history.commands.push(command("copy", [{ snapshot: nameOf(2), location: inBucket(2), reason: "Mended" }]));
  history.deletions.push({ holder: null, name: nameOf(2), at: 9 * S });
  history.copies[1].doomedAt = 9 * S;
  expect(brokenIn(history)).toEqual([]);
  history.copies[1].goneAt = 10 * S;
  expect(brokenIn(history)).toEqual([expect.stringMatching(/no reason on record/)]);
});

test.each([
  [/^Whole: .* fails etcd's trailer/, (h) => (h.copies[1].whole = false)],
  [/^Whole: .* has no manifest/, (h) => (h.copies[1].matchesManifest = false)],
  [
    /^Kept: .* although it was pinned/,
    (h) => h.commands.push(command("pin", [{ snapshot: nameOf(1), location: inBucket(1), outcome: "pinned" }])),
  ],
  [/^Kept: .* no reason on record/, (h) => delete h.deletions[0].reason],
  [/^Kept: nobody asked/, (h) => (h.deletions[0].reason = "Requested")],
  [/^Kept: .* only 2 newer points/, (h) => h.deletions[0].present.pop()],
  [/^Kept: .* vanished/, (h) => (h.copies[1].goneAt = 9 * S)],
  [/^Kept: .* every backup of lineage 0/, (h) => Object.assign(h.copies[0], { lineage: 0, quorum: true })],
  [/^Honest: status never told of an etcd wipe/, (h) => h.faults.push(fault("etcd wipe", "all members", 70, 71))],
  [/^Listed: .* dropped out/, (h) => h.listings[1].names.pop()],
  [/^Listed: .* only in storage/, (h) => h.ending.inventory.pop()],
  [/^Listed: .* only in the inventory/, (h) => h.ending.inventory.push(inBucket(1))],
  [/^Listed: the inventory was never seen/, (h) => (h.listings = [])],
  [/^Once: slot 4 on cp-1 made/, (h) => h.copies.push({ ...copyOf(5), point: "slot 4" })],
  [/^Harmless: .* at once/, (h) => (h.calls[1].calls = [defragment(10.2)])],
  [/^Harmless: .* during its own snapshot/, (h) => h.calls[0].calls.push(call("Snapshot", 9.9))],
  [/^Harmless: .* was cancelled/, (h) => (h.calls[1].calls[0].answered = false)],
  [/^Harmless: .* more often than was asked/, (h) => h.calls[1].calls.push(defragment(15))],
  [/^Harmless: an alarm call/, (h) => h.calls[1].calls.push(call("Alarm", 15))],
  [/^Harmless: .* below its reserve/, (h) => h.calls[0].calls.push(call("Snapshot", 55))],
  [/^Honest: cp-3 read ready 10000 ms/, (h) => h.verdicts[1].ready.push("cp-3")],
  [/^Honest: no verdict/, (h) => (h.verdicts = [])],
  [/^Honest: pin exited with 0/, (h) => h.commands.push({ ...command("pin"), code: 0, output: {} })],
  [/^Honest: save called .* stored/, (h) => (h.commands[1].output.results[0].snapshot = nameOf(9))],
  [
    /^Honest: .* is still there/,
    (h) => h.commands.push(command("delete", [{ snapshot: nameOf(2), location: inBucket(2), outcome: "deleted" }])),
  ],
  [/^Honest: cp-3 was called defragmented/, (h) => (h.commands[0].output.results[0].node = "cp-3")],
  [/^Honest: a person was told of DataLost/, (h) => (h.ending.told[0].data.reason = "DataLost")],
  [/^Honest: a person was told of DamagedCopy/, (h) => (h.ending.told[0].data.reason = "DamagedCopy")],
  [/^Kept: base.* the window builds on it/, (h) => (h.deletions[0].name = "base-cp-1-1.zst")],
  [/^Exact: @7 differs/, (h) => (h.ending.moments[0].problem = "differs")],
  [/^Encrypted: .* was sent unencrypted/, (h) => h.plainUploads.push({ path: nameOf(2), at: 2 * S })],
  [/^Independent: cp-2 stored no/, (h) => h.ending.idleWithoutBus.push("cp-2")],
  [/^Independent: .* does not restore/, (h) => (h.ending.restores[0].problem = "bad hash")],
  [/^Independent: no snapshot survived/, (h) => (h.ending.restores = [])],
])("%s", (want, spoil) => {
  const history = clean();
  spoil(history);
  expect(brokenIn(history)).toEqual([expect.stringMatching(want)]);
});

test("a seed gives the same faults every time, and the one that CI runs has every kind", () => {
  expect(planFaults(1, 105)).toEqual(planFaults(1, 105));
  expect(planFaults(2, 105)).not.toEqual(planFaults(1, 105));
  expect(
    new Set(
      planFaults(1, 30)
        .flat()
        .map(({ kind }) => kind),
    ),
  ).toEqual(new Set(Object.keys(KINDS)));
});

test("a seed that divides by six has a rollout, and then both a wipe and a restore", () => {
  const [rollout, ...later] = planFaults(6, 100);
  expect(new Set(rollout.filter(({ kind }) => kind === "upgrade").map(({ target }) => target)).size).toBe(6);
  expect(
    later
      .flat()
      .filter(isUpheaval)
      .map(({ kind }) => kind),
  ).toEqual(["etcd wipe", "etcd restore"]);
});
