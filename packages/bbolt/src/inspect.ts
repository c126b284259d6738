import { takeCensus } from "./census.ts";
import {
  readAlarms,
  readAuthEnabled,
  readClusterVersion,
  readCompactedRevision,
  readMembers,
  type StoredAlarm,
  type StoredMember,
} from "./cluster-state.ts";
import { notASnapshot } from "./damage.ts";
import { Database } from "./database.ts";
import type { PrefixUsage } from "./prefixes.ts";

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

const EMPTY_STORE_REVISION = 1;

/**
 * Checks the page structure of a plain etcd database, with or without a snapshot's trailer, and describes it.
 * Throws an OperatorError of reason "Damaged" or "NotASnapshot", the signal's reason, or the file system's error.
 */
export async function inspectDatabase(path: string, signal: AbortSignal): Promise<DatabaseFacts> {
  signal.throwIfAborted();
  await using database = await Database.open(path);
  const census = await takeCensus(database, signal);
  const root = database.root();
  if (!root.get("key") || !root.get("meta")) throw notASnapshot(path, "it is a bbolt database without etcd's buckets");
  const compactedRevision = readCompactedRevision(root);
  return {
    // A compaction can remove the newest record, if that is a deletion.
    revision: Math.max(EMPTY_STORE_REVISION, census.lastRevision, compactedRevision),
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
