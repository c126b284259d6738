import { type CopyResult, iso, type LineageEnd, Manifest, Tombstone, tryDocument } from "@etcdward/contracts";
import { planSidecarExpiry, type RetentionPlan, type StaleSidecars } from "@etcdward/policy";
import pMap from "p-map";
import type { Destination } from "./destination.ts";
import type { Sidecars } from "./read-copy.ts";
import { removeSnapshot } from "./removal.ts";
import type { Scan } from "./scan.ts";
import { isWithdrawn } from "./tombstones.ts";
import { resultIn } from "./verdicts.ts";

const DELETIONS_AT_ONCE = 4;

interface Pruning {
  cluster: string;
  by: string;
  dryRun: boolean;
  /** Told of each attempted deletion as it ends, with the planner's reason. */
  onRemoval?(result: CopyResult, reason: string): Promise<void>;
}

/** Carries out a retention plan on a destination, oldest first, and reports every copy. */
export async function pruneDestination(
  destination: Destination,
  { fates, marks }: RetentionPlan,
  pruning: Pruning,
  signal: AbortSignal,
): Promise<CopyResult[]> {
  const { cluster, by, dryRun } = pruning;
  for (const { copy, endedAtMs } of dryRun ? [] : marks) {
    await destination.writeSidecar(
      copy.name,
      "lineage",
      { version: 1, snapshot: copy.name, endedAt: iso(endedAtMs) } satisfies LineageEnd,
      signal,
    );
  }
  const results = fates.map(({ copy, reason }) => resultIn(destination, copy.name, { outcome: "kept", reason }));
  let outage: CopyResult | undefined;
  const remove = async ([index, { copy, reason }]: [number, RetentionPlan["fates"][number]]) => {
    // After a timeout or a refusal the rest are not tried: each try leaves a tombstone, which holds off a pin.
    const result = outage
      ? { ...outage, snapshot: copy.name, location: copy.location }
      : await removeSnapshot(destination, copy.name, { cluster, by, reason, dryRun }, signal);
    if (result.outcome === "unreachable" || result.reason === "AccessDenied") outage ??= result;
    // A pin that the listing had not shown yet keeps it like any other.
    results[index] =
      result.reason === "Pinned"
        ? resultIn(destination, copy.name, { outcome: "kept", reason: "Pinned" })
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
export async function expireSidecars(scan: Scan, cluster: string, historyMs: number, signal: AbortSignal) {
  const { destination } = scan;
  const { stale, oldProofs } = planSidecarExpiry(scan, cluster, historyMs);
  const expire = async ({ name, listed, expired, orphaned }: StaleSidecars<Sidecars>) => {
    const kind = listed.tombstone ? "tombstone" : "manifest";
    const owner = await destination.readSidecar(name, kind, signal);
    // Another ETag means that it was written again since the listing, and is not old at all.
    if (!owner || owner.etag !== listed[kind]?.etag || !isOwnedBy(cluster, kind, owner.text)) return;
    // With its tombstone withdrawn, the snapshot may be on its way back.
    if (orphaned && (expired || !isWithdrawn(owner.text)) && !(await destination.lookUp(name, signal))) {
      for (const other of [
        "pin",
        "unpin",
        "lineage",
        "ordinal",
        "proof",
        "archived",
        "adoption",
        "provenance",
        "manifest",
      ] as const)
        if (listed[other]) await destination.deleteSidecar(name, other, signal);
    }
    if (expired) await destination.deleteSidecar(name, "tombstone", signal);
  };
  await pMap(stale, expire, { concurrency: DELETIONS_AT_ONCE, signal });
  for (const name of oldProofs) await destination.deleteSidecar(name, "proof", signal);
}

const isOwnedBy = (cluster: string, kind: "tombstone" | "manifest", text: string) =>
  tryDocument<{ cluster: string }>(kind === "tombstone" ? Tombstone : Manifest, text)?.cluster === cluster;
