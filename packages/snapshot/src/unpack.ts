// From a stored file of any format to the plain snapshot, in one pass.
import { randomUUID } from "node:crypto";
import { type FileHandle, open, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { createGunzip, createInflate } from "node:zlib";
import { formatSize, OperatorError } from "@etcdward/contracts";
import { isArmored, MARKER_BYTES, removeArmor } from "./age-armor.ts";
import { decodeAge, isAge } from "./age-decoder.ts";
import { type Chunks, Lookahead, readChunks, writeChunks } from "./chunks.ts";
import { databaseSize, HEAD_BYTES } from "./database-size.ts";
import { DECODER_OPTIONS, decompress } from "./decompress.ts";
import { TRAILER_BYTES, TrailerCheck } from "./trailer.ts";
import { damaged, tooLarge } from "./unpack-errors.ts";
import { decodeZip } from "./zip-decoder.ts";
import { decodeZstd, isZstd } from "./zstd-decoder.ts";

type Format = "age" | "zstd" | "zip" | "gzip" | "zlib";

interface Options {
  identities: string[];
  /** The most that the plain snapshot may hold. */
  maxBytes: number;
  /** Counts plain bytes. */
  onProgress?: (doneBytes: number, totalBytes: number) => void;
  checkSpace?: () => Promise<void>;
}

interface Unpacked {
  path: string;
  /** Outermost first; empty for a plain file. */
  formats: Format[];
  /** With the trailer. */
  size: number;
  /** The trailer, in hex. */
  sha256: string;
}

/** A member's own file is allocated up to 16 MiB ahead of its pages, and should be told apart from a bomb. */
const SLACK_BYTES = 64 * 1024 * 1024;

function compressionOf(head: Buffer) {
  if (head.length < 4) return undefined;
  if (isZstd(head)) return "zstd";
  if ([0x04034b50, 0x06054b50].includes(head.readUInt32LE())) return "zip";
  const start = head.readUInt16BE();
  if (start === 0x1f8b) return "gzip";
  // Deflate with a legal window and no dictionary, and check bits that make a multiple of 31.
  return (start & 0x8f20) === 0x0800 && start % 31 === 0 ? "zlib" : undefined;
}

/** A zip is read from its end, so a decrypted one needs a file. This one has no name that could outlive a crash. */
async function* decodeZipStream(input: Chunks, folder: string, options: Options, signal: AbortSignal): Chunks {
  const path = join(folder, `.${randomUUID()}.zip`);
  await using scratch = await open(path, "wx+", 0o600);
  await rm(path);
  await writeChunks(scratch, input, options.checkSpace);
  yield* decodeZip(scratch, signal);
}

async function openLayers(
  file: FileHandle,
  scratchFolder: string,
  options: Options,
  cleanUp: AsyncDisposableStack,
  signal: AbortSignal,
) {
  const layer = (chunks: Chunks) => cleanUp.use(new Lookahead(chunks));
  const formats: Format[] = [];
  let input = layer(readChunks(file, signal));
  const armored = isArmored(await input.peek(MARKER_BYTES));
  if (armored) input = layer(removeArmor(input));
  const encrypted = armored || isAge(await input.peek(MARKER_BYTES));
  if (encrypted) {
    formats.push("age");
    input = layer(decodeAge(input, options.identities));
  }
  const compression = compressionOf(await input.peek(4));
  if (!compression) return { formats, plain: input };
  const decoders = {
    zstd: () => decodeZstd(input),
    zip: () => (encrypted ? decodeZipStream(input, scratchFolder, options, signal) : decodeZip(file, signal)),
    gzip: () => decompress("gzip", createGunzip(DECODER_OPTIONS), input),
    zlib: () => decompress("zlib", createInflate(DECODER_OPTIONS), input),
  };
  formats.push(compression);
  return { formats, plain: layer(decoders[compression]()) };
}

function checkSize(bytes: number, databaseBytes: number, maxBytes: number) {
  if (bytes > maxBytes) {
    throw tooLarge(
      `unpacks to more than the limit of ${formatSize(maxBytes)}`,
      "Use another snapshot. If the database really is that large, unpack it with stock tools and use etcdutl.",
    );
  }
  if (bytes > databaseBytes + SLACK_BYTES) {
    throw tooLarge(
      `goes on for more than ${formatSize(SLACK_BYTES)} past the end of its ${formatSize(databaseBytes)} database`,
      "etcd does not write such a file. Use another snapshot.",
    );
  }
}

function readTrailer(trailer: TrailerCheck, databaseBytes: number) {
  const { size } = trailer;
  const expected = databaseBytes + TRAILER_BYTES;
  if (size < databaseBytes) throw damaged(`it ends after ${size} of ${expected} bytes`);
  try {
    return trailer.finish();
  } catch (cause) {
    if (size % 4096 === 0) {
      throw new OperatorError(
        "the file is an etcd database without a snapshot's SHA-256 trailer, like a copy of member/snap/db",
        {
          reason: "Damaged",
          remedy:
            "Use a snapshot that etcd streamed. If this copy is all you have, `etcdutl snapshot restore --skip-hash-check` takes it unchecked.",
        },
      );
    }
    if (size < expected) throw damaged(`it ends after ${size} of ${expected} bytes`);
    if (size > expected) throw damaged(`it has ${size} bytes, and its database and trailer take ${expected}`);
    throw damaged("it does not match its SHA-256 trailer", cause);
  }
}

/**
 * Checks the snapshot in `source`, whose format is told by its content. Unless it is plain already, the plain
 * snapshot is written to the new file `destination`, which is not flushed. A failure leaves no file behind.
 */
export async function unpackSnapshot(
  source: string,
  destination: string,
  options: Options,
  signal: AbortSignal,
): Promise<Unpacked> {
  await using cleanUp = new AsyncDisposableStack();
  const file = cleanUp.use(await open(source));
  const { formats, plain } = await openLayers(file, dirname(destination), options, cleanUp, signal);
  const databaseBytes = databaseSize(await plain.peek(HEAD_BYTES));
  const totalBytes = databaseBytes + TRAILER_BYTES;
  checkSize(totalBytes, databaseBytes, options.maxBytes);

  const trailer = new TrailerCheck();
  const check = (chunk: Buffer) => {
    signal.throwIfAborted();
    checkSize(trailer.size + chunk.length, databaseBytes, options.maxBytes);
    trailer.update(chunk);
    options.onProgress?.(Math.min(trailer.size, totalBytes), totalBytes);
    return chunk;
  };
  const result = (path: string) => ({ path, formats, size: trailer.size, sha256: readTrailer(trailer, databaseBytes) });
  if (formats.length === 0) {
    for await (const chunk of plain) check(chunk);
    return result(source);
  }

  async function* checked() {
    for await (const chunk of plain) yield check(chunk);
  }
  const output = cleanUp.use(await open(destination, "wx", 0o600));
  try {
    await writeChunks(output, checked(), options.checkSpace);
    // Some file systems report a full disk only now.
    await output.close();
    return result(destination);
  } catch (error) {
    await rm(destination, { force: true });
    throw error;
  }
}
