// Clears away what a crash of this node left behind, and never anything of another's.
import { rmdir } from "node:fs/promises";
import { join } from "node:path";
import { parseSidecarName } from "@etcdward/contracts";
import { namesIn, removeOlderThan, TEMPORARY_SUFFIX, tryLock } from "@etcdward/runtime";
import { announce } from "../save/announce.ts";
import type { NodeContext } from "../context.ts";
import { stagingFolders } from "./staging.ts";

/** A small file is written without a lock, in moments; one this old was cut off. */
const ABANDONED_WRITE_MS = 60_000;
/** However short `history` is, a request is remembered for longer than the bus can redeliver it. */
const SHORTEST_MEMORY_MS = 86_400_000;
const KEPT_AT_ANY_AGE = 100;

/** The caller holds the member's lock, so no snapshot is being written. */
export async function sweepUnfinishedSnapshots({ layout }: NodeContext) {
  for (const folder of stagingFolders(layout)) {
    await removeOlderThan(folder, 0, TEMPORARY_SUFFIX);
    if (folder !== layout.temporary) await rmdir(folder).catch(() => {});
  }
}

/** Tidies stateDir, and announces any snapshot whose writer died before it could. False if the member is busy. */
export async function sweepDisk(context: NodeContext): Promise<boolean> {
  const { config, layout, disk } = context;
  using held = tryLock(layout.locks.member);
  if (!held) return false;
  await sweepUnfinishedSnapshots(context);
  await disk.writeWaitingTombstones();
  for (const file of await namesIn(layout.metadata)) {
    const sidecar = parseSidecarName(file);
    if (sidecar?.kind !== "manifest") continue;
    const manifest = (await disk.has(sidecar.snapshot)) && (await disk.readManifest(sidecar.snapshot));
    if (manifest) await announce(context, manifest);
    // A file that is missing may only have been moved aside, or its disk not mounted yet; its pin must outlast that.
    else if (manifest === false) await disk.forgetIfOlderThan(sidecar.snapshot, config.history);
  }
  const spools = (await namesIn(layout.history)).map((name) => join(layout.history, name));
  for (const folder of [
    ...spools,
    config.stateDir,
    layout.metadata,
    layout.tombstones,
    layout.journal,
    layout.outbox,
    ...["s3", ...(await namesIn(layout.destinations))].map((name) => layout.uploadsTo(name).open),
  ]) {
    await removeOlderThan(folder, ABANDONED_WRITE_MS, TEMPORARY_SUFFIX);
  }
  // A clock that runs ahead makes everything look old, and a forgotten request would be carried out again.
  const spare = config.history < SHORTEST_MEMORY_MS ? 0 : KEPT_AT_ANY_AGE;
  for (const folder of [layout.tombstones, layout.outbox, ...spools])
    await removeOlderThan(folder, config.history, "", spare);
  await removeOlderThan(layout.journal, Math.max(config.history, SHORTEST_MEMORY_MS), "", KEPT_AT_ANY_AGE);
  return true;
}
