// The history that a snapshot holds, in the form in which a watch reports it.
import { OperatorError } from "@etcdward/contracts";
import type { Bucket } from "../file/bucket.ts";
import { notASnapshot } from "../file/damage.ts";
import { Database } from "../file/database.ts";
import { Pacer } from "../file/pacer.ts";
import { readCompactedRevision } from "./cluster-state.ts";
import { readLease } from "./leases.ts";
import { encodeRevision, readRecord } from "./records.ts";

/** `bytes` is the mvccpb.KeyValue exactly as etcd's watch sent it for a put, and the bare key for a delete. */
export interface Change {
  revision: number;
  deleted: boolean;
  bytes: Buffer;
}

/** Its buffers are valid only until the next batch is asked for. A revision may span batches. */
export interface ChangeBatch {
  changes: Change[];
  /** Each is an id and its granted TTL in seconds. They may come before or after the changes that use them. */
  leases: [bigint, number][];
}

export const EMPTY_STORE_REVISION = 1;
const BATCH_ITEMS = 1000;
const BATCH_BYTES = 1024 * 1024;

/** The bucket of records, and the revisions that an etcd restored from the file would report. */
export function requireEtcd(root: Bucket, path: string) {
  const records = root.bucket("key");
  if (!records || !root.get("meta")) throw notASnapshot(path, "it is a bbolt database without etcd's buckets");
  const compactedRevision = readCompactedRevision(root);
  const [last] = records.entries({ reverse: true });
  // A compaction can remove the newest record, if that is a deletion.
  const revision = Math.max(EMPTY_STORE_REVISION, last ? readRecord(last).revision : 0, compactedRevision);
  return { records, revision, compactedRevision };
}

/** Reads a few pages, and checks no others. `compactedRevision` is 0 if it was never compacted. */
export async function readRevisions(path: string): Promise<{ revision: number; compactedRevision: number }> {
  await using database = await Database.open(path);
  const { revision, compactedRevision } = requireEtcd(database.root(), path);
  return { revision, compactedRevision };
}

export const gap = (after: number, found: number | undefined) =>
  new OperatorError(
    found === undefined
      ? `the changes end at revision ${after}`
      : `the changes go from revision ${after} to ${found}, and revision ${after + 1} should come next`,
    { reason: "Gap", remedy: `Choose revision ${after} or an earlier one, or a snapshot that was taken later.` },
  );

/**
 * The TTLs of a plain snapshot's leases, and then every change from `fromRevision` on. Refuses with "Compacted" unless
 * that lies above the compacted revision: at that very revision, etcd may have dropped the deletions and kept the puts.
 */
export async function* readHistory(
  path: string,
  fromRevision: number,
  signal: AbortSignal,
): AsyncGenerator<ChangeBatch, void> {
  await using database = await Database.open(path);
  const root = database.root();
  const { records, compactedRevision } = requireEtcd(root, path);
  let previous = Math.max(fromRevision - 1, EMPTY_STORE_REVISION);
  if (previous < compactedRevision) {
    throw new OperatorError(
      `the snapshot was compacted at revision ${compactedRevision}, so it lacks changes from revision ${fromRevision} on`,
      { reason: "Compacted", remedy: `Start at revision ${compactedRevision + 1}, or use an older snapshot.` },
    );
  }
  const pacer = new Pacer(signal);
  let batch: ChangeBatch = { changes: [], leases: [] };
  let bytes = 0;
  const take = () => {
    const full = batch;
    [batch, bytes] = [{ changes: [], leases: [] }, 0];
    return full;
  };
  for (const entry of root.bucket("lease")?.entries() ?? []) {
    if (pacer.due) await pacer.rest();
    if (batch.leases.push(readLease(entry)) >= BATCH_ITEMS) yield take();
  }
  for (const entry of records.entries({ from: encodeRevision(previous + 1) })) {
    if (pacer.due) await pacer.rest();
    const { revision, deleted, key } = readRecord(entry);
    // A record without a key marks a raised revision, and is no change.
    if (revision > previous + 1 || key.length === 0) throw gap(previous, revision);
    previous = revision;
    bytes += entry.valueSize;
    batch.changes.push({ revision, deleted, bytes: deleted ? key : entry.read() });
    if (batch.changes.length >= BATCH_ITEMS || bytes >= BATCH_BYTES) yield take();
  }
  if (batch.changes.length + batch.leases.length > 0) yield batch;
}
