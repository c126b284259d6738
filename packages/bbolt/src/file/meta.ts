import { damaged, notASnapshot } from "./damage.ts";
import { type OpenFile, readAt, setUint64, uint64At } from "./region.ts";

export interface Meta {
  readonly pageSize: number;
  readonly pageCount: number;
  readonly rootPage: number;
  /** etcd usually stores no free list. */
  readonly freeListPage: number | undefined;
  readonly transaction: bigint;
}

export const META_PAGES = 2;
const META_PAGE_TYPE = 0x04;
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

/** Both meta pages of a new file. They name no free list, so bbolt works one out when it opens the file. */
export function encodeMetaPages(pageSize: number, pageCount: number, rootPage: number): Buffer {
  const pages = Buffer.alloc(META_PAGES * pageSize);
  for (let id = 0; id < META_PAGES; id++) {
    const page = pages.subarray(id * pageSize);
    setUint64(page, 0, id);
    page.writeUInt16LE(META_PAGE_TYPE, 8);
    page.writeUInt32LE(MAGIC, AT.magic);
    page.writeUInt32LE(FORMAT_VERSION, AT.version);
    page.writeUInt32LE(pageSize, AT.pageSize);
    setUint64(page, AT.root, rootPage);
    page.writeBigUInt64LE(NO_FREE_LIST, AT.freeList);
    setUint64(page, AT.pages, pageCount);
    // bbolt writes even transactions to page 0 and odd ones to page 1, so the next must fall on the older page.
    setUint64(page, AT.transaction, META_PAGES + id);
    page.writeBigUInt64LE(fnv1a(page.subarray(AT.magic, AT.checksum)), AT.checksum);
  }
  return pages;
}
