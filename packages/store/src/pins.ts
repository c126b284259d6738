import { type CopyResult, formatDuration, type Pin } from "@etcdward/contracts";
import type { Destination } from "./destination.ts";
import { removePin } from "./notes.ts";
import { GIVEN_UP_AFTER_MS, isBeingDeleted } from "./tombstones.ts";
import { isSnapshot, reportOn, type Verdict } from "./verdicts.ts";

const BEING_DELETED: Verdict = {
  outcome: "refused",
  reason: "BeingDeleted",
  message: "its deletion has begun, so a pin would not protect it",
  remedy: `Fetch it now. If it is still there in ${formatDuration(GIVEN_UP_AFTER_MS)}, that deletion was given up: pin it again.`,
};

const isStored = async (destination: Destination, name: string, signal: AbortSignal) =>
  (await isSnapshot(destination, name, signal)) && (await destination.lookUp(name, signal)) !== undefined;

/**
 * The pin is written first, and counts only if there is no tombstone afterwards; a delete does the opposite. A pin
 * that lost such a race is left in place, since another caller may have been promised it. With `mayStillArrive`, a
 * node has a copy that may be on its way, and the pin waits for it.
 */
export function pinSnapshot(
  destination: Destination,
  pin: Pin,
  { dryRun, mayStillArrive }: { dryRun: boolean; mayStillArrive: boolean },
  signal: AbortSignal,
): Promise<CopyResult> {
  const name = pin.snapshot;
  return reportOn(destination, name, signal, async (): Promise<Verdict> => {
    const doomed = await isBeingDeleted(destination, name, signal);
    const stored = await isStored(destination, name, signal);
    if (!stored && (!mayStillArrive || (await destination.readSidecar(name, "tombstone", signal))))
      return { outcome: "not-found" };
    if (doomed) return BEING_DELETED;
    if (!dryRun) await destination.writeSidecar(name, "pin", pin, signal);
    if (await isBeingDeleted(destination, name, signal)) return BEING_DELETED;
    return { outcome: stored ? "pinned" : "not-found" };
  });
}

export function unpinSnapshot(
  destination: Destination,
  name: string,
  { dryRun, ends }: { dryRun: boolean; ends: readonly string[] },
  signal: AbortSignal,
): Promise<CopyResult> {
  return reportOn(destination, name, signal, async () => {
    const stored = await isStored(destination, name, signal);
    if (!dryRun) await removePin(destination, name, stored ? ends : [], signal);
    return { outcome: stored ? "unpinned" : "not-found" };
  });
}
