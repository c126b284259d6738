// A note on disk for each multipart upload under way, so that this node can abort its own leftovers and no others.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { hasReason, OpenUpload, toOperatorError } from "@etcdward/contracts";
import { namesIn, readDocument, tryLock, writeDocument } from "@etcdward/runtime";
import type { Folder } from "@etcdward/store";
import type { Member } from "./member.ts";

const notePath = ({ layout }: Member, name: string) => join(layout.openUploads, `${name}.json`);

export const multipartNotes = (member: Member, name: string) => ({
  onMultipartOpen: (uploadId?: string) =>
    writeDocument(notePath(member, name), { version: 1, snapshot: name, uploadId } satisfies OpenUpload),
  onMultipartClosed: () => rm(notePath(member, name), { force: true }),
});

/** Aborts what an earlier attempt at this snapshot left in the bucket. The caller holds the snapshot's upload lock. */
export async function abortLeftoverParts(member: Member, folder: Folder, name: string, signal: AbortSignal) {
  const key = folder.keyOf(name);
  try {
    const note = await readDocument(notePath(member, name), OpenUpload);
    if (!note) return;
    // Without an id, the writer died before the store's answer was noted.
    const ids = note.uploadId ? [note.uploadId] : await folder.bucket.openMultiparts(key, signal);
    for (const id of ids) await folder.bucket.abortMultipart(key, id, signal);
  } catch (error) {
    // A missing permission must not cost the backup itself.
    if (!hasReason(error, "AccessDenied", "StoreRefused", "Malformed")) throw error;
    const { message, reason, remedy } = toOperatorError(error);
    member.log.warn({ snapshot: name, reason, remedy }, `parts of an earlier upload stay in the bucket: ${message}`);
  }
  await rm(notePath(member, name), { force: true });
}

/** Does the same for every snapshot that nobody is uploading now, deleted ones included. */
export async function sweepBucket(member: Member, signal: AbortSignal) {
  const { layout, folder, shelf } = member;
  for (const file of await namesIn(layout.openUploads)) {
    if (!folder || !file.endsWith(".json")) continue;
    const name = file.slice(0, -".json".length);
    using held = tryLock(layout.locks.upload(name));
    if (!held) continue;
    await abortLeftoverParts(member, folder, name, signal);
    if (!(await shelf.has(name))) await rm(layout.locks.upload(name), { force: true });
  }
}
