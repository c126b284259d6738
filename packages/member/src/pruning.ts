import { retentionRules } from "@etcdward/config";
import { type CopyResult, iso, type LineageEnd, type PruneRequest } from "@etcdward/contracts";
import { planRetention } from "@etcdward/policy";
import { isLocked, writeDocument } from "@etcdward/runtime";
import type { Member } from "./member.ts";
import { removeLocalCopy } from "./removal.ts";

/** Applies `retention.local` to this node's disk, and reports every copy. It needs neither the bus nor the bucket. */
export async function pruneDisk(
  member: Member,
  { series, by, dryRun }: Omit<PruneRequest, "version">,
  signal: AbortSignal,
): Promise<CopyResult[]> {
  const { config, layout, shelf } = member;
  const copies = await shelf.copies();
  const { fates, marks } = planRetention(copies, retentionRules(config, "disk", series), Date.now());
  for (const { copy, endedAtMs } of dryRun ? [] : marks) {
    await writeDocument(shelf.sidecarPath(copy.name, "lineage"), {
      version: 1,
      snapshot: copy.name,
      endedAt: iso(endedAtMs),
    } satisfies LineageEnd);
  }
  const results: CopyResult[] = [];
  for (const { copy, action, reason } of fates) {
    const kept = { snapshot: copy.name, location: copy.location, outcome: "kept" } as const;
    if (action === "keep") results.push({ ...kept, reason });
    else if (isLocked(layout.locks.upload(copy.name))) results.push({ ...kept, reason: "Uploading" });
    else results.push({ reason, ...(await removeLocalCopy(member, copy.name, { by, reason, dryRun }, signal)) });
  }
  return results;
}
