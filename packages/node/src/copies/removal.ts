import { rm } from "node:fs/promises";
import { type CopyResult, iso, PINNED, toFailure, type Tombstone } from "@etcdward/contracts";
import { lock } from "@etcdward/runtime";
import type { NodeContext } from "../context.ts";
import { destinationsWith } from "./upload-state.ts";

type Removal = Pick<Tombstone, "by" | "reason"> & { dryRun: boolean };

export const localSubject = ({ disk }: NodeContext, name: string) => ({
  snapshot: name,
  location: disk.locationOf(name),
  destination: "local",
});

/** Deletes this node's copy, unless it is pinned, and records why. */
export async function removeLocalCopy(
  context: NodeContext,
  name: string,
  { by, reason, dryRun }: Removal,
  signal: AbortSignal,
): Promise<CopyResult> {
  const { config, disk, log } = context;
  const subject = localSubject(context, name);
  if (!(await disk.copyOf(name))) return { ...subject, outcome: "not-found" };
  try {
    using _ = await lock(context.layout.locks.copies, signal);
    if ((await disk.readPin(name)).pinned) return { ...subject, ...PINNED };
    if (dryRun) return { ...subject, outcome: "deleted" };

    const { destinations } = context;
    const isOurs = destinations.length > 0 && (await disk.readUploadState(name)) !== undefined;
    const neverUploaded = isOurs && (await destinationsWith(disk, name, destinations)).length === 0;
    const tombstone: Tombstone = {
      version: 1,
      snapshot: name,
      cluster: config.cluster,
      at: iso(Date.now()),
      by,
      reason,
    };
    await disk.addTombstone(tombstone);
    const companion = disk.companionOf(name);
    await rm(disk.pathOf(name), { force: true });
    await rm(companion, { force: true }).catch(() => {});
    // On a full disk, the file has to go before its tombstone fits, and even then another writer may take the room.
    await disk.writeWaitingTombstones();
    await context.outbox.add({ type: "snapshot.deleted", key: name, data: { ...subject, reason, by, neverUploaded } });
    // A disk that rotates files which the destinations have loses no backup.
    if (neverUploaded || reason === "Requested")
      await context.history.add({ kind: "deleted", snapshot: name, destination: "local", by, reason });
    await disk.forget(name);
    if (!neverUploaded) log.info({ snapshot: name, reason, by }, "local copy deleted");
    else
      log.warn(
        { snapshot: name, reason, by, tell: true },
        `deleted the only copy of ${name}, which reached no destination`,
      );
    return { ...subject, outcome: "deleted" };
  } catch (error) {
    signal.throwIfAborted();
    return { ...subject, outcome: "failed", ...toFailure(error) };
  }
}
