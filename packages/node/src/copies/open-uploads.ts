// A note on disk for each upload that a crash would leave unfinished, so that this node clears its own and no others.
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { hasReason, OpenUpload, toOperatorError, tryDocument } from "@etcdward/contracts";
import { ifPresent, namesIn, tryLock, writeDocument } from "@etcdward/runtime";
import type { Destination } from "@etcdward/store";
import type { NodeContext } from "../context.ts";

const notePath = ({ layout }: NodeContext, destination: Destination, name: string) =>
  join(layout.uploadsTo(destination.name).open, `${name}.json`);

export function openUploadNotes(context: NodeContext, destination: Destination, snapshot: string) {
  const path = notePath(context, destination, snapshot);
  return {
    onOpen: (uploadId?: string) =>
      writeDocument(path, { version: 1, snapshot, uploadId, address: destination.address } satisfies OpenUpload),
    onClosed: () => rm(path, { force: true }),
  };
}

/** Clears what an earlier attempt at this snapshot left in the destination. The caller holds that upload's lock. */
export async function abortLeftovers(
  context: NodeContext,
  destination: Destination,
  name: string,
  signal: AbortSignal,
) {
  const path = notePath(context, destination, name);
  const text = await ifPresent(readFile(path, "utf8"));
  if (text === undefined) return;
  // Without an id, the writer died before the store's answer was noted, or the note is damaged.
  const { uploadId, address = destination.address } = tryDocument(OpenUpload, text) ?? {};
  try {
    if (address === destination.address)
      await destination.store.abortLeftovers(destination.keyOf(name), uploadId, signal);
    else context.log.warn({ snapshot: name }, `parts of an earlier upload stay in ${address}, which is no longer used`);
  } catch (error) {
    // A missing permission must not cost the backup itself.
    if (!hasReason(error, "AccessDenied", "StoreRefused")) throw error;
    const { message, reason, remedy } = toOperatorError(error);
    context.log.warn({ snapshot: name, reason, remedy }, `parts of an earlier upload stay in the store: ${message}`);
  }
  await rm(path, { force: true });
}

/** Does the same for every snapshot that nobody is uploading now, deleted ones included. */
export async function sweepDestination(context: NodeContext, destination: Destination, signal: AbortSignal) {
  const uploads = context.layout.uploadsTo(destination.name);
  for (const file of (await namesIn(uploads.open)).filter((each) => each.endsWith(".json"))) {
    const name = file.slice(0, -".json".length);
    using held = tryLock(uploads.lock(name));
    if (!held) continue;
    await abortLeftovers(context, destination, name, signal);
    if (!(await context.disk.has(name))) await rm(uploads.lock(name), { force: true });
  }
}
