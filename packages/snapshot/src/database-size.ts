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

const metasIn = (head: Buffer) =>
  PLACES.map((at) => head.subarray(at + PAGE_HEADER_BYTES, at + PAGE_HEADER_BYTES + AT.end)).filter(
    (meta) => meta.length >= 4 && meta.readUInt32LE() === MAGIC,
  );

export const isDatabase = (head: Buffer) => metasIn(head).length > 0;

/** Whole files that people take for snapshots, by how they start in hex. */
const OTHER_FORMATS: [start: RegExp, what: string, remedy: string][] = [
  [/^fd377a585a00/, "it is compressed with xz", "Unpack it with `xz -d`, and give the result."],
  [/^425a68/, "it is compressed with bzip2", "Unpack it with `bzip2 -d`, and give the result."],
  [/^04224d18/, "it is compressed with lz4", "Unpack it with `lz4 -d`, and give the result."],
  [/^(1f8b|28b52ffd|504b0304)/, "it is compressed twice", "Unpack it once, and give the result."],
  [
    /^53514c69746520/,
    "it is an SQLite database, as k3s and k0s keep without etcd",
    "Restore it as their own guides say.",
  ],
];

/** The database's size in bytes, without a trailer. Throws unless `head` starts a bbolt file. */
export function databaseSize(head: Buffer): number {
  const metas = metasIn(head);
  if (metas.length === 0) {
    const [, what, remedy] = OTHER_FORMATS.find(([start]) => start.test(head.toString("hex", 0, 8))) ?? [];
    throw notASnapshot(
      what ?? (head.length === 0 ? "it is empty" : "its content does not start as an etcd database does"),
      remedy,
    );
  }
  const sizes = metas
    .filter((meta) => meta.length === AT.end)
    .filter((meta) => fnv1a(meta.subarray(0, AT.checksum)) === meta.readBigUInt64LE(AT.checksum))
    .map((meta) => meta.readUInt32LE(AT.pageSize) * Number(meta.readBigUInt64LE(AT.pageCount)));
  if (sizes.length === 0) throw damaged("neither of its database's meta pages is intact");
  return Math.max(...sizes);
}
