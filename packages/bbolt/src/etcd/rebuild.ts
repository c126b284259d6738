// A snapshot and the changes after it become the snapshot of another revision, without any etcd.
// A first pass over the history finds what to keep, and refuses before anything is written. A second one writes.
import { setFlagsFromString } from "node:v8";
import { OperatorError, usageError } from "@etcdward/contracts";
import type { Bucket } from "../file/bucket.ts";
import { Database } from "../file/database.ts";
import { Pacer } from "../file/pacer.ts";
import { PageWriter } from "../file/page-writer.ts";
import { TreeWriter } from "../file/tree-writer.ts";
import { type ChangeBatch, EMPTY_STORE_REVISION, gap, requireEtcd } from "./history.ts";
import { NeededLeases } from "./leases.ts";
import { LiveKeys } from "./live-keys.ts";
import { encodeRevision, encodeTombstone, parsePut, parseRevision, readLeaseId, readRecord } from "./records.ts";

export interface Rebuild {
  /** A plain snapshot file. */
  base: string;
  /** A new file of mode 0600, with a SHA-256 trailer. It is removed on failure, and is not flushed to disk. */
  output: string;
  /** The revision to reach. Below the base's, it goes back inside the snapshot. */
  revision: number;
  /** In order, the revisions from `after + 1` to `revision`. Called twice, if the base falls short. */
  changes?: ((after: number) => AsyncIterable<ChangeBatch>) | undefined;
  /** History below it is left out. It is held between the base's compacted revision, its default, and `revision`. */
  compactAt?: number | undefined;
  /** Then raise the revision to this and mark it compacted, as `etcdutl snapshot restore --bump-revision` does. */
  raiseTo?: number | undefined;
  /** Called before writing, and after every few megabytes. */
  checkSpace?: (() => Promise<void>) | undefined;
  /** Each of the two passes counts half. */
  onProgress?: ((doneChanges: number) => void) | undefined;
}

const SPACE_CHECK_BYTES = 16 * 1024 * 1024;

/** One rebuild's view of its sources. Both passes see the same records, and know them by position, counted from 1. */
class History {
  readonly baseRevision: number;
  readonly compactAt: number;
  readonly #job: Rebuild;
  readonly #records: Bucket;
  readonly #pacer: Pacer;
  #changesSeen = 0;

  constructor(job: Rebuild, root: Bucket, pacer: Pacer) {
    const { records, revision, compactedRevision } = requireEtcd(root, job.base);
    const lowest = Math.max(compactedRevision, EMPTY_STORE_REVISION);
    // etcd would start on such a file without complaint, and serve wrong data.
    if (job.revision < lowest) {
      const range = lowest === revision ? `only revision ${revision}` : `revisions ${lowest} to ${revision}`;
      throw new OperatorError(`revision ${job.revision} is no longer in the snapshot, which holds ${range}`, {
        reason: "Compacted",
        remedy: `Choose revision ${lowest} or a later one, or an older snapshot.`,
      });
    }
    // The compacted revision may have no record left. Any other without one was jumped over, and never existed.
    if (job.revision > lowest && job.revision < revision) {
      const nearest = (reverse: boolean) => {
        const [entry] = records.entries({ from: encodeRevision(job.revision), reverse });
        return entry ? readRecord(entry).revision : 0;
      };
      if (nearest(false) !== job.revision) throw gap(Math.max(lowest, nearest(true)), nearest(false));
    }
    this.baseRevision = revision;
    this.compactAt = Math.min(Math.max(job.compactAt ?? 0, compactedRevision), job.revision);
    this.#job = job;
    this.#records = records;
    this.#pacer = pacer;
  }

