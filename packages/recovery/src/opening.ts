import { rm } from "node:fs/promises";
import { join } from "node:path";
import { obtain, type Obtaining, type Source } from "@etcdward/backups";
import { inspectDatabase } from "@etcdward/bbolt";
import { type Config, readSmallFile } from "@etcdward/config";
import {
  type Failure,
  formatSize,
  hasReason,
  type Manifest,
  OperatorError,
  type SnapshotReport,
} from "@etcdward/contracts";
import { requireSpace } from "@etcdward/node";
import { NO_CHECKSUM, parseIdentities, type TrailerRule, unpackSnapshot } from "@etcdward/snapshot";
import { HeadStart } from "./head-start.ts";

/** Eight times the largest quota that etcd recommends. */
const MAX_DATABASE_BYTES = 64 * 1024 ** 3;
const DEFAULT_QUOTA_BYTES = 2 * 1024 ** 3;
const QUOTA_MARGIN = 1.25;
const UNPACK_STEP_BYTES = 64 * 1024 ** 2;

export interface Opening extends Obtaining {
  config: Config;
  trailer?: TrailerRule | undefined;
}

export interface Opened {
  /** A plain snapshot file. */
  path: string;
  report: SnapshotReport;
  source: Source;
}

export const readIdentities = ({ encryption: { identityFile } }: Config) =>
  identityFile ? parseIdentities(readSmallFile(identityFile, "encryption.identityFile"), identityFile) : [];

/** These say that the file itself is unusable. Any other failure says nothing about it. */
export const isDamage = (error: unknown) => hasReason(error, "Damaged", "NotASnapshot", "TooLarge");

/** A quota with room to work in, in whole GiB. */
export const quotaFor = (dbSize: number) =>
  Math.max(DEFAULT_QUOTA_BYTES, Math.ceil((dbSize * QUOTA_MARGIN) / 1024 ** 3) * 1024 ** 3);

/** Names the copy, in a failure that does not. */
export const explainFailure = ({ location }: Source, error: unknown) =>
  hasReason(error, "Damaged", "NotASnapshot", "TooLarge", "NoChecksum", "NoIdentity", "WrongIdentity")
    ? new OperatorError(`${isDamage(error) ? "cannot use" : "cannot open"} ${location}: ${error.message}`, error)
    : error;

const BAD_TRAILERS = {
  missing: {
    reason: "NoChecksum",
    message: `${NO_CHECKSUM}. Its pages are in order, but an altered value would go unnoticed, and it may lack the member's last writes`,
    remedy: "If a real snapshot is as recent, use that. `restore` takes this file with --skip-hash-check.",
  },
  wrong: {
    reason: "WrongChecksum",
    message: "it does not match its checksum, so some of its values are not what etcd wrote",
    remedy: "Use it only if there is no other copy, and check the data afterwards.",
  },
};

function warningsOf(
  { alarms, dbSize }: Pick<SnapshotReport, "alarms" | "dbSize">,
  manifest: Manifest | null,
  quota: number | undefined,
): Failure[] {
  const warnings: Failure[] = [...new Set(alarms.map(({ alarm }) => alarm))].map((alarm) => ({
    reason: "StoredAlarm",
    message: `it was taken under a ${alarm} alarm, which is inside it: the restored cluster will refuse writes`,
    remedy: `Once etcd runs, ${alarm === "NOSPACE" ? "make room or raise the quota" : "check the data"}, then run \`etcdctl alarm disarm\`.`,
  }));
  const isOverSetting = quota !== undefined && dbSize * QUOTA_MARGIN > quota;
  if (isOverSetting || quotaFor(dbSize) > DEFAULT_QUOTA_BYTES) {
    const limit = isOverSetting ? `the quota of ${formatSize(quota)} in etcd.quota` : "etcd's default quota of 2 GiB";
    const message = `its database has ${formatSize(dbSize)}, which needs more than ${limit}`;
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

/** Checks a copy's digest, decryption, decompression and etcd's trailer, and has `read` look at the plain file. */
export async function unpackCopy<Facts>(
  source: Source,
  opening: Opening,
  read: (path: string, signal: AbortSignal) => Promise<Facts>,
  signal: AbortSignal,
) {
  const { config, workspace, reserveBytes, onProgress, trailer } = opening;
  const { manifest } = source;
  const identities = readIdentities(config);
  if (manifest && (manifest.compression !== "none" || manifest.encrypted))
    await requireSpace(workspace, "the plain snapshot", manifest.database.size, reserveBytes);
  await using reading = new HeadStart(read, signal);
  try {
    // Another copy may have been tried here.
    await rm(join(workspace, "snapshot.db"), { force: true });
    const stored = await obtain(source, opening, signal);
    const { path, formats, sha256, badTrailer } = await unpackSnapshot(
      stored,
      join(workspace, "snapshot.db"),
      {
        identities,
        trailer,
        maxBytes: MAX_DATABASE_BYTES,
        onProgress: (doneBytes, totalBytes) => onProgress({ phase: "verify", doneBytes, totalBytes }),
        checkSpace: () => requireSpace(workspace, "the plain snapshot", UNPACK_STEP_BYTES, reserveBytes),
        onIdle: () => reading.guess(stored),
      },
      signal,
    );
    if (source.path === undefined && path !== stored) await rm(stored);
    const facts = await reading.finish(path);
    return { path, formats, sha256, facts, warnings: badTrailer ? [BAD_TRAILERS[badTrailer]] : [] };
  } catch (error) {
    throw explainFailure(source, error);
  }
}

/** Checks a copy end to end, down to every page of its database. `beforePages` gets the file while that is still to do. */
export async function openSnapshot(
  source: Source,
  opening: Opening,
  signal: AbortSignal,
  beforePages?: (path: string) => Promise<void>,
): Promise<{ path: string; report: SnapshotReport }> {
  const { name, location, manifest } = source;
  const { path, facts, warnings, ...file } = await unpackCopy(
    source,
    opening,
    async (plain, reading) => {
      await beforePages?.(plain);
      return inspectDatabase(plain, reading);
    },
    signal,
  );
  const all = [...warnings, ...warningsOf(facts, manifest, opening.config.etcd.quota)];
  return { path, report: { name, location, ok: true, ...file, ...facts, warnings: all } };
}
