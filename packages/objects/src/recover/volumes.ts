// What to do about a PersistentVolume, given the cluster as it is. Nothing here can lead to its deletion.
import type { Failure } from "@etcdward/contracts";
import { type KubeObject, textAt } from "../encoding/object.ts";

export type VolumeAction =
  /** With `claimUid` for a claim that is there already, and waits for it. */
  | { action: "create"; claimUid: string | undefined }
  /** Clears the old claim's uid, so that the claim of the same name can bind. */
  | { action: "release" }
  | { action: "none"; warning?: Failure };

interface Situation {
  stored: KubeObject;
  live: KubeObject | undefined;
  /** The one that now has the name which the stored volume was bound to. */
  liveClaim: KubeObject | undefined;
  /** Whether the plan creates that claim if it is missing. */
  isClaimPlanned: boolean;
}

export const claimOf = (volume: KubeObject | undefined) => {
  const [namespace, name, uid] = ["namespace", "name", "uid"].map((field) => textAt(volume, "spec", "claimRef", field));
  return name ? { namespace, name, uid, id: `${namespace}/${name}` } : undefined;
};

export function decideVolume({ stored, live, liveClaim, isClaimPlanned }: Situation): VolumeAction {
  const [own, holder] = [claimOf(stored), claimOf(live)];
  const none = (reason: string, message: string, remedy: string) => ({
    action: "none" as const,
    warning: { reason, message, remedy },
  });
  const isAwaited = textAt(liveClaim, "spec", "volumeName") === stored.metadata.name;
  if (liveClaim && !isAwaited)
    return none(
      "ClaimReplaced",
      `its claim ${own?.id} has been made again, for another volume`,
      "To use this volume instead, delete that claim and its workload, and recover again.",
    );
  if (!live) return { action: "create", claimUid: liveClaim?.metadata.uid };
  if (!own || !holder || !isClaimPlanned) return { action: "none" };
  if (holder.id !== own.id)
    return none(
      "VolumeInUse",
      `claim ${holder.id} holds it now, so ${own.id} stays Pending`,
      "Decide which of the two should have it. etcdward never takes a volume from a claim.",
    );
  if (!holder.uid || holder.uid === liveClaim?.metadata.uid) return { action: "none" };
  if (textAt(live, "spec", "persistentVolumeReclaimPolicy") === "Retain" && !live.metadata.deletionTimestamp)
    return { action: "release" };
  return none(
    "VolumeBeingDeleted",
    `it was not retained, and Kubernetes is deleting it, so ${own.id} stays Pending`,
    "If its disk is still there, set its persistentVolumeReclaimPolicy to Retain at once, and recover again.",
  );
}
