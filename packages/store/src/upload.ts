import { createHash } from "node:crypto";
import { type FileHandle, open } from "node:fs/promises";
import { hasReason, Manifest, OperatorError, parseDocument, toObjectLabels } from "@etcdward/contracts";
import { Scope } from "@etcdward/runtime";
import pMap from "p-map";
import type { Labels, ObjectDetails } from "./bucket.ts";
import { DIGEST_LABEL, type Folder } from "./folder.ts";

const MIN_PART_BYTES = 8 * 1024 * 1024;
const MAX_PARTS = 10_000;
const PARTS_AT_ONCE = 2;
const ABORT_TIMEOUT_MS = 2000;

export interface UploadHooks {
  onProgress(sentBytes: number): void;
  /** Called once the manifest is stored, for anything else that must be there before the snapshot. */
  afterManifest(): Promise<void>;
  /** Called before a multipart upload starts, and again with its id, so that a crash leaves a note of it. */
  onMultipartOpen(uploadId?: string): Promise<void>;
  onMultipartClosed(): Promise<void>;
}

/** `withdrawn`: the snapshot was deleted before it got there. */
type Outcome = "uploaded" | "withdrawn";

const nameTaken = (folder: Folder, name: string) =>
  new OperatorError(`${folder.locationOf(name)} already belongs to another snapshot, and was left as it is`, {
    reason: "NameTaken",
    remedy: "Give each cluster an s3.folder of its own, and each node its own name. Then save again.",
  });

const localDamage = (path: string) =>
  new OperatorError(`${path} has changed since it was written, and was not uploaded`, {
    reason: "LocalCopyDamaged",
    remedy: "Check this node's disk, delete that snapshot and save again.",
  });

const isSame = (object: ObjectDetails | undefined, { size, sha256 }: Manifest) =>
  object?.size === size && object.metadata[DIGEST_LABEL] === sha256;

async function isDeleted(folder: Folder, name: string, signal: AbortSignal) {
  try {
    return (await folder.readSidecar(name, "tombstone", signal)) !== undefined;
  } catch (error) {
    // A backup matters more than a deletion that cannot be seen.
    if (hasReason(error, "AccessDenied")) return false;
    throw error;
  }
}

async function storeManifest(folder: Folder, manifest: Manifest, signal: AbortSignal) {
  const { name } = manifest;
  let stored = await folder.readSidecar(name, "manifest", signal);
  if (!stored && (await folder.createSidecar(name, "manifest", manifest, signal))) return;
  stored ??= await folder.readSidecar(name, "manifest", signal);
  const { sha256, cluster } = parseDocument(Manifest, stored?.text ?? "", `the manifest of ${folder.locationOf(name)}`);
  if (sha256 !== manifest.sha256 || cluster !== manifest.cluster) throw nameTaken(folder, name);
}

/**
 * Stores the manifest, then the file. It never overwrites, and is safe to repeat: the same file already there is
 * success. The object appears only after the bytes read from disk have matched the manifest's digest.
 */
export async function uploadSnapshot(
  folder: Folder,
  path: string,
  manifest: Manifest,
  hooks: UploadHooks,
  signal: AbortSignal,
): Promise<Outcome> {
  const { name } = manifest;
  const [deleted, existing] = await Promise.all([isDeleted(folder, name, signal), folder.lookUp(name, signal)]);
  if (deleted) return "withdrawn";
  if (existing && !isSame(existing, manifest)) throw nameTaken(folder, name);
  await using file = await open(path, "r");
  if (!existing && (await file.stat()).size !== manifest.size) throw localDamage(path);
  await storeManifest(folder, manifest, signal);
  await hooks.afterManifest();
  if (existing) return "uploaded";

  const labels: Labels = {
    contentType: manifest.compression === "zip" && !manifest.encrypted ? "application/zip" : "application/octet-stream",
    metadata: { [DIGEST_LABEL]: manifest.sha256, ...(manifest.provenance && toObjectLabels(manifest.provenance)) },
    storageClass: folder.bucket.settings.storageClass,
  };
  const send = manifest.size <= MIN_PART_BYTES ? sendWhole : sendInParts;
  const outcome = await send({ folder, path, file, manifest, labels, hooks }, signal);
  // Our own write can be what is in the way, when its first answer was lost.
  if (outcome === "exists" && !isSame(await folder.lookUp(name, signal), manifest)) throw nameTaken(folder, name);
  if (outcome === "withdrawn") return outcome;
  // A delete that ran during the last request found no object, and has removed the manifest.
  if (!(await isDeleted(folder, name, signal))) return "uploaded";
  if (await takeBack(folder, name, signal)) return "withdrawn";
  await storeManifest(folder, manifest, signal);
  return "uploaded";
}

