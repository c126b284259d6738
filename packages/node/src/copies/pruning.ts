import { retentionRules } from "@etcdward/config";
import { type Copy, type CopyResult, iso, type LineageEnd, type PruneRequest } from "@etcdward/contracts";
import { createdAtMs, planRetention } from "@etcdward/policy";
import { isLocked, writeDocument } from "@etcdward/runtime";
import type { NodeContext } from "../context.ts";
import { localSubject, removeLocalCopy } from "./removal.ts";
import { destinationsWith } from "./upload-state.ts";

/** Long enough for a person to hear of a wrong clock, and to set it right. */
const CLOCK_IN_DOUBT_MS = 86_400_000;

/** A disk has only its node's clock, so no former lineage expires there just after that has jumped ahead. */
export function planDisk({ config, clockJumps }: NodeContext, copies: readonly Copy[], series: string | undefined) {
  const rules = retentionRules(config, undefined, series);
  // The time first: a jump between the two readings must not go unnoticed.
  const nowMs = Date.now();
  const isInDoubt = clockJumps && clockJumps.lastAgoMs < CLOCK_IN_DOUBT_MS;
  return planRetention(copies, isInDoubt ? { ...rules, formerLineagesMs: Infinity } : rules, nowMs);
}

/** Applies `retention.local` to these, the copies on this node's disk, and reports each. */
export async function pruneDisk(
  context: NodeContext,
  copies: readonly Copy[],
  { series, by, dryRun }: Omit<PruneRequest, "version">,
  signal: AbortSignal,
): Promise<CopyResult[]> {
  const { layout, disk, destinations } = context;
  const isUploading = (name: string) => destinations.some((each) => isLocked(layout.uploadsTo(each.name).lock(name)));
  const { fates, marks } = planDisk(context, copies, series);
  for (const { copy, endedAtMs } of dryRun ? [] : marks) {
    await writeDocument(disk.sidecarPath(copy.name, "lineage"), {
      version: 1,
      snapshot: copy.name,
      endedAt: iso(endedAtMs),
    } satisfies LineageEnd);
  }
  const results: CopyResult[] = [];
  for (const { copy, action, reason } of fates) {
    const kept = { ...localSubject(context, copy.name), outcome: "kept" } as const;
    if (action === "keep") results.push({ ...kept, reason });
    else if (isUploading(copy.name)) results.push({ ...kept, reason: "Uploading" });
    else results.push({ reason, ...(await removeLocalCopy(context, copy.name, { by, reason, dryRun }, signal)) });
  }
  return results;
}

/** A base is of no use without its segments, so once every destination has it only the newest stays on this disk. */
export async function pruneLocalBases(context: NodeContext, signal: AbortSignal) {
  const { config, disk, destinations } = context;
  const bases = (await disk.copies()).filter(({ manifest }) => manifest?.base && manifest.cluster === config.cluster);
  const { local } = config.retention;
  const removal = { by: `agent@${config.node}`, reason: "BeyondRetention", dryRun: false };
  for (const [rank, { name, pinned }] of bases.sort((a, b) => createdAtMs(b) - createdAtMs(a)).entries()) {
    const isStored = (await destinationsWith(disk, name, destinations)).length === destinations.length;
    if (rank > 0 && !pinned && (isStored || (local !== "all" && rank >= local)))
      await removeLocalCopy(context, name, removal, signal);
  }
}
