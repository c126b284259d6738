import { type CopyResult, iso, type Pin } from "@etcdward/contracts";
import type { Folder } from "./folder.ts";
import { isSnapshot, reportOn, type Verdict } from "./verdicts.ts";

interface Pinning {
  by: string;
  dryRun: boolean;
  /** A node has, or may have, a copy that is yet to upload. The pin then waits for it. */
  mayStillArrive: boolean;
}

/**
 * The pin is written first, and counts only if there is no tombstone afterwards; a delete does the opposite. A pin
 * that lost such a race is left in place, since another caller may have been promised it.
 */
export function pinSnapshot(
  folder: Folder,
  name: string,
  { by, dryRun, mayStillArrive }: Pinning,
  signal: AbortSignal,
): Promise<CopyResult> {
  return reportOn(folder, name, signal, async (): Promise<Verdict> => {
    const hasTombstone = async () => (await folder.readSidecar(name, "tombstone", signal)) !== undefined;
    const doomed = await hasTombstone();
    const stored = (await isSnapshot(folder, name, signal)) && (await folder.lookUp(name, signal)) !== undefined;
    if (!stored && (doomed || !mayStillArrive)) return { outcome: "not-found" };
    if (!doomed && !dryRun)
      await folder.writeSidecar(
        name,
        "pin",
        { version: 1, snapshot: name, at: iso(Date.now()), by } satisfies Pin,
        signal,
      );
    if (!doomed && !(await hasTombstone())) return { outcome: stored ? "pinned" : "not-found" };
    return {
      outcome: "refused",
      reason: "BeingDeleted",
      message: "its deletion has begun, so a pin would not protect it",
      remedy: `Copy it elsewhere now. If that deletion was given up, remove ${folder.sidecarKey(name, "tombstone")} and pin again.`,
    };
  });
}

export function unpinSnapshot(
  folder: Folder,
  name: string,
  { dryRun }: Pinning,
  signal: AbortSignal,
): Promise<CopyResult> {
  return reportOn(folder, name, signal, async () => {
    if ((await folder.readSidecar(name, "pin", signal)) && !dryRun) await folder.deleteSidecar(name, "pin", signal);
    const stored = (await isSnapshot(folder, name, signal)) && (await folder.lookUp(name, signal));
    return { outcome: stored ? "unpinned" : "not-found" };
  });
}
