// The records of etcd's "key" bucket: a revision as the key, and a protobuf mvccpb.KeyValue as the value.
import protobuf from "protobufjs/minimal.js";
import type { Entry } from "../file/bucket.ts";
import { Fields } from "./fields.ts";

export interface KeyRecord {
  readonly revision: number;
  /** Empty for the marker that `etcdutl snapshot restore --bump-revision` leaves. */
  readonly key: Buffer;
  readonly deleted: boolean;
  readonly valueSize: number;
  /** How many bytes at the record's end name its lease. */
  readonly leaseBytes: number;
}

const REVISION_BYTES = 17;
const SEPARATOR = "_".charCodeAt(0);
const TOMBSTONE = "t".charCodeAt(0);
const TAG = { key: 0x0a, createRevision: 0x10, modRevision: 0x18, version: 0x20, value: 0x2a, lease: 0x30 };
/** Well above the largest request that etcd recommends allowing, 10 MiB. */
const MAX_KEY_BYTES = 16 * 1024 * 1024;
const MAX_FIELD_HEADER_BYTES = 11;
const FIRST_READ_BYTES = 320;

/** The main part of a stored revision: 8 bytes, "_" and 8 more, big-endian. Undefined if it is malformed. */
export function parseRevision(bytes: Buffer): number | undefined {
  if (bytes.length < REVISION_BYTES || bytes[8] !== SEPARATOR) return undefined;
  return bytes.readUInt32BE(0) * 2 ** 32 + bytes.readUInt32BE(4);
}

/**
 * The number after `tag`: 0 if the field is left out, NaN if it is malformed. Fields are taken one by one, in the order
 * in which etcd writes them, since decoding a whole record would read its value from the file.
 */
function take(fields: protobuf.Reader, tag: number): number {
  if (fields.buf[fields.pos] !== tag) return 0;
  try {
    return protobuf.util.LongBits.from(fields.skip(1).uint64()).toNumber(true);
  } catch {
    return NaN;
  }
}

/** Reads no further than the start of the stored value. */
export function readRecord(entry: Entry): KeyRecord {
  const revision = parseRevision(entry.key);
  const deleted = entry.key[REVISION_BYTES] === TOMBSTONE;
  if (revision === undefined || entry.key.length !== REVISION_BYTES + Number(deleted) || entry.isBucket) {
    throw entry.damaged("a malformed revision");
  }
  let bytes = entry.read(0, FIRST_READ_BYTES);
  if (entry.valueSize === 0) return { revision, key: bytes, deleted, valueSize: 0, leaseBytes: 0 };
  let fields = protobuf.Reader.create(bytes);
  const keySize = take(fields, TAG.key);
  if (!(keySize > 0 && keySize <= MAX_KEY_BYTES)) throw entry.damaged("a record without a valid key");

  const keyEnd = fields.pos + keySize;
  const needed = keyEnd + 4 * MAX_FIELD_HEADER_BYTES;
  if (needed > FIRST_READ_BYTES) fields = protobuf.Reader.create((bytes = entry.read(0, needed)));
  const key = bytes.subarray(keyEnd - keySize, keyEnd);
  fields.pos = keyEnd;
  const [created, modified] = [take(fields, TAG.createRevision), take(fields, TAG.modRevision)];
  const [version, valueSize] = [take(fields, TAG.version), take(fields, TAG.value)];

  // Only a lease id may follow the value.
  const rest = entry.valueSize - fields.pos - valueSize;
  const fits = rest >= 0 && rest <= MAX_FIELD_HEADER_BYTES;
  if (!fits || (!deleted && !(modified === revision && created <= modified && version > 0))) {
    throw entry.damaged("a malformed record");
  }
  return { revision, key, deleted, valueSize, leaseBytes: rest };
}

/** The lease of a stored record, or 0. */
export function readLeaseId(entry: Entry, { leaseBytes }: KeyRecord): bigint {
  if (leaseBytes === 0) return 0n;
  const fields = new Fields(entry.read(entry.valueSize - leaseBytes));
  const id = fields.id(TAG.lease);
  if (!fields.isWhole) throw entry.damaged("a malformed record");
  return id;
}

/** A KeyValue in memory. Undefined unless etcd could have stored it at `revision`. */
export function parsePut(bytes: Buffer, revision: number) {
  const fields = new Fields(bytes);
  const keySize = fields.skip(TAG.key);
  const key = bytes.subarray(fields.at - keySize, fields.at);
  const created = fields.number(TAG.createRevision);
  const modified = fields.number(TAG.modRevision);
  const version = fields.number(TAG.version);
  const valueSize = fields.skip(TAG.value);
  const valueEnd = fields.at;
  const lease = fields.id(TAG.lease);
  const isSound = fields.isWhole && keySize > 0 && modified === revision && created <= modified && version > 0;
  return isSound ? { key, lease, valueSize, valueEnd } : undefined;
}

/** What a record is filed under. `sub` counts the records of one revision. */
export function encodeRevision(revision: number, sub = 0, deleted = false): Buffer {
  const bytes = Buffer.allocUnsafe(REVISION_BYTES + Number(deleted));
  bytes.writeUInt32BE(Math.floor(revision / 2 ** 32), 0);
  bytes.writeUInt32BE(revision % 2 ** 32, 4);
  bytes[8] = SEPARATOR;
  bytes.writeUInt32BE(0, 9);
  bytes.writeUInt32BE(sub, 13);
  if (deleted) bytes[REVISION_BYTES] = TOMBSTONE;
  return bytes;
}

/** A deletion holds only the key. With the revision that a watch adds, etcd's hash would differ. */
export const encodeTombstone = (key: Buffer) => protobuf.Writer.create().uint32(TAG.key).bytes(key).finish();
