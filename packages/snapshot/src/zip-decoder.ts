// yauzl reads the archive's directory. The entry is read here, in larger chunks and with its CRC checked.
import type { FileHandle } from "node:fs/promises";
import { crc32, createInflateRaw } from "node:zlib";
import { messageOf, OperatorError } from "@etcdward/contracts";
import type { Entry } from "yauzl";
import { type Chunks, readChunks } from "./chunks.ts";
import { DECODER_OPTIONS, decompress } from "./decompress.ts";
import { damaged, notASnapshot } from "./unpack-errors.ts";

const STORED = 0;
const DEFLATED = 8;
/** Leaves room for the folders that `zip -r` lists above the file. */
const MAX_ENTRIES = 64;

async function findEntry(file: FileHandle) {
  const { default: yauzl } = await import("yauzl");
  try {
    // Names stay undecoded: they are never used as paths, so none is a reason to refuse.
    const zip = await yauzl.fromFdPromise(file.fd, { autoClose: false, decodeStrings: false });
    if (zip.entryCount > MAX_ENTRIES) throw notASnapshot(`it is a zip archive of ${zip.entryCount} entries`);
    const files: Entry[] = [];
    for await (const entry of zip.eachEntry()) {
      const isFolder = entry.uncompressedSize === 0 && entry.fileNameRaw.toString("latin1").endsWith("/");
      if (!isFolder) files.push(entry);
    }
    const [entry] = files;
    if (!entry || files.length > 1) throw notASnapshot(`it is a zip archive of ${files.length} files, not one`);
    if (entry.isEncrypted()) throw notASnapshot("it is a zip archive with a password");
    if (entry.compressionMethod !== STORED && entry.compressionMethod !== DEFLATED)
      throw notASnapshot(`its zip entry is neither stored nor deflated, but uses method ${entry.compressionMethod}`);
    const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    return { entry, start: fileDataStart };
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
