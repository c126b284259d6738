// Node's decoder stops in silence where a frame ends inside a write, and accepts a frame that is cut short.
// So the frames (RFC 8878) are walked here, and no write holds parts of two.
import { constants, createZstdDecompress } from "node:zlib";
import { codeOf, formatSize, hasReason } from "@etcdward/contracts";
import { CHUNK_BYTES, type Chunks, type Lookahead } from "./chunks.ts";
import { DECODER_OPTIONS, decompress } from "./decompress.ts";
import { cutShort, damaged, tooLarge } from "./unpack-errors.ts";

const FRAME_MAGIC = 0xfd2fb528;
const isSkippable = (magic: number) => magic >>> 4 === 0x184d2a5;
/** 128 MiB, as much as `zstd -d` allows unasked. */
const MAX_WINDOW_LOG = 27;
const BLOCK_HEADER_BYTES = 3;
const REPEATED_BYTE_BLOCK = 1;
const WRITE_BYTES = CHUNK_BYTES / 4;

export const isZstd = (head: Buffer) =>
  head.length >= 4 && (head.readUInt32LE() === FRAME_MAGIC || isSkippable(head.readUInt32LE()));

async function numberAt(input: Lookahead, at: number, bytes: number) {
  const ahead = await input.peek(at + bytes);
  if (ahead.length < at + bytes) throw cutShort("zstd");
  return ahead.readUIntLE(at, bytes);
}

async function takeAll(input: Lookahead, bytes: number) {
  const taken = await input.take(bytes);
  if (taken.length < bytes) throw cutShort("zstd");
  return taken;
}

async function* frame(input: Lookahead): Chunks {
  const descriptor = await numberAt(input, 4, 1);
  const singleSegment = (descriptor >> 5) & 1;
  const dictionaryBytes = (1 << (descriptor & 3)) >> 1;
  const contentSizeBytes = descriptor >> 6 === 0 ? singleSegment : 1 << (descriptor >> 6);
  let walked = 5 + (1 - singleSegment) + dictionaryBytes + contentSizeBytes;
  for (let last = false; !last;) {
    if (walked >= WRITE_BYTES) {
      yield await takeAll(input, walked);
      walked = 0;
    }
    const header = await numberAt(input, walked, BLOCK_HEADER_BYTES);
    walked += BLOCK_HEADER_BYTES + (((header >> 1) & 3) === REPEATED_BYTE_BLOCK ? 1 : header >> 3);
    last = (header & 1) === 1;
  }
  const checksumBytes = descriptor & 4 ? 4 : 0;
  yield await takeAll(input, walked + checksumBytes);
}

async function* frames(input: Lookahead): Chunks {
  while (!(await input.atEnd())) {
    if (!isZstd(await input.peek(4))) throw damaged("other bytes follow its zstd data");
    if ((await numberAt(input, 0, 4)) === FRAME_MAGIC) yield* frame(input);
    else {
      let left = 8 + (await numberAt(input, 4, 4));
      while (left > 0) left -= (await takeAll(input, Math.min(left, CHUNK_BYTES))).length;
    }
  }
}

export async function* decodeZstd(input: Lookahead): Chunks {
  const params = { [constants.ZSTD_d_windowLogMax]: MAX_WINDOW_LOG };
  try {
    yield* decompress("zstd", createZstdDecompress({ ...DECODER_OPTIONS, params }), frames(input));
  } catch (error) {
    if (!hasReason(error, "Damaged") || codeOf(error.cause) !== "ZSTD_error_frameParameter_windowTooLarge") throw error;
    throw tooLarge(
      `needs a zstd window of more than ${formatSize(2 ** MAX_WINDOW_LOG)}`,
      "If you trust the file, unpack it with `zstd -d --long=31` and use the result.",
    );
  }
}
