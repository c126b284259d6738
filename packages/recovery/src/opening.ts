import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { inspectDatabase } from "@etcdward/bbolt";
import { type Config, readSmallFile } from "@etcdward/config";
import {
  type Failure,
  formatSize,
  hasReason,
  type Manifest,
  OperatorError,
  type Progress,
  type SnapshotReport,
} from "@etcdward/contracts";
import { requireSpace } from "@etcdward/member";
import { parseIdentities, unpackSnapshot } from "@etcdward/snapshot";
import { downloadObject, type Folder } from "@etcdward/store";

/** Eight times the largest quota that etcd recommends. */
const MAX_DATABASE_BYTES = 64 * 1024 ** 3;
const DEFAULT_QUOTA_BYTES = 2 * 1024 ** 3;
const UNPACK_STEP_BYTES = 64 * 1024 ** 2;

/** One copy of a snapshot: an object in a folder, or a file. */
export type Source = { name: string; location: string; manifest: Manifest | null } & (
  | { folder: Folder }
  | { path: string }
);

export interface Opening {
  config: Config;
  /** A private folder for the download and the plain file. */
  workspace: string;
  reserveBytes: number;
  onProgress: (progress: Progress) => void;
}

/** These say that the file itself is unusable. Any other failure says nothing about it. */
export const isDamage = (error: unknown) => hasReason(error, "Damaged", "NotASnapshot", "TooLarge");

/** A quota with room to work in, in whole GiB. */
export const quotaFor = (dbSize: number) =>
  Math.max(DEFAULT_QUOTA_BYTES, Math.ceil((dbSize * 1.25) / 1024 ** 3) * 1024 ** 3);

async function digestOf(path: string, signal: AbortSignal) {
  const digest = createHash("sha256");
  for await (const chunk of createReadStream(path, { highWaterMark: 1024 * 1024, signal }))
    digest.update(chunk as Buffer);
  return digest.digest("hex");
}

/** Gets the stored bytes onto this disk. Checking them against the manifest first tells damage from a wrong key. */
async function obtain(
  source: Source,
  { workspace, reserveBytes, onProgress }: Opening,
  signal: AbortSignal,
): Promise<string> {
  const { manifest } = source;
  const path = "path" in source ? source.path : join(workspace, "download");
  let sha256: string | undefined;
  if ("folder" in source) {
    const object = await source.folder.lookUp(source.name, signal);
    if (!object)
      throw new OperatorError(`${source.location} does not exist`, {
        reason: "NotFound",
        remedy: "See `etcdward list`.",
      });
    await requireSpace(workspace, "the download", object.size, reserveBytes);
    const report = (doneBytes: number) => onProgress({ phase: "download", doneBytes, totalBytes: object.size });
    sha256 = await downloadObject(source.folder.bucket, object, path, report, signal);
  }
  if (!manifest || (sha256 ?? (await digestOf(path, signal))) === manifest.sha256) return path;
  throw new OperatorError("it is not the file that was stored: its SHA-256 differs from its manifest's", {
    reason: "Damaged",
    remedy: "Use another copy or snapshot.",
  });
}

function warningsOf(
  { alarms, dbSize }: Pick<SnapshotReport, "alarms" | "dbSize">,
  manifest: Manifest | null,
): Failure[] {
  const warnings: Failure[] = [...new Set(alarms.map(({ alarm }) => alarm))].map((alarm) => ({
    reason: "StoredAlarm",
    message: `it was taken under a ${alarm} alarm, which is inside it: the restored cluster will refuse writes`,
    remedy: `Once etcd runs, ${alarm === "NOSPACE" ? "make room or raise the quota" : "check the data"}, then run \`etcdctl alarm disarm\`.`,
  }));
  if (quotaFor(dbSize) > DEFAULT_QUOTA_BYTES) {
    const message = `its database has ${formatSize(dbSize)}, which needs more than etcd's default quota of 2 GiB`;
    warnings.push({
      reason: "QuotaNeeded",
      message,
      remedy: `Start etcd with --quota-backend-bytes=${quotaFor(dbSize)}.`,
    });
  }
  if (manifest && !manifest.etcd.quorum) {
    warnings.push({
      reason: "NoQuorum",
      message: "it was taken without quorum, and may lack the last writes",
      remedy: "Compare its revision with the other nodes' snapshots.",
    });
  }
  return warnings;
}

/** Checks a copy end to end: digest, decryption, decompression, etcd's trailer and the database's pages. */
export async function openSnapshot(
  source: Source,
  opening: Opening,
  signal: AbortSignal,
): Promise<{ path: string; report: SnapshotReport }> {
  const { config, workspace, reserveBytes, onProgress } = opening;
  const { name, location, manifest } = source;
  const { identityFile } = config.encryption;
  const identities = identityFile
    ? parseIdentities(readSmallFile(identityFile, "encryption.identityFile"), identityFile)
    : [];
  if (manifest && (manifest.compression !== "none" || manifest.encrypted))
    await requireSpace(workspace, "the plain snapshot", manifest.database.size, reserveBytes);
  try {
    const stored = await obtain(source, opening, signal);
    const { path, formats, sha256 } = await unpackSnapshot(
      stored,
      join(workspace, "snapshot.db"),
      {
        identities,
        maxBytes: MAX_DATABASE_BYTES,
        onProgress: (doneBytes, totalBytes) => onProgress({ phase: "verify", doneBytes, totalBytes }),
        checkSpace: () => requireSpace(workspace, "the plain snapshot", UNPACK_STEP_BYTES, reserveBytes),
      },
      signal,
    );
    if ("folder" in source && path !== stored) await rm(stored);
    const facts = await inspectDatabase(path, signal);
    return {
      path,
      report: { name, location, ok: true, formats, sha256, ...facts, warnings: warningsOf(facts, manifest) },
    };
  } catch (error) {
    if (!hasReason(error, "Damaged", "NotASnapshot", "TooLarge", "NoIdentity", "WrongIdentity")) throw error;
    throw new OperatorError(`${isDamage(error) ? "cannot use" : "cannot open"} ${location}: ${error.message}`, error);
  }
}
