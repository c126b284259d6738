import { damaged, notASnapshot } from "./damage.ts";
import { type OpenFile, readAt, uint64At } from "./region.ts";

export interface Meta {
  readonly pageSize: number;
  readonly pageCount: number;
  readonly rootPage: number;
  /** etcd usually stores no free list. */
  readonly freeListPage: number | undefined;
  readonly transaction: bigint;
}

export const META_PAGES = 2;
const MAGIC = 0xed0cdaed;
const FORMAT_VERSION = 2;
const NO_FREE_LIST = 2n ** 64n - 1n;
const AT = { magic: 16, version: 20, pageSize: 24, root: 32, freeList: 48, pages: 56, transaction: 64, checksum: 72 };
const META_BYTES = 80;
/** Where the second meta page is looked for, when the first cannot say. */
const USUAL_PAGE_SIZES = Array.from({ length: 16 }, (_, power) => 512 << power);

function fnv1a(bytes: Buffer): bigint {
  let hash = 0xcbf29ce484222325n;
  for (const byte of bytes) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash;
}

function metaAt(file: OpenFile, position: number): Meta | "absent" | "broken" {
  if (position + AT.version > file.size) return "absent";
  const bytes = readAt(file, position, Math.min(META_BYTES, file.size - position));
  if (bytes.readUInt32LE(AT.magic) !== MAGIC) return "absent";
  if (bytes.length < META_BYTES || bytes.readUInt32LE(AT.version) !== FORMAT_VERSION) return "broken";
  if (fnv1a(bytes.subarray(AT.magic, AT.checksum)) !== bytes.readBigUInt64LE(AT.checksum)) return "broken";
  const pageSize = bytes.readUInt32LE(AT.pageSize);
  if (pageSize < META_BYTES || (position !== 0 && position !== pageSize)) return "broken";
  return {
    pageSize,
    pageCount: uint64At(bytes, AT.pages),
    rootPage: uint64At(bytes, AT.root),
    freeListPage: bytes.readBigUInt64LE(AT.freeList) === NO_FREE_LIST ? undefined : uint64At(bytes, AT.freeList),
    transaction: bytes.readBigUInt64LE(AT.transaction),
  };
}

/** The newest meta page whose checksum holds. bbolt chooses the same one, so a single torn page is no damage. */
export function readMeta(file: OpenFile): Meta {
  const first = metaAt(file, 0);
  const places = typeof first === "string" ? USUAL_PAGE_SIZES : [first.pageSize];
  const found = [first, ...places.map((position) => metaAt(file, position))];
  const sound = found.filter((meta) => typeof meta !== "string");
  const [meta] = sound.toSorted((a, b) => Number(b.transaction - a.transaction));
  if (!meta) {
    if (found.includes("broken")) throw damaged(file.path, "neither meta page is valid");
    throw notASnapshot(file.path, "it is not a bbolt database");
  }
  const needed = meta.pageCount * meta.pageSize;
  if (needed > file.size) throw damaged(file.path, `it is cut short, at ${file.size} of ${needed} bytes`);
  return meta;
}
