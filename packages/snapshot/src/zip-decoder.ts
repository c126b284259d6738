// yauzl reads the archive's directory. The entries are read here, in larger chunks and with their CRC checked.
import type { FileHandle } from "node:fs/promises";
import { callbackify } from "node:util";
import { constants, crc32, createInflateRaw, inflateRawSync } from "node:zlib";
import { messageOf, OperatorError } from "@etcdward/contracts";
import type { Entry, RandomAccessReader, ZipFile } from "yauzl";
import { type Chunks, readChunks } from "./chunks.ts";
import { isDatabase } from "./database-size.ts";
import { DECODER_OPTIONS, decompress } from "./decompress.ts";
import {
  damaged,
  MAX_ARCHIVE_ENTRIES,
  noDatabaseIn,
  notASnapshot,
  severalDatabasesIn,
  tooManyEntries,
} from "./unpack-errors.ts";

const STORED = 0;
const DEFLATED = 8;
/** Holds deflate's largest header and a database's first bytes, and unpacks to half a megabyte at most. */
const SAMPLE_BYTES = 512;

const startOf = async (zip: ZipFile, entry: Entry) =>
  (await zip.readLocalFileHeaderPromise(entry, { minimal: true })).fileDataStart;

function requireReadable(entry: Entry) {
  if (entry.isEncrypted()) throw notASnapshot("it is a zip archive with a password");
  if (entry.compressionMethod !== STORED && entry.compressionMethod !== DEFLATED)
    throw notASnapshot(`its zip entry is neither stored nor deflated, but uses method ${entry.compressionMethod}`);
}

/** Among several files, by its content: RKE1 and cron jobs each name it in their own way. */
async function findDatabase(file: FileHandle, zip: ZipFile, files: readonly Entry[]): Promise<Entry> {
  const found: Entry[] = [];
  for (const entry of files) {
    requireReadable(entry);
    const length = Math.min(SAMPLE_BYTES, entry.compressedSize);
    const { buffer } = await file.read(Buffer.alloc(length), 0, length, await startOf(zip, entry));
    const isStored = entry.compressionMethod === STORED;
    if (isDatabase(isStored ? buffer : inflateRawSync(buffer, { finishFlush: constants.Z_SYNC_FLUSH })))
      found.push(entry);
  }
  if (found.length > 1)
    throw severalDatabasesIn(
      "zip",
      found.map(({ fileNameRaw }) => fileNameRaw.toString()),
    );
  if (!found[0]) throw noDatabaseIn("zip", files.length);
  return found[0];
}

async function findEntry(file: FileHandle) {
  const { default: yauzl } = await import("yauzl");
  // With yauzl's own reader, an offset beyond 2^53 throws where nobody can catch it.
  class Reader extends yauzl.RandomAccessReader {
    override read(...[buffer, offset, length, position, done]: Parameters<RandomAccessReader["read"]>) {
      callbackify(async () => (await file.read(buffer, offset, length, position)).bytesRead)(done);
    }
  }
  try {
    // Names stay undecoded: they are never used as paths, so none is a reason to refuse.
    const options = { autoClose: false, decodeStrings: false };
    const zip = await yauzl.fromRandomAccessReaderPromise(new Reader(), (await file.stat()).size, options);
    if (zip.entryCount > MAX_ARCHIVE_ENTRIES) throw tooManyEntries("zip");
    const files: Entry[] = [];
    for await (const entry of zip.eachEntry()) {
      const isFolder = entry.uncompressedSize === 0 && entry.fileNameRaw.toString("latin1").endsWith("/");
      if (!isFolder) files.push(entry);
    }
    const entry = files.length === 1 ? (files[0] as Entry) : await findDatabase(file, zip, files);
    requireReadable(entry);
    return { entry, start: await startOf(zip, entry) };
  } catch (error) {
    if (error instanceof OperatorError || (error instanceof Error && "syscall" in error)) throw error;
    throw damaged(`its zip directory cannot be read (${messageOf(error)})`, error);
  }
}

export async function* decodeZip(file: FileHandle, signal: AbortSignal): Chunks {
  const { entry, start } = await findEntry(file);
  const stored = readChunks(file, signal, start, start + entry.compressedSize);
  const plain =
    entry.compressionMethod === STORED ? stored : decompress("zip", createInflateRaw(DECODER_OPTIONS), stored);
  let crc = 0;
  let size = 0;
  for await (const chunk of plain) {
    crc = crc32(chunk, crc);
    size += chunk.length;
    yield chunk;
  }
  if (size !== entry.uncompressedSize || crc !== entry.crc32)
    throw damaged("its zip entry does not have the size and CRC that the archive records");
}