/** Finishes that delete. An agent's credentials need not allow it; the snapshot then stays, whole and listed. */
async function takeBack(folder: Folder, name: string, signal: AbortSignal): Promise<boolean> {
  try {
    if (await folder.readSidecar(name, "pin", signal)) return false;
    await folder.bucket.delete(folder.keyOf(name), signal);
    return true;
  } catch (error) {
    if (hasReason(error, "AccessDenied", "StoreRefused")) return false;
    throw error;
  }
}

interface Transfer {
  folder: Folder;
  path: string;
  file: FileHandle;
  manifest: Manifest;
  labels: Labels;
  hooks: UploadHooks;
}

async function sendWhole(
  { folder, path, file, manifest, labels }: Transfer,
  signal: AbortSignal,
): Promise<Outcome | "exists"> {
  const body = await file.readFile();
  if (createHash("sha256").update(body).digest("hex") !== manifest.sha256) throw localDamage(path);
  return (await folder.bucket.putIfAbsent(folder.keyOf(manifest.name), body, labels, signal)) ? "uploaded" : "exists";
}

async function sendInParts(transfer: Transfer, signal: AbortSignal): Promise<Outcome | "exists"> {
  const { folder, manifest, labels, hooks } = transfer;
  const key = folder.keyOf(manifest.name);
  await hooks.onMultipartOpen();
  const uploadId = await folder.bucket.startMultipart(key, labels, signal);
  let completed = false;
  try {
    await hooks.onMultipartOpen(uploadId);
    const etags = await sendParts(transfer, uploadId, signal);
    if (await isDeleted(folder, manifest.name, signal)) return "withdrawn";
    completed = await folder.bucket.completeIfAbsent(key, uploadId, etags, signal);
    return completed ? "uploaded" : "exists";
  } finally {
    // Also after an interruption, hence a signal of its own. If this fails, the note stays for the next sweep.
    const closed =
      completed ||
      (await folder.bucket.abortMultipart(key, uploadId, AbortSignal.timeout(ABORT_TIMEOUT_MS)).then(
        () => true,
        () => false,
      ));
    if (closed) await hooks.onMultipartClosed();
  }
}

async function sendParts(
  { folder, path, file, manifest, hooks }: Transfer,
  uploadId: string,
  signal: AbortSignal,
): Promise<string[]> {
  const partBytes = Math.max(MIN_PART_BYTES, Math.ceil(manifest.size / MAX_PARTS));
  const digest = createHash("sha256");
  const spare: Buffer[] = [];
  async function* parts() {
    for (let at = 0; at < manifest.size; at += partBytes) {
      const buffer = spare.pop() ?? Buffer.allocUnsafeSlow(partBytes);
      const body = buffer.subarray(0, Math.min(partBytes, manifest.size - at));
      if ((await file.read(body, 0, body.length, at)).bytesRead !== body.length) throw localDamage(path);
      digest.update(body);
      yield { buffer, body };
    }
  }
  using scope = new Scope(signal);
  let sentBytes = 0;
  const etags = await pMap(
    parts(),
    async ({ buffer, body }, index) => {
      const etag = await folder.bucket.putPart(folder.keyOf(manifest.name), uploadId, index + 1, body, scope.signal);
      spare.push(buffer);
      hooks.onProgress((sentBytes += body.length));
      return etag;
    },
    { concurrency: PARTS_AT_ONCE },
  );
  if (digest.digest("hex") !== manifest.sha256) throw localDamage(path);
  return etags;
}
