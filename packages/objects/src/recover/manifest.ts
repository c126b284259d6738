// Makes a stored object fit to be created again.
import type { Failure } from "@etcdward/contracts";
import { groupKindOf, type KubeObject, mapAt, mapsAt, remove, textAt, valueAt } from "../encoding/object.ts";

export interface Manifest {
  /** Without owners and managedFields, which are given to it later. */
  object: KubeObject;
  warnings: Failure[];
}

/** A namespace's old and new name. */
export interface Move {
  from: string;
  into: string;
}

const SET_BY_SERVER = ["uid", "resourceVersion", "generation", "creationTimestamp", "selfLink", "managedFields"];
/** These belong to one deletion, or to one run of a Job. */
const PASSING_FINALIZERS = ["foregroundDeletion", "orphan", "batch.kubernetes.io/job-tracking"];
const JOB_UID_LABELS = ["controller-uid", "batch.kubernetes.io/controller-uid"];

type Edit = (object: KubeObject, stored: KubeObject, move: Move | undefined) => Failure | undefined | void;

const EDITS: Record<string, Edit | undefined> = {
  Secret(secret) {
    if (secret["type"] !== "kubernetes.io/service-account-token") return undefined;
    // With the old account's uid it would be deleted at once.
    remove(secret, "data");
    remove(secret.metadata.annotations, "kubernetes.io/service-account.uid");
    return {
      reason: "NewToken",
      message: "it gets a new token, since the old one ended with its ServiceAccount",
      remedy: "Hand the new token to whatever used the old one.",
    };
  },
  Pod(pod, stored) {
    remove(mapAt(pod, "spec"), "ephemeralContainers");
    // Bound to a node that has gone since, it would be deleted.
    const wasChosen = stored.metadata.managedFields?.some((entry) =>
      valueAt(entry, "fieldsV1", "f:spec", "f:nodeName"),
    );
    if (!wasChosen) remove(mapAt(pod, "spec"), "nodeName");
  },
  "Job.batch"(job) {
    if (valueAt(job, "spec", "manualSelector")) return;
    remove(mapAt(job, "spec"), "selector");
    remove(job.metadata.labels, ...JOB_UID_LABELS);
    remove(mapAt(job, "spec", "template", "metadata", "labels"), ...JOB_UID_LABELS);
  },
  PersistentVolumeClaim(claim, _, move) {
    const { annotations } = claim.metadata;
    remove(annotations, "pv.kubernetes.io/bind-completed", "pv.kubernetes.io/bound-by-controller");
    const volume = textAt(claim, "spec", "volumeName");
    if (!move || !volume) return undefined;
    remove(mapAt(claim, "spec"), "volumeName");
    remove(annotations, "volume.kubernetes.io/selected-node");
    return {
      reason: "NewVolume",
      message: `it gets a new, empty volume, since ${volume} belongs to the claim in ${move.from}`,
      remedy: "To get the old volume back, recover without --into.",
    };
  },
  PersistentVolume(volume) {
    // With the old claim's uid it would turn Released, and under the policy Delete its disk would then be deleted.
    remove(mapAt(volume, "spec", "claimRef"), "uid", "resourceVersion");
    remove(volume.metadata.annotations, "pv.kubernetes.io/bound-by-controller");
    const [spec = {}, policy] = [mapAt(volume, "spec"), textAt(volume, "spec", "persistentVolumeReclaimPolicy")];
    if (policy === "Retain") return undefined;
    spec["persistentVolumeReclaimPolicy"] = "Retain";
    return {
      reason: "VolumeRetained",
      message: `its reclaim policy was ${policy}, so its disk may have gone with the claim. It comes back as Retain`,
      remedy: `Check that the data is there. Set the policy back to ${policy} only if no other cluster uses the disk.`,
    };
  },
};

function moveInto(object: KubeObject, { from, into }: Move) {
  const { metadata } = object;
  if (groupKindOf(object) === "Namespace" && metadata.name === from) {
    metadata.name = into;
    remove(metadata.labels, "kubernetes.io/metadata.name");
  }
  if (metadata.namespace === from) metadata.namespace = into;
  if (metadata.annotations?.["meta.helm.sh/release-namespace"] === from)
    metadata.annotations["meta.helm.sh/release-namespace"] = into;
  if (groupKindOf(object) === "RoleBinding.rbac.authorization.k8s.io")
    for (const subject of mapsAt(object, "subjects")) if (subject["namespace"] === from) subject["namespace"] = into;
}

/** A custom resource keeps its status: the API server drops it, unless it is plain data there. */
export function toManifestObject(stored: KubeObject, isCustom: boolean, move?: Move): Manifest {
  const object = structuredClone(stored);
  const { metadata } = object;
  remove(metadata, ...SET_BY_SERVER, "ownerReferences", "deletionTimestamp", "deletionGracePeriodSeconds");
  if (!isCustom) remove(object, "status");
  metadata.finalizers &&= metadata.finalizers.filter((name) => !PASSING_FINALIZERS.includes(name));
  const kind = groupKindOf(object);
  const warning = Object.hasOwn(EDITS, kind) ? EDITS[kind]?.(object, stored, move) : undefined;
  if (move) moveInto(object, move);
  for (const name of ["finalizers", "annotations", "labels"] as const)
    if (Object.keys(metadata[name] ?? {}).length === 0) remove(metadata, name);
  return { object, warnings: warning ? [warning] : [] };
}
