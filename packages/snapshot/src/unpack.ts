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
import { decodeLzw, isLzw } from "./lzw-decoder.ts";
import { decodeTar, isTar } from "./tar-decoder.ts";
import { type Hashed, requireTrailer, TRAILER_BYTES, TrailerCheck } from "./trailer.ts";
import { hashOnThread } from "./trailer-thread.ts";
import { damaged, tooLarge } from "./unpack-errors.ts";
import { decodeZip } from "./zip-decoder.ts";
import { decodeZstd, isZstd } from "./zstd-decoder.ts";

type Format = "age" | "zstd" | "zip" | "gzip" | "zlib" | "lzw" | "tar";

/** What to ask of etcd's SHA-256 trailer. A copy of a member's own database file has none. */
export type TrailerRule = "required" | "optional" | "ignored";

interface Options {
  identities: string[];
  /** The most that the plain snapshot may hold. */
  maxBytes: number;
  /** By default it is required. */
  trailer?: TrailerRule | undefined;
  /** Counts plain bytes. */
  onProgress?: (doneBytes: number, totalBytes: number) => void;
  checkSpace?: () => Promise<void>;
  /** Called if `source` is plain already, and so large that another thread checks it. This one is then free. */
  onIdle?: () => void;
}

interface Unpacked {
  path: string;
  /** Outermost first; empty for a plain file. */
  formats: Format[];
  /** With the trailer. */
  size: number;
  /** The trailer, in hex. Where that was not checked, the digest of the whole plain file. */
  sha256: string;
  /** Set where the rule let it pass. */
  badTrailer?: "missing" | "wrong";
}

/** A member's own file is allocated up to 16 MiB ahead of its pages, and should be told apart from a bomb. */
const SLACK_BYTES = 64 * 1024 * 1024;
/** A smaller file is hashed before a thread has started. */
const WORTH_A_THREAD_BYTES = 16 * 1024 * 1024;

function compressionOf(head: Buffer) {
  if (head.length < 4) return undefined;
  if (isZstd(head)) return "zstd";
  if ([0x04034b50, 0x06054b50].includes(head.readUInt32LE())) return "zip";
  if (isLzw(head)) return "lzw";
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
  const head = await input.peek(HEAD_BYTES);
  // A tar archive starts with a file's name, which may look like anything.
  const compression = isTar(head) ? undefined : compressionOf(head);
  const packed = input;
  const decoders = {
    zstd: () => decodeZstd(packed),
    zip: () => (encrypted ? decodeZipStream(packed, scratchFolder, options, signal) : decodeZip(file, signal)),
    gzip: () => decompress("gzip", createGunzip(DECODER_OPTIONS), packed),
    zlib: () => decompress("zlib", createInflate(DECODER_OPTIONS), packed),
    lzw: () => decodeLzw(packed),
  };
  if (compression) {
    formats.push(compression);
    input = layer(decoders[compression]());
  }
  if (!isTar(await input.peek(HEAD_BYTES))) return { formats, plain: input };
  return { formats: [...formats, "tar" as const], plain: layer(decodeTar(input, signal)) };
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

export const NO_CHECKSUM =
  "it is a copy of a member's database file (member/snap/db), which unlike a snapshot has no checksum";

function readTrailer(hashed: Hashed, databaseBytes: number, rule: TrailerRule = "required") {
  const { size, all: sha256 } = hashed;
  const expected = databaseBytes + TRAILER_BYTES;
  if (size < databaseBytes) throw damaged(`it ends after ${size} of ${expected} bytes`);
  const isMissing = size % 4096 === 0;
  if (isMissing && rule === "required") {
    throw new OperatorError(NO_CHECKSUM, {
      reason: "NoChecksum",
      remedy:
        "If there is no snapshot, look at it with `etcdward inspect`, and give `etcdward restore` the flag --skip-hash-check.",
    });
  }
  if (isMissing) return { sha256, badTrailer: "missing" as const };
  try {
    return { sha256: requireTrailer(hashed) };
  } catch (cause) {
    if (rule === "ignored") return { sha256, badTrailer: "wrong" as const };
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
  const result = (path: string, hashed = trailer.hashed) => ({
    path,
    formats,
    size: hashed.size,
    ...readTrailer(hashed, databaseBytes, options.trailer),
  });
  if (formats.length === 0) {
    const { size } = await file.stat();
    if (size < WORTH_A_THREAD_BYTES) {
      for await (const chunk of plain) check(chunk);
      return result(source);
    }
    checkSize(size, databaseBytes, options.maxBytes);
    const onProgress = (doneBytes: number) => options.onProgress?.(Math.min(doneBytes, totalBytes), totalBytes);
    const hashing = hashOnThread({ fd: file.fd, size }, onProgress, signal);
    options.onIdle?.();
    return result(source, await hashing);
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
