import { rm } from "node:fs/promises";
import { type CopyResult, iso, PINNED, toFailure, type Tombstone } from "@etcdward/contracts";
import { lock, writeDocument } from "@etcdward/runtime";
import type { Member } from "./member.ts";

type Removal = Pick<Tombstone, "by" | "reason"> & { dryRun: boolean };

/** Deletes this node's copy, unless it is pinned, and records why. */
export async function removeLocalCopy(
  member: Member,
  name: string,
  { by, reason, dryRun }: Removal,
  signal: AbortSignal,
): Promise<CopyResult> {
  const { config, shelf, log } = member;
  const subject = { snapshot: name, location: shelf.locationOf(name) };
  if (!(await shelf.copyOf(name))) return { ...subject, outcome: "not-found" };
  try {
    using _ = await lock(member.layout.locks.shelf, signal);
    if (await shelf.isPinned(name)) return { ...subject, ...PINNED };
    if (dryRun) return { ...subject, outcome: "deleted" };

    const upload = (await shelf.readDelivery(name))?.upload;
    const neverUploaded = member.folder !== undefined && upload !== undefined && upload !== "uploaded";
    const tombstone: Tombstone = {
      version: 1,
      snapshot: name,
      cluster: config.cluster,
      at: iso(Date.now()),
      by,
      reason,
    };
    const record = () => writeDocument(shelf.sidecarPath(name, "tombstone"), tombstone);
    // On a full disk, the file has to go before its tombstone fits.
    const recorded = await record().then(
      () => true,
      (error: unknown) => (toFailure(error).reason === "DiskFull" ? false : Promise.reject(error)),
    );
    const companion = shelf.companionOf(name);
    await rm(shelf.pathOf(name), { force: true });
    await rm(companion, { force: true }).catch(() => {});
    if (!recorded) await record();
    await member.outbox.add({ type: "snapshot.deleted", key: name, data: { ...subject, reason, by, neverUploaded } });
    await shelf.forget(name);
    if (!neverUploaded) log.info({ snapshot: name, reason, by }, "local copy deleted");
    else
      log.warn({ snapshot: name, reason, by, tell: true }, `deleted the only copy of ${name}, which never reached S3`);
    return { ...subject, outcome: "deleted" };
  } catch (error) {
    signal.throwIfAborted();
    return { ...subject, outcome: "failed", ...toFailure(error) };
  }
}
