import {
  type CopyResult,
  fromObjectLabels,
  hasReason,
  iso,
  OperatorError,
  PINNED,
  Tombstone,
  tryDocument,
} from "@etcdward/contracts";
import { Scope } from "@etcdward/runtime";
import { type Destination, DIGEST_LABEL } from "./destination.ts";
import { readPin } from "./notes.ts";
import type { ObjectDetails } from "./object-store.ts";
import { DELETE_WITHIN_MS, isBeingDeleted } from "./tombstones.ts";
import { isRefusal, isSnapshot, reportOn, type Verdict } from "./verdicts.ts";

export interface Removal extends Pick<Tombstone, "cluster" | "by" | "reason"> {
  dryRun: boolean;
  /** A node has, or may have, a copy that is yet to upload. The tombstone then stops that upload. */
  mayStillArrive?: boolean;
}

const locked = (untilMs: number): Verdict => ({
  outcome: "refused",
  reason: "ObjectLocked",
  message: `Object Lock protects it ${untilMs === Infinity ? "under a legal hold" : `until ${iso(untilMs)}`}, so nothing was deleted`,
  remedy: "Retention tries again at every pass. Repeat a `delete` once the lock has ended.",
});

const tooSlow = () =>
  new OperatorError("the store did not finish the deletion in time", {
    reason: "StoreTimeout",
    remedy: "Check the store, and run the command again.",
    retryable: true,
  });

const HIDDEN: Verdict = {
  outcome: "hidden",
  reason: "Versioned",
  message: "the bucket is versioned, so the object is hidden and its data is still stored",
  remedy: "Give the bucket a lifecycle rule that expires noncurrent versions.",
};

/**
 * Deletes a destination's copy, unless it is pinned. No lease can fence a store, so the order is the guard: tombstone, then
 * read the pin, then the object, and the manifest last. A pin does the opposite, so of two that race, one sees the
 * other. A tombstone is withdrawn only after a refusal, and only if no other deleter may be relying on it.
 */
export const removeSnapshot = (
  destination: Destination,
  name: string,
  removal: Removal,
  signal: AbortSignal,
): Promise<CopyResult> => reportOn(destination, name, signal, () => remove(destination, name, removal, signal));

async function remove(
  destination: Destination,
  name: string,
  { cluster, by, reason, dryRun, mayStillArrive }: Removal,
  signal: AbortSignal,
): Promise<Verdict> {
  const isPinned = async () => (await readPin(destination, name, signal)).pinned;
  // The pin first: unlike a HEAD, its read tells a missing bucket from a missing key.
  const pinned = await isPinned();
  const object = await destination.lookUp(name, signal);
  if (!(await isSnapshot(destination, name, signal))) return { outcome: "not-found" };
  if (object && pinned) return PINNED;
  if (object?.lockedUntilMs && object.lockedUntilMs > destination.store.nowMs()) return locked(object.lockedUntilMs);
  const gone: Verdict = { outcome: object ? "deleted" : "not-found" };
  if (dryRun || (!object && !mayStillArrive && !(await destination.readSidecar(name, "manifest", signal)))) return gone;

  const tombstone: Tombstone = { version: 1, snapshot: name, cluster, at: iso(Date.now()), by, reason };
  using patience = new Scope(signal, DELETE_WITHIN_MS, tooSlow);
  const isAlone = await writeTombstone(destination, tombstone, signal);
  if (object && (await isPinned())) return PINNED;
  let hidden: boolean;
  try {
    hidden = object !== undefined && (await deleteObject(destination, object, patience.signal));
  } catch (error) {
    if (isAlone && isRefusal(error)) await withdraw(destination, tombstone, signal).catch(() => {});
    throw error;
  }
  // The snapshot is gone whatever happens to its manifest, and a later sweep removes one that stays.
  await destination.deleteSidecar(name, "manifest", signal).catch(() => {});
  if (object && mayHaveCompanion(object))
    await destination.store.remove(destination.companionKey(name), signal).catch(() => {});
  return hidden ? HIDDEN : gone;
}

/** Says whether no other deletion was under way. */
async function writeTombstone(destination: Destination, tombstone: Tombstone, signal: AbortSignal) {
  const name = tombstone.snapshot;
  if (await destination.createSidecar(name, "tombstone", tombstone, signal)) return true;
  const isAlone = !(await isBeingDeleted(destination, name, signal));
  await destination.writeSidecar(name, "tombstone", tombstone, signal);
  return isAlone;
}

/** By writing, since a store that refuses deletions would refuse this one too. */
async function withdraw(destination: Destination, own: Tombstone, signal: AbortSignal) {
  const found = tryDocument(Tombstone, (await destination.readSidecar(own.snapshot, "tombstone", signal))?.text);
  if (found?.at === own.at && found.by === own.by)
    await destination.writeSidecar(own.snapshot, "tombstone", { ...own, withdrawn: true }, signal);
}

/** Any but our own from outside k3s, which are spared the call. */
const mayHaveCompanion = ({ metadata }: ObjectDetails) =>
  !metadata?.[DIGEST_LABEL] || fromObjectLabels(metadata) !== undefined;

/** Says whether the object was only hidden. */
async function deleteObject(
  destination: Destination,
  { key, lockedUntilMs, versionId }: ObjectDetails,
  signal: AbortSignal,
): Promise<boolean> {
  signal.throwIfAborted();
  // Object Lock forces versioning on, and there the lock was the protection wanted. Other versioned buckets keep
  // their versions on purpose.
  if (lockedUntilMs !== undefined && versionId) {
    try {
      await destination.store.remove(key, signal, versionId);
      if (!(await destination.store.head(key, signal))) return false;
    } catch (error) {
      if (!hasReason(error, "AccessDenied")) throw error;
    }
  }
  return (await destination.store.remove(key, signal)).hidden;
}
