// What the two meta pages at the start of a bbolt file say about its size.
import { damaged, notASnapshot } from "./unpack-errors.ts";

const MAGIC = 0xed0cdaed;
const PAGE_HEADER_BYTES = 16;
const AT = { pageSize: 8, pageCount: 40, checksum: 56, end: 64 };
/** The first meta page is at 0 and the second one page in, and pages are as large as the writer's memory pages. */
const PLACES = [0, 4096, 8192, 16_384, 32_768, 65_536];

/** Holds both meta pages at any page size. */
export const HEAD_BYTES = Math.max(...PLACES) + PAGE_HEADER_BYTES + AT.end;

function fnv1a(bytes: Buffer) {
  return bytes.reduce((sum, byte) => BigInt.asUintN(64, (sum ^ BigInt(byte)) * 0x100000001b3n), 0xcbf29ce484222325n);
}

/** The database's size in bytes, without a trailer. Throws unless `head` starts a bbolt file. */
export function databaseSize(head: Buffer): number {
  const metas = PLACES.map((at) => head.subarray(at + PAGE_HEADER_BYTES, at + PAGE_HEADER_BYTES + AT.end)).filter(
    (meta) => meta.length >= 4 && meta.readUInt32LE() === MAGIC,
  );
  if (metas.length === 0)
    throw notASnapshot(head.length === 0 ? "it is empty" : "its content does not start as an etcd database does");
  const sizes = metas
    .filter((meta) => meta.length === AT.end)
    .filter((meta) => fnv1a(meta.subarray(0, AT.checksum)) === meta.readBigUInt64LE(AT.checksum))
    .map((meta) => meta.readUInt32LE(AT.pageSize) * Number(meta.readBigUInt64LE(AT.pageCount)));
  if (sizes.length === 0) throw damaged("neither of its database's meta pages is intact");
  return Math.max(...sizes);
}
