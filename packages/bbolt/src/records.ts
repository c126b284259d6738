// The records of etcd's "key" bucket: a revision as the key, and a protobuf mvccpb.KeyValue as the value.
import type { Entry } from "./bucket.ts";

export interface KeyRecord {
  readonly revision: number;
  /** Empty for the marker that `etcdutl snapshot restore --bump-revision` leaves. */
  readonly key: Buffer;
  readonly deleted: boolean;
  readonly valueSize: number;
}

const REVISION_BYTES = 17;
const SEPARATOR = "_".charCodeAt(0);
const TOMBSTONE = "t".charCodeAt(0);
const TAG = { key: 0x0a, createRevision: 0x10, modRevision: 0x18, version: 0x20, value: 0x2a };
/** Well above the largest request that etcd recommends allowing, 10 MiB. */
const MAX_KEY_BYTES = 16 * 1024 * 1024;
const MAX_FIELD_HEADER_BYTES = 11;
const FIRST_READ_BYTES = 320;

/** The main part of a stored revision: 8 bytes, "_" and 8 more, big-endian. Undefined if it is malformed. */
export function parseRevision(bytes: Buffer): number | undefined {
  if (bytes.length < REVISION_BYTES || bytes[8] !== SEPARATOR) return undefined;
  return bytes.readUInt32BE(0) * 2 ** 32 + bytes.readUInt32BE(4);
}

/** Reads protobuf fields in the order in which etcd writes them. */
class Fields {
  at = 0;
  bytes: Buffer;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  /** The number after `tag`: 0 if the field is left out, NaN if it is malformed. */
  take(tag: number): number {
    if (this.bytes[this.at] !== tag) return 0;
    this.at++;
    for (let value = 0, scale = 1; scale < 2 ** 64; scale *= 128) {
      const byte = this.bytes[this.at++];
      if (byte === undefined) break;
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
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
  const fields = new Fields(entry.read(0, FIRST_READ_BYTES));
  const keySize = fields.take(TAG.key);
  if (entry.valueSize === 0) return { revision, key: fields.bytes, deleted, valueSize: 0 };
  if (!(keySize > 0 && keySize <= MAX_KEY_BYTES)) throw entry.damaged("a record without a valid key");

  const needed = fields.at + keySize + 4 * MAX_FIELD_HEADER_BYTES;
  if (needed > FIRST_READ_BYTES) fields.bytes = entry.read(0, needed);
  const key = fields.bytes.subarray(fields.at, fields.at + keySize);
  fields.at += keySize;
  const [created, modified] = [fields.take(TAG.createRevision), fields.take(TAG.modRevision)];
  const [version, valueSize] = [fields.take(TAG.version), fields.take(TAG.value)];

  // Only a lease id may follow the value.
  const rest = entry.valueSize - fields.at - valueSize;
  const fits = rest >= 0 && rest <= MAX_FIELD_HEADER_BYTES;
  if (!fits || (!deleted && !(modified === revision && created <= modified && version > 0))) {
    throw entry.damaged("a malformed record");
  }
  return { revision, key, deleted, valueSize };
}
