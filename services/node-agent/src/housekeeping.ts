import { OperatorError } from "@etcdward/contracts";
import { type Member, pruneDisk, sweepBucket, sweepDisk } from "@etcdward/member";
import { type Bell, repeat, together } from "@etcdward/runtime";

const SOON_MS = 2000;

/** Keeps this node's disk within its retention, and sweeps up its own leftovers. `taken` rings after each snapshot. */
export function keepHouse(member: Member, taken: Bell, stop: AbortSignal) {
  const { config, log } = member;
  const everyMs = Math.max(config.reconcile.interval, SOON_MS);
  const prune = async (signal: AbortSignal) => {
    const results = await pruneDisk(member, { by: `agent@${config.node}`, dryRun: false }, signal);
    const failed = results.find(({ outcome }) => outcome === "failed");
    if (failed)
      throw new OperatorError(failed.message ?? "", {
        reason: failed.reason ?? "Internal",
        remedy: failed.remedy ?? "",
      });
    const waiting = results.some(({ reason }) => reason === "WithinGrace" || reason === "Uploading");
    return waiting ? Math.min(everyMs, Math.max(config.reconcile.grace / 2, SOON_MS)) : everyMs;
  };
  // Separate loops, so that a dead store holds up nothing on disk.
  return together(stop, [
    (signal) => repeat(signal, { what: "pruning the disk", log, everyMs, bell: taken }, () => prune(signal)),
    (signal) =>
      repeat(signal, { what: "tidying the disk", log, everyMs }, async () =>
        (await sweepDisk(member)) ? everyMs : SOON_MS,
      ),
    (signal) =>
      repeat(
        signal,
        { what: "aborting leftover uploads", log, everyMs: Math.min(everyMs, config.upload.retryInterval) },
        () => sweepBucket(member, signal),
      ),
  ]);
}
