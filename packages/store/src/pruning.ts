import { type CopyResult, iso, type LineageEnd, Manifest, parseDocument, Tombstone } from "@etcdward/contracts";
import { planSidecarExpiry, type RetentionPlan, type StaleSidecars } from "@etcdward/policy";
import pMap from "p-map";
import type { Folder } from "./folder.ts";
import { removeSnapshot } from "./removal.ts";
import type { Sidecars, Survey } from "./survey.ts";

const DELETIONS_AT_ONCE = 4;

interface Pruning {
  cluster: string;
  by: string;
  dryRun: boolean;
  /** Told of each attempted deletion as it ends, with the planner's reason. */
  onRemoval?(result: CopyResult, reason: string): Promise<void>;
}

/** Carries out a retention plan on the bucket, oldest first, and reports every copy. */
export async function pruneBucket(
  folder: Folder,
  { fates, marks }: RetentionPlan,
  pruning: Pruning,
  signal: AbortSignal,
): Promise<CopyResult[]> {
  const { cluster, by, dryRun } = pruning;
  for (const { copy, endedAtMs } of dryRun ? [] : marks) {
    await folder.writeSidecar(
      copy.name,
      "lineage",
      { version: 1, snapshot: copy.name, endedAt: iso(endedAtMs) } satisfies LineageEnd,
      signal,
    );
  }
  const results = fates.map(({ copy, reason }): CopyResult => ({
    snapshot: copy.name,
    location: copy.location,
    outcome: "kept",
    reason,
  }));
  let outage: CopyResult | undefined;
  const remove = async ([index, { copy, reason }]: [number, RetentionPlan["fates"][number]]) => {
    // After a timeout or a refusal the rest are not tried: each try leaves a tombstone, which holds off a pin.
    const result = outage
      ? { ...outage, snapshot: copy.name, location: copy.location }
      : await removeSnapshot(folder, copy.name, { cluster, by, reason, dryRun }, signal);
    if (result.outcome === "unreachable" || result.reason === "AccessDenied") outage ??= result;
    // A pin that the listing had not shown yet keeps it like any other.
    results[index] =
      result.reason === "Pinned"
        ? { snapshot: copy.name, location: copy.location, outcome: "kept", reason: "Pinned" }
        : { reason, ...result };
    if (!dryRun) await pruning.onRemoval?.(results[index], reason);
  };
  await pMap(
    [...fates.entries()].filter(([, { action }]) => action === "delete"),
    remove,
    { concurrency: DELETIONS_AT_ONCE, signal },
  );
  return results;
}

/**
 * Removes this cluster's metadata once it has served its time: tombstones and proofs after `historyMs`, and the sidecars of
 * snapshots that are gone or never came. Whatever cannot be read, or is another cluster's, stays.
 */
export async function expireSidecars(
  folder: Folder,
  survey: Survey,
  cluster: string,
  historyMs: number,
  signal: AbortSignal,
) {
  const { stale, oldProofs } = planSidecarExpiry(survey, cluster, historyMs);
  const expire = async ({ name, listed, expired, orphaned }: StaleSidecars<Sidecars>) => {
    const kind = listed.tombstone ? "tombstone" : "manifest";
    const owner = await folder.readSidecar(name, kind, signal);
    // Another ETag means that it was written again since the listing, and is not old at all.
    if (!owner || owner.etag !== listed[kind]?.etag || !isOwnedBy(cluster, kind, owner.text)) return;
    if (orphaned && !(await folder.lookUp(name, signal))) {
      for (const other of ["pin", "lineage", "proof", "adoption", "manifest"] as const)
        if (listed[other]) await folder.deleteSidecar(name, other, signal);
    }
    if (expired) await folder.deleteSidecar(name, "tombstone", signal);
  };
  await pMap(stale, expire, { concurrency: DELETIONS_AT_ONCE, signal });
  for (const name of oldProofs) await folder.deleteSidecar(name, "proof", signal);
}

function isOwnedBy(cluster: string, kind: "tombstone" | "manifest", text: string): boolean {
  try {
    return (
      parseDocument<{ cluster: string }>(kind === "tombstone" ? Tombstone : Manifest, text, kind).cluster === cluster
    );
  } catch {
    return false;
  }
}
