// Puts what was done to snapshots on record.
import type { ChangeRequest, Copy, CopyResult } from "@etcdward/contracts";
import type { HistoryEntry } from "@etcdward/node";
import { sharedFacts } from "@etcdward/policy";
import { clusterOf } from "../ownership.ts";
import type { Places } from "../places.ts";

/** Nothing for a copy that stays, or for one on a disk: each node records its own. */
export function deletionIn(
  { snapshot, destination = "local", outcome }: CopyResult,
  why: { by: string; reason: string; cluster?: string | undefined },
): HistoryEntry[] {
  const isGone = destination !== "local" && (outcome === "deleted" || outcome === "hidden");
  return isGone ? [{ kind: "deleted", snapshot, destination, ...why }] : [];
}

/** `copies` are each snapshot's, as they were before. A pin or an unpin is told once, however many copies it reached. */
export async function recordChange(
  { history, log, publish }: Places,
  { action, by, reason, at }: ChangeRequest,
  copies: ReadonlyMap<string, Copy[]>,
  results: readonly CopyResult[],
) {
  // A rescue host that was told no cluster still records under the snapshot's own.
  const clusterFor = (snapshot: string) => clusterOf(copies.get(snapshot) ?? []);
  if (action === "delete") {
    const why = ({ snapshot }: CopyResult) => ({ by, reason: "Requested", cluster: clusterFor(snapshot) });
    return history.add(results.flatMap((result) => deletionIn(result, why(result))));
  }
  const kind = action === "pin" ? "pinned" : "unpinned";
  const changed = [...new Set(results.flatMap(({ snapshot, outcome }) => (outcome === kind ? snapshot : [])))]
    .filter((snapshot) => kind === "pinned" || sharedFacts(copies.get(snapshot) ?? []).pinned)
    .map((snapshot) => ({ snapshot, by, ...(kind === "pinned" && reason && { reason }) }));
  await history.add(changed.map((data): HistoryEntry => ({ kind, at, cluster: clusterFor(data.snapshot), ...data })));
  try {
    for (const data of changed) {
      const node = copies.get(data.snapshot)?.find(({ manifest }) => manifest)?.manifest?.node ?? null;
      await publish(node, { type: `snapshot.${kind}`, key: `${data.snapshot} ${at}`, data });
    }
  } catch (error) {
    log.warn({ err: error }, `cannot publish snapshot.${kind}`);
  }
}
