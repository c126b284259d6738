import { createHash } from "node:crypto";
import { type FileHandle, open } from "node:fs/promises";
import {
  hasReason,
  Manifest,
  OperatorError,
  parseDocument,
  type Provenance,
  Tombstone,
  toObjectLabels,
  tryDocument,
} from "@etcdward/contracts";
import { type Destination, DIGEST_LABEL } from "./destination.ts";
import { readPin } from "./notes.ts";
import type { ObjectDetails, Upload } from "./object-store.ts";
import { isRefusal } from "./verdicts.ts";

/** A file to store. Another tool's snapshot has no manifest. */
export interface Outgoing {
  name: string;
  path: string;
  size: number;
  sha256: string;
  manifest: Manifest | null;
  provenance: Provenance | undefined;
}

export interface UploadHooks extends Pick<Upload, "onOpen" | "onClosed"> {
  /** If not, nothing is written unless the destination has the file already. */
  mayBeSent: boolean;
  onProgress(sentBytes: number): void;
  /** Called once the manifest is stored, for anything else that must be there before the snapshot. */
  afterManifest(): Promise<void>;
}

/** `present`: it was there already. `withdrawn`: the snapshot was deleted before it got there. `lacking`: it
 * may not be sent. */
export type UploadOutcome = "uploaded" | "present" | "withdrawn" | "lacking";

const nameTaken = ({ locationOf, settings }: Destination, name: string) =>
  new OperatorError(`${locationOf(name)} already belongs to another snapshot, and was left as it is`, {
    reason: "NameTaken",
    remedy: `Give each cluster its own ${settings.section}.${settings.type === "directory" ? "path" : "folder"}, and each node its own name. Then save again.`,
  });

export const localDamage = (path: string) =>
  new OperatorError(`${path} has changed since it was written, and was not uploaded`, {
    reason: "LocalCopyDamaged",
    remedy: "Check this node's disk, delete that snapshot and save again.",
  });

/** A directory keeps no label, and other tools drop it when they copy. The manifest, stored first, then has to say. */
async function isSame(
  destination: Destination,
  object: ObjectDetails | undefined,
  file: Outgoing,
  signal: AbortSignal,
) {
  if (object?.size !== file.size) return false;
  const label = object.metadata?.[DIGEST_LABEL];
  if (label) return label === file.sha256;
  const stored = await destination.readSidecar(file.name, "manifest", signal);
  return tryDocument(Manifest, stored?.text)?.sha256 === file.sha256;
}

async function isDeleted(destination: Destination, { name, manifest }: Outgoing, signal: AbortSignal) {
  // A backup matters more than a deletion that cannot be seen.
  const found = await destination
    .readSidecar(name, "tombstone", signal)
    .catch((error: unknown) => (hasReason(error, "AccessDenied") ? undefined : Promise.reject(error)));
  const tombstone = tryDocument(Tombstone, found?.text);
  if (!found || tombstone?.withdrawn) return false;
  // A host with no cluster set may have deleted it.
  if (tombstone && manifest && ![manifest.cluster, "default"].includes(tombstone.cluster))
    throw nameTaken(destination, name);
  return true;
}

async function storeManifest(destination: Destination, { name, manifest }: Outgoing, signal: AbortSignal) {
  if (!manifest) return;
  let stored = await destination.readSidecar(name, "manifest", signal);
  if (!stored && (await destination.createSidecar(name, "manifest", manifest, signal))) return;
  stored ??= await destination.readSidecar(name, "manifest", signal);
  const what = `the manifest of ${destination.locationOf(name)}`;
  const { sha256, cluster } = parseDocument(Manifest, stored?.text ?? "", what);
  if (sha256 !== manifest.sha256 || cluster !== manifest.cluster) throw nameTaken(destination, name);
}

async function* piecesOf(handle: FileHandle, file: Outgoing, pieceBytes: number, onSent: (bytes: number) => void) {
  const digest = createHash("sha256");
  const spare: Buffer[] = [];
  for (let at = 0; at < file.size; at += pieceBytes) {
    const buffer = spare.pop() ?? Buffer.allocUnsafeSlow(Math.min(pieceBytes, file.size));
    const bytes = buffer.subarray(0, Math.min(pieceBytes, file.size - at));
    if ((await handle.read(bytes, 0, bytes.length, at)).bytesRead !== bytes.length) throw localDamage(file.path);
    digest.update(bytes);
    if (at + pieceBytes >= file.size && digest.digest("hex") !== file.sha256) throw localDamage(file.path);
    const release = () => {
      spare.push(buffer);
      onSent(bytes.length);
    };
    yield { bytes, release };
  }
}

/**
 * Stores the manifest, then the file. It never overwrites, and is safe to repeat: the same file already there is
 * success. The object appears only after the bytes read from disk have matched the digest.
 */
export async function uploadSnapshot(
  destination: Destination,
  file: Outgoing,
  hooks: UploadHooks,
  signal: AbortSignal,
): Promise<UploadOutcome> {
  const { name, path, size, sha256, provenance } = file;
  const [deleted, existing] = await Promise.all([
    isDeleted(destination, file, signal),
    destination.lookUp(name, signal),
  ]);
  if (deleted) return "withdrawn";
  if (existing && !(await isSame(destination, existing, file, signal))) throw nameTaken(destination, name);
  if (!existing && !hooks.mayBeSent) return "lacking";
  await using handle = await open(path, "r");
  if (!existing && (await handle.stat()).size !== size) throw localDamage(path);
  await storeManifest(destination, file, signal);
  await hooks.afterManifest();
  if (existing) return "present";

  let sentBytes = 0;
  const upload: Upload = {
    size,
    contentType: name.endsWith(".zip") ? "application/zip" : "application/octet-stream",
    metadata: { [DIGEST_LABEL]: sha256, ...(provenance && toObjectLabels(provenance)) },
    pieces: (pieceBytes) => piecesOf(handle, file, pieceBytes, (bytes) => hooks.onProgress((sentBytes += bytes))),
    isStillWanted: async () => !(await isDeleted(destination, file, signal)),
    onOpen: (uploadId) => hooks.onOpen(uploadId),
    onClosed: () => hooks.onClosed(),
  };
  const outcome = await destination.store.create(destination.keyOf(name), upload, signal);
  if (outcome === "unwanted") return "withdrawn";
  // Our own write can be what is in the way, when its first answer was lost.
  if (outcome === "exists" && !(await isSame(destination, await destination.lookUp(name, signal), file, signal)))
    throw nameTaken(destination, name);
  // A delete that ran during the last request found no object, and has removed the manifest.
  if (!(await isDeleted(destination, file, signal))) return "uploaded";
  if (await takeBack(destination, name, signal)) return "withdrawn";
  await storeManifest(destination, file, signal);
  return "uploaded";
}

/** Finishes that delete. An agent's credentials need not allow it; the snapshot then stays, whole and listed. */
async function takeBack(destination: Destination, name: string, signal: AbortSignal): Promise<boolean> {
  try {
    if ((await readPin(destination, name, signal)).pinned) return false;
    await destination.store.remove(destination.keyOf(name), signal);
    return true;
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}
