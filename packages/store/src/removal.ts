import { type CopyResult, fromObjectLabels, hasReason, iso, PINNED, type Tombstone } from "@etcdward/contracts";
import type { ObjectDetails } from "./bucket.ts";
import { DIGEST_LABEL, type Folder } from "./folder.ts";
import { isSnapshot, reportOn, type Verdict } from "./verdicts.ts";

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

const HIDDEN: Verdict = {
  outcome: "hidden",
  reason: "Versioned",
  message: "the bucket is versioned, so the object is hidden and its data is still stored",
  remedy: "Give the bucket a lifecycle rule that expires noncurrent versions.",
};

/**
 * Deletes the bucket's copy, unless it is pinned. No lease can fence S3, so the order is the guard: tombstone, then
 * read the pin, then the object, and the manifest last. A pin does the opposite, so of two that race, one sees the
 * other. A tombstone is never taken back: another deleter may be relying on it.
 */
export const removeSnapshot = (
  folder: Folder,
  name: string,
  removal: Removal,
  signal: AbortSignal,
): Promise<CopyResult> => reportOn(folder, name, signal, () => remove(folder, name, removal, signal));

async function remove(
  folder: Folder,
  name: string,
  { cluster, by, reason, dryRun, mayStillArrive }: Removal,
  signal: AbortSignal,
): Promise<Verdict> {
  const isPinned = async () => (await folder.readSidecar(name, "pin", signal)) !== undefined;
  // The pin first: unlike a HEAD, its read tells a missing bucket from a missing key.
  const pinned = await isPinned();
  const object = await folder.lookUp(name, signal);
  if (!(await isSnapshot(folder, name, signal))) return { outcome: "not-found" };
  if (object && pinned) return PINNED;
  if (object?.lockedUntilMs && object.lockedUntilMs > folder.bucket.nowMs()) return locked(object.lockedUntilMs);
  const gone: Verdict = { outcome: object ? "deleted" : "not-found" };
  if (dryRun || (!object && !mayStillArrive && !(await folder.readSidecar(name, "manifest", signal)))) return gone;

  const tombstone: Tombstone = { version: 1, snapshot: name, cluster, at: iso(Date.now()), by, reason };
  await folder.writeSidecar(name, "tombstone", tombstone, signal);
  if (object && (await isPinned())) return PINNED;
  const hidden = object !== undefined && (await deleteObject(folder, object, signal));
  // The snapshot is gone whatever happens to its manifest, and a later sweep removes one that stays.
  await folder.deleteSidecar(name, "manifest", signal).catch(() => {});
  if (object && mayHaveCompanion(object)) await folder.bucket.delete(folder.companionKey(name), signal).catch(() => {});
  return hidden ? HIDDEN : gone;
}

/** Any but our own from outside k3s, which are spared the call. */
const mayHaveCompanion = ({ metadata }: ObjectDetails) =>
  !metadata[DIGEST_LABEL] || fromObjectLabels(metadata) !== undefined;

/** Says whether the object was only hidden. */
async function deleteObject(
  folder: Folder,
  { key, lockedUntilMs, versionId }: ObjectDetails,
  signal: AbortSignal,
): Promise<boolean> {
  // Object Lock forces versioning on, and there the lock was the protection wanted. Other versioned buckets keep
  // their versions on purpose.
  if (lockedUntilMs !== undefined && versionId) {
    try {
      await folder.bucket.delete(key, signal, versionId);
      if (!(await folder.bucket.head(key, signal))) return false;
    } catch (error) {
      if (!hasReason(error, "AccessDenied")) throw error;
    }
  }
  return (await folder.bucket.delete(key, signal)).hidden;
}
