import type { RecordedHash } from "@etcdward/contracts";
import type { NodeContext } from "@etcdward/node";
import { digestOf, encodeBody, type Revision } from "../records.ts";
import { openSegmentFile, type Position, type SegmentFile } from "./segment-file.ts";
import type { Spool } from "./spool.ts";

type Ttls = ReadonlyMap<string, number>;

const MERGE = { flushes: 300, afterMs: 300_000, bytes: 16 * 1024 ** 2 };

/**
 * Cuts revisions into segments. It writes each one twice: into a small segment that is stored at once, and into a
 * merged one that replaces the small ones later. Nobody else could merge them, for want of the key.
 */
export class SegmentLog {
  /** What the spool has. */
  sealed: Position;
  /** The last revision taken in, and the bytes that wait for a flush. */
  last: number;
  pendingBytes = 0;
  sealedBytes = 0;
  /** Goes into every segment from now on. */
  hash: RecordedHash | undefined;
  readonly #context: NodeContext;
  readonly #spool: Spool;
  #pending: Revision[] = [];
  #merged: { file: SegmentFile; untilMs: number } | undefined;

  constructor(context: NodeContext, spool: Spool, from: Position) {
    this.#context = context;
    this.#spool = spool;
    this.sealed = from;
    this.last = from.last;
  }

  add(revision: Revision) {
    if (revision.revision !== this.last + 1)
      throw new Error(`etcd sent revision ${revision.revision} after ${this.last}`);
    this.last++;
    this.#pending.push(revision);
    for (const { bytes } of revision.changes) this.pendingBytes += bytes.length;
  }

  /**
   * Seals what has been added by the time of the call, with its leases' TTLs, which may still be on their way.
   * After a failure, the log goes on from the last segment that was sealed.
   */
  async flush(untilMs: number, leases: Ttls | Promise<Ttls>) {
    const [revisions, from, { hash }] = [this.#pending, this.sealed, this];
    [this.#pending, this.pendingBytes] = [[], 0];
    const newest = revisions.at(-1);
    const to = { ...from, untilMs, ...(newest && { last: newest.revision, digest: digestOf(newest.changes) }) };
    const body = encodeBody(revisions, await leases);
    const changes = revisions.reduce((sum, each) => sum + each.changes.length, 0);

    let small: SegmentFile | undefined;
    try {
      small = await openSegmentFile(this.#context, 0, from);
      await small.add(body, changes);
      await this.#spool.add(await small.seal(to, hash));
      [small, this.sealed] = [undefined, to];
      this.sealedBytes += body.length;
      this.#merged ??= { file: await openSegmentFile(this.#context, 1, from), untilMs };
      this.#merged.untilMs = Math.max(this.#merged.untilMs, untilMs);
      await this.#merged.file.add(body, changes);
    } catch (error) {
      await Promise.allSettled([small?.discard(), this.#merged?.file.discard()]);
      [this.#merged, this.#pending, this.pendingBytes, this.last] = [undefined, [], 0, this.sealed.last];
      throw error;
    }
    const { totals, openedAt } = this.#merged.file;
    const longestMs = Math.min(MERGE.afterMs, this.#context.config.continuous.window / 4);
    if (totals.parts >= MERGE.flushes || totals.size >= MERGE.bytes || performance.now() - openedAt >= longestMs)
      await this.merge();
  }

  /** Ends the merged segment. If that fails, the small ones simply stay. */
  async merge() {
    const merged = this.#merged;
    this.#merged = undefined;
    if (!merged) return;
    const { file, untilMs } = merged;
    const hash = this.hash && this.hash.revision <= this.sealed.last ? this.hash : undefined;
    const keep = async () => this.#spool.add(await file.seal({ ...this.sealed, untilMs }, hash));
    await (file.totals.parts > 1 ? keep().catch(file.discard) : file.discard());
  }
}
