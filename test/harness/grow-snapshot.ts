import { createHash } from "node:crypto";
import { appendFileSync, readFileSync, truncateSync, writeFileSync } from "node:fs";

const [META_AT, PAGE_COUNT_AT, CHECKSUM_AT] = [16, 40, 56];

/** Gives a real snapshot so many unused pages that it has `bytes`, as a badly fragmented database has. The file is sparse. */
export function growSnapshot(path, bytes) {
  const database = readFileSync(path).subarray(0, -32);
  const pageSize = database.readUInt32LE(META_AT + 8);
  const pages = Math.ceil(bytes / pageSize);
  for (const meta of [database.subarray(META_AT), database.subarray(pageSize + META_AT)]) {
    meta.writeBigUInt64LE(BigInt(pages), PAGE_COUNT_AT);
    const fnv1a = meta
      .subarray(0, CHECKSUM_AT)
      .reduce((sum, byte) => BigInt.asUintN(64, (sum ^ BigInt(byte)) * 0x100000001b3n), 0xcbf29ce484222325n);
    meta.writeBigUInt64LE(fnv1a, CHECKSUM_AT);
  }
  const [trailer, zeros] = [createHash("sha256").update(database), Buffer.alloc(1 << 20)];
  for (let left = pages * pageSize - database.length; left > 0; left -= zeros.length)
    trailer.update(zeros.subarray(0, left));
  writeFileSync(path, database);
  truncateSync(path, pages * pageSize);
  appendFileSync(path, trailer.digest());
}
