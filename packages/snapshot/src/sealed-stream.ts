// Any bytes, compressed with zstd and then perhaps encrypted with age, as a segment of changes is.
import { open } from "node:fs/promises";
import { decodeAge, isAge } from "./age-decoder.ts";
import { MARKER_BYTES } from "./age-armor.ts";
import { AgeEncoder } from "./age-encoder.ts";
import { type Chunks, Lookahead, readChunks } from "./chunks.ts";
import { type Emit, type Encoder, zstdEncoder } from "./encoders.ts";
import { decodeZstd } from "./zstd-decoder.ts";

const OUTPUT_BYTES = 64 * 1024;

export async function sealingEncoder(emit: Emit, recipients: readonly string[]): Promise<Encoder> {
  const age = recipients.length > 0 ? await AgeEncoder.to(recipients) : undefined;
  const zstd = zstdEncoder(age ? (bytes) => emit(age.update(bytes)) : emit, OUTPUT_BYTES);
  return { ...zstd, end: () => zstd.end().then(() => age && emit(age.finish())) };
}

export async function* readSealed(path: string, identities: readonly string[], signal: AbortSignal): Chunks {
  await using file = await open(path);
  await using stored = new Lookahead(readChunks(file, signal));
  await using plain = isAge(await stored.peek(MARKER_BYTES)) ? new Lookahead(decodeAge(stored, identities)) : stored;
  yield* decodeZstd(plain);
}
