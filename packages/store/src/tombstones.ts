import { Tombstone, tryDocument } from "@etcdward/contracts";
import type { Destination } from "./destination.ts";

/** A deleter sends its request this soon after its tombstone, or not at all. */
export const DELETE_WITHIN_MS = 120_000;
/** So an object that is still there after this long is no longer being deleted. */
export const GIVEN_UP_AFTER_MS = 300_000;

/** One that cannot be read is not withdrawn. */
export const isWithdrawn = (text: string) => tryDocument(Tombstone, text)?.withdrawn === true;

/** Whether somebody may be about to delete this object. */
export async function isBeingDeleted(destination: Destination, name: string, signal: AbortSignal): Promise<boolean> {
  const tombstone = await destination.readSidecar(name, "tombstone", signal);
  if (!tombstone || isWithdrawn(tombstone.text)) return false;
  const { store } = destination;
  const written = await store.head(destination.sidecarKey(name, "tombstone"), signal);
  return written !== undefined && store.nowMs() - written.storedAtMs < GIVEN_UP_AFTER_MS;
}

/** Lets a snapshot that was deleted from here be stored again. */
export async function withdrawTombstone(destination: Destination, name: string, signal: AbortSignal) {
  const tombstone = tryDocument(Tombstone, (await destination.readSidecar(name, "tombstone", signal))?.text);
  if (tombstone) await destination.writeSidecar(name, "tombstone", { ...tombstone, withdrawn: true }, signal);
}
