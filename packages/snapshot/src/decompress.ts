import type { Transform } from "node:stream";
import type { Zlib } from "node:zlib";
import { codeOf, messageOf } from "@etcdward/contracts";
import { CHUNK_BYTES, type Chunks } from "./chunks.ts";
import { cutShort, damaged } from "./unpack-errors.ts";

type Decoder = Transform & Zlib;

/** Each filled output buffer costs a trip to the thread pool; the default is 16 KiB. */
export const DECODER_OPTIONS = { chunkSize: CHUNK_BYTES };

/** A decoder that has met the end of its data, or an error, may close without calling the write back. */
const write = (decoder: Decoder, chunk: Buffer) =>
  new Promise<void>((resolve) => {
    const done = () => {
      decoder.off("close", done);
      resolve();
    };
    if (decoder.destroyed) resolve();
    else decoder.on("close", done).write(chunk, done);
  });

/**
 * A decoder takes a new buffer whenever it has filled one. Left to the collector, they cost a full collection
 * every 20 MiB or so; detaching frees each as soon as the consumer is done with it.
 */
async function* freeingBehind(output: Chunks): Chunks {
  const recent: Buffer[] = [];
  for await (const chunk of output) {
    const old = recent.push(chunk) > 3 ? recent.shift() : undefined;
    const endsItsBuffer = old?.buffer.byteLength === CHUNK_BYTES && old.byteOffset + old.length === CHUNK_BYTES;
    if (endsItsBuffer && old.buffer instanceof ArrayBuffer) old.buffer.transfer(0);
    yield chunk;
  }
}

/** Runs one of Node's decoders, and refuses what they let pass in silence: bytes after the end of the data. */
export async function* decompress(format: string, decoder: Decoder, input: Chunks): Chunks {
  let fedBytes = 0;
  let inputFailed = false;
  const feed = async () => {
    for await (const chunk of input) {
      fedBytes += chunk.length;
      await write(decoder, chunk);
      if (decoder.bytesWritten < fedBytes) break;
    }
    decoder.end();
  };
  const feeding = feed();
  feeding.catch(() => {
    inputFailed = true;
    decoder.destroy();
  });
  try {
    yield* freeingBehind(decoder);
  } catch (error) {
    if (inputFailed) await feeding;
    if (codeOf(error) === "Z_BUF_ERROR") throw cutShort(format);
    throw damaged(`its ${format} data does not decode (${messageOf(error)})`, error);
  } finally {
    decoder.destroy();
    await feeding.catch(() => {});
  }
  await feeding;
  if (decoder.bytesWritten < fedBytes) throw damaged(`other bytes follow its ${format} data`);
}
