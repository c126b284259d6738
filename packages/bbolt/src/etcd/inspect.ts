import { takeCensus } from "./census.ts";
import {
  readAlarms,
  readAuthEnabled,
  readClusterVersion,
  readMembers,
  type StoredAlarm,
  type StoredMember,
} from "./cluster-state.ts";
import { Database } from "../file/database.ts";
import { requireEtcd } from "./history.ts";
import { KUBERNETES_ROOT, type PrefixUsage, startOfKey } from "./prefixes.ts";
import { readRecord } from "./records.ts";

const OUTLINE_RECORDS = 200;

export interface DatabaseFacts {
  /** What an etcd restored from the file would report. */
  revision: number;
  /** 0 if it was never compacted. */
  compactedRevision: number;
  /** Live keys: neither older versions nor deleted keys count. */
  keys: number;
  /** The live keys and their values. */
  liveBytes: number;
  dbSize: number;
  dbSizeInUse: number;
  clusterVersion: string | null;
  authEnabled: boolean;
  kubernetes: boolean;
  tokenHashes?: string[];
  members: StoredMember[];
  alarms: StoredAlarm[];
  /** The largest by live bytes, largest first. */
  prefixes: PrefixUsage[];
}

/**
 * Checks the page structure of a plain etcd database, with or without a snapshot's trailer, and describes it.
 * Throws an OperatorError of reason "Damaged" or "NotASnapshot", the signal's reason, or the file system's error.
 */
export async function inspectDatabase(path: string, signal: AbortSignal): Promise<DatabaseFacts> {
  signal.throwIfAborted();
  await using database = await Database.open(path);
  const census = await takeCensus(database, signal);
  const root = database.root();
  const { revision, compactedRevision } = requireEtcd(root, path);
  return {
    revision,
    compactedRevision,
    keys: census.keys,
    liveBytes: census.liveBytes,
    dbSize: database.size,
    dbSizeInUse: census.sizeInUse,
    clusterVersion: readClusterVersion(root),
    authEnabled: readAuthEnabled(root),
    kubernetes: census.kubernetes,
    ...(census.tokenHashes.length > 0 && { tokenHashes: census.tokenHashes }),
    members: readMembers(root),
    alarms: readAlarms(root),
    prefixes: census.prefixes.largest(),
  };
}

export type Outline = Pick<DatabaseFacts, "revision" | "dbSize" | "clusterVersion" | "kubernetes" | "members">;

/** Reads a few pages, and checks no others. `kubernetes` is a guess from the newest records. */
export async function outlineDatabase(path: string): Promise<Outline> {
  await using database = await Database.open(path);
  const root = database.root();
  const { records, revision } = requireEtcd(root, path);
  const newest = records.entries({ reverse: true }).take(OUTLINE_RECORDS);
  return {
    revision,
    dbSize: database.size,
    clusterVersion: readClusterVersion(root),
    kubernetes: newest.some((entry) => startOfKey(readRecord(entry).key).startsWith(KUBERNETES_ROOT)),
    members: readMembers(root),
  };
}
