// Gives a new object its owners, and gives its fields back to those who managed them.
import type { Failure } from "@etcdward/contracts";
import { type JsonMap, type KubeObject, type OwnerReference, parseJson, toJson } from "../encoding/object.ts";
import { type Cluster, FIELD_MANAGER, Refusal } from "./cluster.ts";
import type { Creation } from "./plan.ts";

const PATCH_TRIES = 10;

export const ownerDropped = ({ kind, name }: OwnerReference): Failure => ({
  reason: "OwnerDropped",
  message: `it no longer names its owner, ${kind} ${name}, since it would be deleted without it`,
  remedy: "Nothing, unless it should go when that owner does.",
});

/** The owners that the cluster has, under their present uids. With an old uid, the object would be collected at once. */
export async function findOwners(cluster: Cluster, { stored, manifest }: Creation) {
  const [found, missing] = [new Map<string, OwnerReference>(), [] as OwnerReference[]];
  for (const owner of stored.metadata.ownerReferences ?? []) {
    const live = await cluster.get({
      ...owner,
      metadata: { name: owner.name, namespace: manifest.metadata.namespace },
    });
    if (!live || live.metadata.deletionTimestamp) missing.push(owner);
    else found.set(owner.uid, { ...owner, apiVersion: live.apiVersion, uid: live.metadata.uid ?? "" });
  }
  return { found, missing };
}

/** Whether `recover` created it, and has not got further. */
export const isUnfinished = (live: KubeObject) =>
  live.metadata.managedFields?.some(({ manager }) => manager === FIELD_MANAGER) ?? false;

/** The old entries, and those that others have made since. Otherwise a later server-side apply would conflict with ours. */
export function restoredManagers(
  stored: KubeObject,
  live: KubeObject,
  owners: ReadonlyMap<string, OwnerReference>,
): JsonMap[] {
  let text = toJson(stored.metadata.managedFields ?? []);
  for (const [oldUid, { uid }] of owners) if (oldUid) text = text.replaceAll(oldUid, uid);
  const entries = [...(parseJson(text) as JsonMap[]), ...(live.metadata.managedFields ?? [])];
  const idOf = ({ manager, operation, subresource }: JsonMap) => toJson([manager, operation, subresource]);
  const firsts = [...Map.groupBy(entries, idOf).values()].flatMap((same) => same.slice(0, 1));
  const kept = firsts.filter(({ manager }) => manager !== FIELD_MANAGER);
  // An empty list would mean "no change".
  return kept.length > 0 ? kept : [{}];
}

/** Returns a warning for each owner that is not there. */
export async function finishOwnership(cluster: Cluster, creation: Creation, created: KubeObject): Promise<Failure[]> {
  const { found, missing } = await findOwners(cluster, creation);
  let live: KubeObject | undefined = created;
  for (let tries = 1; live && live.metadata.uid === created.metadata.uid; tries++) {
    const present = live.metadata.ownerReferences ?? [];
    // Its controller may have adopted it meanwhile.
    const added = [...found.values()].filter(
      (owner) => !present.some(({ uid, controller }) => uid === owner.uid || (controller && owner.controller)),
    );
    // A patch of managedFields alone gives this manager no field.
    const metadata =
      added.length > 0
        ? { ownerReferences: [...present, ...added] }
        : { managedFields: restoredManagers(creation.stored, live, found) };
    try {
      await cluster.patch(live, { metadata });
      if (added.length === 0) break;
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 409)) throw error;
    }
    if (tries === PATCH_TRIES) throw new Error("it keeps changing");
    live = await cluster.get(created);
  }
  return missing.map(ownerDropped);
}
