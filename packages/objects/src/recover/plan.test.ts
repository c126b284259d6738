import * as fc from "fast-check";
import { expect, test } from "vitest";
import { BUILT_IN } from "../encoding/kinds.ts";
import { planRecovery } from "./plan.ts";
import { decideVolume } from "./volumes.ts";

const builtIn = (kind) => [...BUILT_IN.values()].find((each) => each.kind === kind);

/** `Kind/name`, in the namespace shop, perhaps controlled by another such. */
function object(id, fields = {}, owner = undefined) {
  const [kind, name] = id.split("/");
  const { apiVersion = "example.com/v1", namespaced = true } = builtIn(kind) ?? {};
  const of = owner && object(owner);
  const ownerReferences = of && [
    { apiVersion: of.apiVersion, kind: of.kind, name: of.metadata.name, uid: owner, controller: true },
  ];
  return {
    apiVersion,
    kind,
    ...fields,
    metadata: { name, uid: id, ownerReferences, ...(namespaced && { namespace: "shop" }), ...fields.metadata },
  };
}

const keyOf = ({ kind, metadata: { namespace, name } }) =>
  ["/registry", builtIn(kind)?.resource ?? "example.com/widgets", namespace, name].filter(Boolean).join("/");

function plan(selected, { others = [], move } = {}) {
  const all = new Map([...selected, ...others].map((each) => [keyOf(each), each]));
  const source = {
    decode: (key) => all.get(key) && { object: all.get(key), unknownFields: [] },
    nameOf: (key, { namespace, name }) => ({ key, kind: all.get(key).kind, namespace, name }),
  };
  return planRecovery(source, selected.map(keyOf), move);
}
const idOf = ({ name }) => `${name.kind}/${name.name}`;

const finished = { status: { conditions: [{ type: "Failed", status: "True" }] } };
test.each([
  ["Pod/bare", {}, undefined, "Selected"],
  ["Pod/web", {}, "ReplicaSet/web", "MadeByController"],
  ["Pod/db", {}, "Widget/gear", "Selected"],
  ["Pod/done", { status: { phase: "Succeeded" } }, undefined, "FinishedPod"],
  ["ReplicaSet/bare", {}, undefined, "Selected"],
  ["Job/failed", finished, undefined, "FinishedJob"],
  ["Job/nightly", {}, "CronJob/nightly", "MadeByController"],
  ["PersistentVolumeClaim/scratch", {}, "Pod/web", "MadeByController"],
  ["PersistentVolumeClaim/data", {}, "StatefulSet/db", "Selected"],
  ["Endpoints/web", {}, undefined, "MadeByController"],
  ["Endpoints/external", {}, undefined, "Selected"],
  ["Lease/lock", {}, undefined, "Transient"],
])("%s with %j, owned by %s, is %s", (id, fields, owner, reason) => {
  const others = [
    object("Service/web", { spec: { selector: { app: "web" } } }),
    object("Service/external", { spec: {} }),
  ];
  expect(plan([object(id, fields, owner)], { others })).toMatchObject([{ reason }]);
});

const SHOP = [
  object("ResourceQuota/quota"),
  object("ConfigMap/of-db", {}, "StatefulSet/db"),
  object("StatefulSet/db", { spec: { volumeClaimTemplates: [{ metadata: { name: "data" } }] } }, "Widget/gear"),
  object("Widget/gear"),
  object("PersistentVolumeClaim/data-db-0", { spec: { volumeName: "disk" } }, "StatefulSet/db"),
  object("ServiceAccount/robot"),
];
const NEEDED = [
  object("Namespace/shop"),
  object("CustomResourceDefinition/widgets.example.com"),
  object("PersistentVolume/disk", {
    spec: { persistentVolumeReclaimPolicy: "Delete", claimRef: { namespace: "shop", name: "data-db-0", uid: "old" } },
  }),
  object("PersistentVolume/another", { spec: {} }),
];

test("however they are listed, owners come first but never before a claim, and only what is needed is added", async () => {
  const holds = (selected) => {
    const steps = plan(selected, { others: NEEDED });
    expect(steps.map(idOf).join(" ")).toBe(
      "CustomResourceDefinition/widgets.example.com Namespace/shop ServiceAccount/robot PersistentVolume/disk PersistentVolumeClaim/data-db-0 Widget/gear StatefulSet/db ConfigMap/of-db ResourceQuota/quota",
    );
    expect(steps[3].manifest.spec).toEqual({
      persistentVolumeReclaimPolicy: "Retain",
      claimRef: { namespace: "shop", name: "data-db-0" },
    });
    expect(steps[6].needs.map(idOf)).toEqual(["Namespace/shop", "PersistentVolumeClaim/data-db-0"]);
  };
  await fc.assert(fc.property(fc.shuffledSubarray(SHOP, { minLength: SHOP.length }), holds), { seed: 1, numRuns: 50 });
});

test("owners that form a ring are still planned", () => {
  expect(plan([object("ConfigMap/a", {}, "ConfigMap/b"), object("ConfigMap/b", {}, "ConfigMap/a")])).toHaveLength(2);
});

test("in another namespace, nothing points back at the old one's volumes, accounts or Helm release", () => {
  const binding = object("RoleBinding/b", { subjects: [{ namespace: "shop" }, { namespace: "other" }] });
  const selected = [SHOP[4], binding, object("Secret/release", { type: "helm.sh/release.v1" })];
  expect(plan(selected, { others: NEEDED, move: { from: "shop", into: "trial" } })).toMatchObject([
    { manifest: { kind: "Namespace", metadata: { name: "trial" } } },
    { manifest: { metadata: { namespace: "trial" }, subjects: [{ namespace: "trial" }, { namespace: "other" }] } },
    { manifest: { spec: expect.not.objectContaining({ volumeName: "disk" }) }, warnings: [{ reason: "NewVolume" }] },
    { action: "skip", reason: "HelmRelease" },
  ]);
});

const disk = (persistentVolumeReclaimPolicy, name, uid) =>
  object("PersistentVolume/disk", {
    spec: { persistentVolumeReclaimPolicy, claimRef: { namespace: "shop", name, uid } },
  });
const claim = (volumeName) => object("PersistentVolumeClaim/data", { spec: { volumeName }, metadata: { uid: "new" } });
test.each([
  { when: "it is gone", want: "create" },
  { when: "it is gone, and its claim waits", liveClaim: claim("disk"), want: "create new" },
  { when: "it was retained", live: disk("Retain", "data", "old"), want: "release" },
  {
    when: "it was retained, and its claim waits",
    live: disk("Retain", "data", "old"),
    liveClaim: claim("disk"),
    want: "release",
  },
  { when: "its claim is not selected", live: disk("Retain", "data", "old"), isClaimPlanned: false, want: "none" },
  { when: "it is bound", live: disk("Retain", "data", "new"), liveClaim: claim("disk"), want: "none" },
  { when: "it is being deleted", live: disk("Delete", "data", "old"), want: "none VolumeBeingDeleted" },
  { when: "another claim holds it", live: disk("Retain", "other", "x"), want: "none VolumeInUse" },
  {
    when: "its claim has another volume",
    live: disk("Retain", "data", "old"),
    liveClaim: claim("fresh"),
    want: "none ClaimReplaced",
  },
])("a volume, when $when", ({ live, liveClaim, isClaimPlanned = true, want }) => {
  const { action, claimUid, warning } = decideVolume({
    stored: disk("Retain", "data", "old"),
    live,
    liveClaim,
    isClaimPlanned,
  });
  expect([action, claimUid, warning?.reason].filter(Boolean).join(" ")).toBe(want);
});
