// A watch that starts far back has etcd reread its whole backlog for every batch, and holds up its writes meanwhile.
// A snapshot has the same changes in its history, and costs etcd one read.
import { open } from "node:fs/promises";
import { join } from "node:path";
import { type Change, readHistory, readRevisions } from "@etcdward/bbolt";
import { NO_DIGEST, OperatorError } from "@etcdward/contracts";
import { leaseOf } from "@etcdward/etcd";
import { type NodeContext, openWorkspace, requireSpace } from "@etcdward/node";
import { lock, makeFolder } from "@etcdward/runtime";
import { SnapshotWriter } from "@etcdward/snapshot";
import { digestOf } from "../records.ts";
import { historyDiffers } from "./follow.ts";
import type { SegmentLog } from "./segment-log.ts";

const SEGMENT_BYTES = 8 * 1024 ** 2;

async function streamPlainSnapshot(context: NodeContext, folder: string, signal: AbortSignal) {
  const { config, layout } = context;
  using _ = await lock(layout.locks.member, signal);
  using etcd = context.connect();
  const { dbSize } = await etcd.status(signal);
  await requireSpace(folder, "catching up with etcd", dbSize, config.snapshot.diskReserve);
  const path = join(folder, "snapshot.db");
  await using file = await open(path, "wx", 0o600);
  const entry = { name: "", modifiedAt: new Date(), expectedBytes: dbSize };
  using writer = new SnapshotWriter((bytes) => file.writeFile(bytes), "none", entry);
  await etcd.snapshot((pieces) => writer.write(pieces), signal);
  await writer.finish();
  return path;
}

/** Whole revisions, in memory of their own. The file's leases are put into `ttls` on the way. */
async function* revisionsIn(path: string, from: number, ttls: Map<string, number>, signal: AbortSignal) {
  let changes: Change[] = [];
  for await (const batch of readHistory(path, from, signal)) {
    for (const [id, ttl] of batch.leases) ttls.set(String(id), ttl);
    for (const change of batch.changes) {
      if (changes[0] && changes[0].revision !== change.revision) {
        yield changes;
        changes = [];
      }
      changes.push({ ...change, bytes: Buffer.from(change.bytes) });
    }
  }
  if (changes.length > 0) yield changes;
}

/** Brings the log up to a snapshot taken now. When each change was made is known only to within the whole stretch. */
export async function catchUpFromSnapshot(context: NodeContext, log: SegmentLog, signal: AbortSignal) {
  makeFolder(context.layout.work);
  await using workspace = await openWorkspace(context.layout.work, signal);
  const path = await streamPlainSnapshot(context, workspace.folder, signal);
  const { last, digest, untilMs } = log.sealed;
  const { compactedRevision } = await readRevisions(path);
  if (compactedRevision > last)
    throw new OperatorError(`etcd compacted its history up to revision ${compactedRevision} meanwhile`, {
      reason: "Compacted",
      remedy: "Nothing: a new timeline begins.",
    });

  const times = { earliestMs: Math.min(untilMs, Date.now()), latestMs: Date.now() };
  const [ttls, used] = [new Map<string, number>(), new Set<string>()];
  const flush = () => {
    const known = new Map([...used].flatMap((id) => (ttls.has(id) ? [[id, ttls.get(id) ?? 0] as const] : [])));
    for (const id of known.keys()) used.delete(id);
    return log.flush(untilMs, known);
  };
  // A compaction at the last revision may have taken part of it, and nothing that is still needed.
  let isChecked = digest === NO_DIGEST || compactedRevision === last;
  for await (const changes of revisionsIn(path, isChecked ? last + 1 : last, ttls, signal)) {
    const revision = changes[0]?.revision ?? 0;
    if (!isChecked && (revision !== last || digestOf(changes) !== digest)) throw historyDiffers();
    isChecked = true;
    if (revision === last) continue;
    log.add({ revision, ...times, changes });
    for (const { deleted, bytes } of changes) used.add((!deleted && leaseOf(bytes)) || "");
    if (log.pendingBytes >= SEGMENT_BYTES) await flush();
  }
  if (!isChecked) throw historyDiffers();
  await flush();
}
