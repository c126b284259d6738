import { iso } from "@etcdward/contracts";
import { expect, test } from "vitest";
import { MAX_FAILURES } from "./failures.ts";
import { planRecords } from "./plan.ts";
import { DIGEST, ownerLabels } from "./wanted.ts";

const [NOW, HOUR] = [1_700_000_000_000, 3_600_000];

const record = ({
  name = "r",
  file = "a",
  node = undefined,
  digest = "good",
  agoMs = undefined,
  ...metadata
} = {}) => ({
  metadata: { name, labels: ownerLabels("test"), annotations: { [DIGEST]: digest }, ...metadata },
  spec: { snapshotName: file, nodeName: node ?? "cp-1", location: `/${file}`, s3: node ? undefined : {} },
  status: { creationTime: iso(NOW), error: agoMs === undefined ? undefined : { time: iso(NOW - agoMs) } },
});
const failure = (agoMs, more = {}) => record({ agoMs, digest: "failed", ...more });
const foreign = (more = {}) => record({ labels: {}, digest: "theirs", ...more });
const plan = (situation) =>
  planRecords({
    cluster: "test",
    nowMs: NOW,
    copies: [],
    wanted: [],
    present: [],
    resting: new Set(),
    isComplete: () => true,
    ...situation,
  });

const stored = { copies: [{ name: "a", holder: null }], wanted: [record()] };
const terminating = record({ digest: "old", deletionTimestamp: iso(NOW) });

test.each([
  ["a copy has no record", stored, ["create Missing"]],
  ["it has one", { ...stored, present: [record()] }, ["keep UpToDate"]],
  ["it has changed", { ...stored, present: [record({ digest: "old" })] }, ["update Changed"]],
  ["k3s has the name", { ...stored, present: [foreign()] }, ["keep NotOurs"]],
  ["k3s has the file under another name", { ...stored, present: [foreign({ name: "k" })] }, ["keep RecordedByOthers"]],
  ["somebody just deleted it", { ...stored, resting: new Set(["r"]) }, ["keep DeletedByOthers"]],
  ["it is wanted but being deleted", { ...stored, present: [terminating] }, ["keep Terminating"]],
  ["its name has changed", { ...stored, present: [record({ name: "old" })] }, ["create Missing", "delete Superseded"]],
  ["the copy is gone", { present: [record()] }, ["delete Gone"]],
  ["a finalizer holds it", { present: [terminating] }, ["keep Terminating"]],
  ["k3s's record has no copy", { present: [foreign()] }, []],
  ["another cluster's has none", { present: [record({ labels: ownerLabels("other") })] }, []],
  ["the inventory is not built", { present: [record()], isComplete: () => false }, ["keep InventoryIncomplete"]],
  [
    "only one node has reported",
    { present: [record({ node: "cp-1" }), record({ name: "s", node: "cp-2" })], isComplete: (node) => node === "cp-1" },
    ["delete Gone", "keep InventoryIncomplete"],
  ],
  ["something failed", { wanted: [failure(HOUR)] }, ["create Missing"]],
  ["the bus has forgotten the failure", { present: [failure(23 * HOUR)] }, ["keep RecentFailure"]],
  ["the failure is a day old", { wanted: [failure(24 * HOUR)], present: [failure(24 * HOUR)] }, ["delete Expired"]],
  ["the failure is dated next week", { wanted: [failure(-168 * HOUR)] }, []],
  [
    "the upload then succeeds",
    { ...stored, wanted: [record(), failure(0)], present: [failure(0)] },
    ["update Changed"],
  ],
  [
    "a failure outlives its success while the inventory is rebuilt",
    { wanted: [failure(0)], present: [record()], isComplete: () => false },
    ["keep InventoryIncomplete"],
  ],
])("when %s", (_when, situation, want) => {
  expect(plan(situation).map(({ kind, reason }) => `${kind} ${reason}`)).toEqual(want);
});

test("a new failure pushes out the oldest once there are enough", () => {
  const present = Array.from({ length: MAX_FAILURES }, (_, index) => failure(HOUR + index, { name: `f${index}` }));
  expect(plan({ present, wanted: [failure(0)] }).filter(({ kind }) => kind !== "keep")).toMatchObject([
    { kind: "create", name: "r" },
    { kind: "delete", name: `f${MAX_FAILURES - 1}` },
  ]);
});