  /** The base's records, up to the revision to reach. */
  *stored() {
    const end = encodeRevision(this.#job.revision + 1);
    for (const entry of this.#records.entries()) {
      if (entry.key.compare(end) >= 0) return;
      yield entry;
    }
  }

  /** The changes from the base to the revision to reach. Throws unless every revision between them is there. */
  async *recorded(): AsyncGenerator<ChangeBatch, void> {
    const { revision: target, changes: read, onProgress } = this.#job;
    let previous = this.baseRevision;
    if (target <= previous) return;
    for await (const batch of read?.(previous) ?? []) {
      if (this.#pacer.due) await this.#pacer.rest();
      const changes = batch.changes.filter(({ revision }) => {
        if (previous === target && revision > target) return false;
        const continues = revision === previous && previous > this.baseRevision;
        if (!continues && revision !== previous + 1) throw gap(previous, revision);
        previous = revision;
        return true;
      });
      yield { changes, leases: batch.leases };
      onProgress?.(Math.floor((this.#changesSeen += changes.length) / 2));
    }
    if (previous < target) throw gap(previous, undefined);
  }
}

const malformed = (revision: number) =>
  new OperatorError(`a recorded change of revision ${revision} is malformed`, {
    reason: "Damaged",
    remedy: `Choose revision ${revision - 1} or an earlier one, or a snapshot that was taken later.`,
  });

interface Survey {
  /** The positions of the records that are live at the compacted revision, rising. */
  survivors: Float64Array;
  leases: NeededLeases;
}

async function survey(history: History, pacer: Pacer): Promise<Survey> {
  const live = new LiveKeys();
  let survivors: Float64Array | undefined;
  let position = 0;
  /** `lease` is undefined for a deletion. Above the compaction every record is kept, so only leased keys matter. */
  const apply = (key: Buffer, lease: bigint | undefined) => {
    position++;
    if (lease === undefined || (survivors && lease === 0n)) live.delete(key);
    else live.put(key, position, lease);
  };
  for (const entry of history.stored()) {
    if (pacer.due) await pacer.rest();
    // To etcd, the marker of a raised revision is a put of the empty key. It survives compaction, and is hashed.
    const record = readRecord(entry);
    if (record.revision > history.compactAt) survivors ??= await live.positions(pacer);
    apply(record.key, record.deleted ? undefined : readLeaseId(entry, record));
  }
  for await (const { changes } of history.recorded()) {
    for (const { revision, deleted, bytes } of changes) {
      if (pacer.due) await pacer.rest();
      if (revision > history.compactAt) survivors ??= await live.positions(pacer);
      const change = deleted ? { key: bytes, lease: undefined } : parsePut(bytes, revision);
      if (!change?.key.length) throw malformed(revision);
      apply(change.key, change.lease);
    }
  }
  return { survivors: survivors ?? (await live.positions(pacer)), leases: new NeededLeases(await live.leases(pacer)) };
}

async function writeRecords(job: Rebuild, history: History, found: Survey, pages: PageWriter, pacer: Pacer) {
  const tree = new TreeWriter(pages);
  let [position, nextSurvivor, checkedSize] = [0, 0, 0];
  // Deletions at the compacted revision itself stay, as in etcd since 3.5.16, so that a watch from there sees them.
  const keeps = (revision: number) => {
    const survives = found.survivors[nextSurvivor] === ++position;
    if (survives) nextSurvivor++;
    return survives || revision >= history.compactAt;
  };
  const isDue = () => pacer.due || pages.size - checkedSize >= SPACE_CHECK_BYTES;
  const rest = async () => {
    await pacer.rest();
    if (pages.size - checkedSize < SPACE_CHECK_BYTES) return;
    checkedSize = pages.size;
    await job.checkSpace?.();
  };

  for (const entry of history.stored()) {
    if (isDue()) await rest();
    if (keeps(parseRevision(entry.key) ?? 0)) tree.add(entry.key, entry.read());
  }
  let [previous, sub] = [0, 0];
  for await (const { changes, leases } of history.recorded()) {
    for (const [id, ttl] of leases) found.leases.note(id, ttl);
    for (const { revision, deleted, bytes } of changes) {
      sub = revision === previous ? sub + 1 : 0;
      previous = revision;
      if (!keeps(revision)) continue;
      tree.add(encodeRevision(revision, sub, deleted), deleted ? encodeTombstone(bytes) : bytes);
      if (isDue()) await rest();
    }
  }
  if (job.raiseTo !== undefined && job.raiseTo > job.revision) tree.add(encodeRevision(job.raiseTo), Buffer.alloc(0));
  return tree;
}

/** A copy of a bucket, in which some entries are replaced or added. They are given in key order. */
async function amend(bucket: Bucket, news: [string, Buffer][], areBuckets: boolean, pages: PageWriter, pacer: Pacer) {
  const tree = new TreeWriter(pages);
  const waiting = news.map(([name, value]) => ({ key: Buffer.from(name), value }));
  for (const entry of bucket.entries()) {
    const due = waiting.splice(0, waiting.filter(({ key }) => key.compare(entry.key) <= 0).length);
    for (const { key, value } of due) tree.add(key, value, areBuckets);
    if (!due.at(-1)?.key.equals(entry.key)) await tree.copy(entry, pacer);
  }
  for (const { key, value } of waiting) tree.add(key, value, areBuckets);
  return tree;
}

function requireRevisions({ revision, raiseTo = revision }: Rebuild): void {
  for (const each of [revision, raiseTo]) {
    if (!Number.isSafeInteger(each) || each < 0)
      throw usageError(`${each} cannot be a revision`, `Give a whole number up to ${Number.MAX_SAFE_INTEGER}.`);
  }
  if (raiseTo < revision)
    throw usageError(`revision ${revision} cannot be raised to ${raiseTo}`, `Give ${revision} or more.`);
}

/**
 * Writes the snapshot that etcd would have given at `job.revision`. Returns the hash in its trailer, and the revision
 * at which it is compacted. Throws an OperatorError of reason "Gap", "Compacted", "Damaged" or "NotASnapshot".
 */
export async function rebuildDatabase(
  job: Rebuild,
  signal: AbortSignal,
): Promise<{ sha256: string; compactedRevision: number }> {
  requireRevisions(job);
  // Under this much short-lived garbage, V8 would grow its young generation to 128 MiB. The services set the same.
  setFlagsFromString("--semi-space-growth-factor=1");
  const pacer = new Pacer(signal);
  await using base = await Database.open(job.base);
  const root = base.root();
  const history = new History(job, root, pacer);
  const found = await survey(history, pacer);

  await job.checkSpace?.();
  await using pages = await PageWriter.create(job.output, base.pageSize);
  const records = await writeRecords(job, history, found, pages, pacer);
  const leases = new TreeWriter(pages);
  await found.leases.write(leases, root.bucket("lease")?.entries() ?? [], job.revision === history.baseRevision, pacer);
  // etcd finishes a compaction that is only scheduled as it starts.
  const compactedRevision = job.raiseTo ?? history.compactAt;
  const marks = Object.entries({ finishedCompactRev: history.compactAt, scheduledCompactRev: compactedRevision })
    .filter(([, revision]) => revision > 0)
    .map(([name, revision]): [string, Buffer] => [name, encodeRevision(revision)]);
  const meta = await amend(root.bucket("meta") as Bucket, marks, false, pages, pacer);
  const buckets = Object.entries({ key: records, lease: leases, meta }).map(([name, tree]): [string, Buffer] => [
    name,
    tree.finish(root.get(name)),
  ]);
  const top = await amend(root, buckets, true, pages, pacer);
  const digest = await pages.finish(top.finishAsPages(), signal);
  return { sha256: digest.toString("hex"), compactedRevision };
}
