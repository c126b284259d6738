// A zip archive of one deflated entry, written in one pass. Field layouts are those of PKWARE's APPNOTE.TXT.
import { promisify } from "node:util";
import { constants, crc32, deflateRaw } from "node:zlib";
import type { Emit, Encoder } from "./encoders.ts";

const deflate = promisify(deflateRaw);
const MAX_32 = 0xffff_ffff;
/** Deflate can grow its input slightly, and the format must be chosen before the first byte. */
const ZIP64_FROM_BYTES = MAX_32 * 0.99;
/** With `finishFlush` alone, the output would come in two pieces, which Node joins by copying. */
const DEFLATE_OPTIONS = { level: 3, flush: constants.Z_SYNC_FLUSH, finishFlush: constants.Z_SYNC_FLUSH };
const DEFLATE_GROWTH_BYTES = 128 * 1024;
const SIZES_FOLLOW_AND_UTF8 = 0x0808;
const DEFLATED = 8;
const MADE_ON_UNIX = 0x0300;
const FILE_MODE = 0o100600 * 0x1_0000;
const FINAL_EMPTY_BLOCK = Buffer.from([0x03, 0x00]);

type Field = [bytes: 2 | 4 | 8, value: number] | Buffer;

function pack(...fields: Field[]): Buffer {
  return Buffer.concat(
    fields.map((field) => {
      if (Buffer.isBuffer(field)) return field;
      const bytes = Buffer.alloc(8);
      bytes.writeBigUInt64LE(BigInt(field[1]));
      return bytes.subarray(0, field[0]);
    }),
  );
}

function dosTime(at: Date): Buffer {
  const time = (at.getUTCHours() << 11) | (at.getUTCMinutes() << 5) | (at.getUTCSeconds() >> 1);
  const date = (Math.max(0, at.getUTCFullYear() - 1980) << 9) | ((at.getUTCMonth() + 1) << 5) | at.getUTCDate();
  return pack([2, time], [2, date]);
}

/** The extended timestamp. A DOS time has no zone, so without this unzip would take it for local time. */
function unixTime(at: Date): Buffer {
  const HAS_MODIFIED_TIME = Buffer.from([1]);
  return pack([2, 0x5455], [2, 5], HAS_MODIFIED_TIME, [4, Math.floor(at.getTime() / 1000)]);
}

export interface ZipEntry {
  name: string;
  modifiedAt: Date;
  expectedBytes: number;
}

/** Blocks are deflated side by side. Each ends on a byte boundary, so together they form one deflate stream. */
export function zipEncoder(emit: Emit, entry: ZipEntry): Encoder {
  const zip64 = entry.expectedBytes >= ZIP64_FROM_BYTES;
  const version = zip64 ? 45 : 20;
  const name = Buffer.from(entry.name);
  let crc = 0;
  let plainBytes = 0;
  let deflatedBytes = FINAL_EMPTY_BLOCK.length;

  /** What the local and the central header share, and the extra field that goes with it. */
  const describe = (checksum: number, deflated: number, plain: number) => {
    const wideSizes = zip64 ? pack([2, 1], [2, 16], [8, plain], [8, deflated]) : Buffer.alloc(0);
    const extra = pack(wideSizes, unixTime(entry.modifiedAt));
    const sizes = pack([4, zip64 ? MAX_32 : deflated], [4, zip64 ? MAX_32 : plain]);
    const method = pack([2, version], [2, SIZES_FOLLOW_AND_UTF8], [2, DEFLATED]);
    return {
      extra,
      shared: pack(method, dosTime(entry.modifiedAt), [4, checksum], sizes, [2, name.length], [2, extra.length]),
    };
  };
  const local = describe(0, 0, 0);
  const header = pack([4, 0x04034b50], local.shared, name, local.extra);
  let written = emit(header);
  written.catch(() => {});

  const closing = () => {
    const width = zip64 ? 8 : 4;
    const descriptor = pack([4, 0x08074b50], [4, crc], [width, deflatedBytes], [width, plainBytes]);
    const { shared, extra } = describe(crc, deflatedBytes, plainBytes);
    const central = pack(
      [4, 0x02014b50],
      [2, MADE_ON_UNIX | version],
      shared,
      [2, 0],
      [2, 0],
      [2, 0],
      [4, FILE_MODE],
      [4, 0],
      name,
      extra,
    );
    const centralAt = header.length + deflatedBytes + descriptor.length;
    const end = pack(
      [4, 0x06054b50],
      [4, 0],
      [2, 1],
      [2, 1],
      [4, central.length],
      [4, zip64 ? MAX_32 : centralAt],
      [2, 0],
    );
    if (!zip64) return pack(descriptor, central, end);
    const end64 = pack(
      [4, 0x06064b50],
      [8, 44],
      [2, version],
      [2, version],
      [8, 0],
      [8, 1],
      [8, 1],
      [8, central.length],
      [8, centralAt],
    );
    const locator = pack([4, 0x07064b50], [4, 0], [8, centralAt + central.length], [4, 1]);
    return pack(descriptor, central, end64, locator, end);
  };

  return {
    write(block) {
      crc = crc32(block, crc);
      plainBytes += block.length;
      // Room for a block that does not compress, so that the output is one buffer and is never copied.
      const chunkSize = block.length + DEFLATE_GROWTH_BYTES;
      const deflating = deflate(block, { ...DEFLATE_OPTIONS, chunkSize });
      written = Promise.all([deflating, written]).then(async ([bytes]) => {
        deflatedBytes += bytes.length;
        await emit(bytes);
        // Left to the collector, these buffers pile up. One of another size may be Node's shared pool.
        if (bytes.buffer.byteLength === chunkSize) bytes.buffer.transfer(0);
      });
      return written;
    },
    async end() {
      await written;
      await emit(pack(FINAL_EMPTY_BLOCK, closing()));
    },
    destroy() {},
  };
}
