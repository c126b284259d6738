// What is inside a segment: records, each a kind, a length and that many bytes. docs/formats.md describes them.
import { createHash } from "node:crypto";
import type { Change } from "@etcdward/bbolt";
import { OperatorError, parseDocument, SegmentEnd, SegmentHeader } from "@etcdward/contracts";
import { Lookahead } from "@etcdward/snapshot";

const KIND = { header: 1, revision: 2, put: 3, delete: 4, lease: 5, end: 6 };
const PREFIX_BYTES = 5;
const [REVISION_BYTES, LEASE_BYTES] = [24, 16];
/** Well above the largest request that etcd recommends allowing, 10 MiB. */
const MAX_RECORD_BYTES = 128 * 1024 ** 2;

/** etcd keeps no times. It made the revision after `earliestMs`, and by `latestMs`. */
export interface RevisionTimes {
  revision: number;
  earliestMs: number;
  latestMs: number;
}

export interface Revision extends RevisionTimes {
  changes: Change[];
}

/** Tells one history's revision from another's of the same number. */
export function digestOf(changes: readonly Change[]): string {
  const hash = createHash("sha256");
  for (const { deleted, bytes } of changes) hash.update(`${deleted ? "d" : "p"}${bytes.length} `).update(bytes);
  return hash.digest("hex").slice(0, 8);
}

function documentRecord(kind: number, document: object): Buffer {
  const record = Buffer.from(" ".repeat(PREFIX_BYTES) + JSON.stringify(document));
  record.writeUInt32BE(record.length - PREFIX_BYTES, record.writeUInt8(kind));
  return record;
}

export const encodeHeader = (header: SegmentHeader) => documentRecord(KIND.header, header);
export const encodeEnd = (end: SegmentEnd) => documentRecord(KIND.end, end);

export function encodeBody(revisions: readonly Revision[], leases: ReadonlyMap<string, number>): Buffer {
  let size = leases.size * (PREFIX_BYTES + LEASE_BYTES) + revisions.length * (PREFIX_BYTES + REVISION_BYTES);
  for (const { changes } of revisions) for (const { bytes } of changes) size += PREFIX_BYTES + bytes.length;
  const body = Buffer.allocUnsafe(size);
  let at = 0;
  const begin = (kind: number, length: number) => body.writeUInt32BE(length, body.writeUInt8(kind, at));
  for (const [id, ttl] of leases)
    at = body.writeDoubleBE(ttl, body.writeBigInt64BE(BigInt(id), begin(KIND.lease, LEASE_BYTES)));
  for (const { revision, earliestMs, latestMs, changes } of revisions) {
    at = body.writeDoubleBE(revision, begin(KIND.revision, REVISION_BYTES));
    at = body.writeDoubleBE(latestMs, body.writeDoubleBE(earliestMs, at));
    for (const { deleted, bytes } of changes) {
      at = begin(deleted ? KIND.delete : KIND.put, bytes.length);
      at += bytes.copy(body, at);
    }
  }
  return body;
}

export const damagedSegment = (problem: string) =>
  new OperatorError(problem, { reason: "Damaged", remedy: "Use another moment." });

/** The records of one stretch of a segment. The changes' bytes are valid until the next is asked for. */
export interface Stretch {
  header: SegmentHeader;
  times: RevisionTimes[];
  changes: Change[];
  leases: [bigint, number][];
  /** Set on the last. */
  end?: SegmentEnd;
}

/** Checks that the revisions follow each other without a gap, and that nothing is cut off. */
export async function* decodeRecords(chunks: AsyncIterable<Buffer>): AsyncGenerator<Stretch> {
  await using input = new Lookahead(chunks);
  let header: SegmentHeader | undefined;
  let [revision, count, isEmpty] = [0, 0, false];
  for (let neededBytes = PREFIX_BYTES; ;) {
    const bytes = await input.peekAtLeast(neededBytes);
    if (bytes.length < neededBytes) throw damagedSegment("it ends early");
    const found: Omit<Stretch, "header"> = { times: [], changes: [], leases: [] };
    let at = 0;
    for (; !found.end; at += neededBytes) {
      neededBytes = PREFIX_BYTES + (at + PREFIX_BYTES <= bytes.length ? bytes.readUInt32BE(at + 1) : 0);
      if (neededBytes > MAX_RECORD_BYTES) throw damagedSegment("it holds a record larger than any of etcd's");
      if (at + neededBytes > bytes.length) break;
      const [kind, body] = [bytes[at], bytes.subarray(at + PREFIX_BYTES, at + neededBytes)];
      if (!header) {
        header = parseDocument(SegmentHeader, kind === KIND.header ? body.toString() : "", "the segment's header");
        revision = header.after;
      } else if ((kind === KIND.put || kind === KIND.delete) && revision > header.after) {
        found.changes.push({ revision, deleted: kind === KIND.delete, bytes: body });
        [count, isEmpty] = [count + 1, false];
      } else if (kind === KIND.revision && body.length === REVISION_BYTES) {
        if (isEmpty || body.readDoubleBE(0) !== ++revision) throw damagedSegment("it skips a revision");
        found.times.push({ revision, earliestMs: body.readDoubleBE(8), latestMs: body.readDoubleBE(16) });
        isEmpty = true;
      } else if (kind === KIND.lease && body.length === LEASE_BYTES) {
        found.leases.push([body.readBigInt64BE(0), body.readDoubleBE(8)]);
      } else if (kind === KIND.end) {
        found.end = parseDocument(SegmentEnd, body.toString(), "the segment's end");
      } else throw damagedSegment("it holds a record that does not belong there");
    }
    if (found.end && (isEmpty || found.end.last !== revision || found.end.changes !== count))
      throw damagedSegment("its count of changes is wrong");
    if (header) yield { header, ...found };
    await input.take(at);
    if (!found.end) continue;
    if (await input.atEnd()) return;
    throw damagedSegment("other bytes follow its end");
  }
}
