import { hash, randomBytes } from "node:crypto";
import { type BigIntStats, constants } from "node:fs";
import { type FileHandle, lchown, mkdir, open, readdir, rename, rm, stat, unlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { DirectorySettings } from "@etcdward/config";
import { codeOf, OperatorError } from "@etcdward/contracts";
import { exists, publishFile, syncFolder, TEMPORARY_SUFFIX } from "@etcdward/runtime";
import type { Labels, ObjectInfo, ObjectStore, Upload } from "../../object-store.ts";
import { listing, replaced, stalled } from "../failures.ts";
import { StoreClock } from "../store-clock.ts";
import { PIECE_BYTES, textOf } from "../transfer.ts";
import { tryPlainPermissions } from "../trials.ts";
import { diagnose, missingDirectory, notADirectory } from "./diagnosis.ts";
import { FileQueue } from "./file-queue.ts";

const SLICE_BYTES = 1024 * 1024;
const PERMISSIONS = { list: "list files", write: "write files", read: "read files", remove: "delete files" };

/** Runs a file operation in its turn, and diagnoses its failure. */
type Run = <T>(operation: () => Promise<T>, discard?: (late: T) => Promise<unknown>) => Promise<T>;

const isAbsence = (error: unknown) => codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR";
const newUploadId = () => randomBytes(8).toString("hex");
/** How the names of a key's temporary files start. */
const temporaryStem = (key: string) => `.${hash("sha256", key).slice(0, 16)}-`;

const infoOf = (key: string, { size, mtimeMs, mtimeNs, ino }: BigIntStats): ObjectInfo => ({
  key,
  size: Number(size),
  storedAtMs: Number(mtimeMs),
  etag: `${ino}-${size}-${mtimeNs}`,
});

/** As the runtime's inheritOwner, which would stop the whole process on a hung mount. */
async function inheritOwner(path: string) {
  if (process.getuid?.() !== 0) return;
  const { uid, gid } = await stat(dirname(path));
  // A share may not let root give files away, and then decides their owner itself.
  if (uid !== 0) await lchown(path, uid, gid).catch(() => {});
}

/** A directory, laid out like a bucket's folder. It is never created: a missing one is a share that is not mounted. */
export class DirectoryStore implements ObjectStore {
  readonly #settings: DirectorySettings;
  readonly #queue: FileQueue;
  readonly #clock = new StoreClock();

  constructor(settings: DirectorySettings) {
    this.#settings = settings;
    this.#queue = new FileQueue(settings.idleTimeout, () => stalled(settings));
  }

  /** A file server shows its clock only by dating a write. Until there has been one, this is the node's. */
  nowMs = this.#clock.nowMs;
  askClock = (signal: AbortSignal) => this.#write("clock", { id: newUploadId(), pieces: [] }, async () => {}, signal);
  answerCount = () => this.#queue.ended;
  prepare() {}
  [Symbol.dispose]() {}

  #runner(doing: string, signal: AbortSignal): Run {
    return async (operation, discard) => {
      const checked = () =>
        operation().catch(async (error: unknown) => {
          if (isAbsence(error)) await this.#requireDirectory();
          throw error;
        });
      try {
        return await this.#queue.run(checked, signal, discard);
      } catch (error) {
        throw signal.aborted ? signal.reason : diagnose(error, this.#settings, doing);
      }
    };
  }

  async #requireDirectory() {
    const found = await stat(this.#settings.path).catch((error: unknown) =>
      isAbsence(error) ? undefined : Promise.reject(error),
    );
    if (!found) throw missingDirectory(this.#settings);
    if (!found.isDirectory()) throw notADirectory(this.#settings);
  }

  /** Undefined where the file is missing and the directory is not. */
  async #ifFound<T>(work: Promise<T>): Promise<T | undefined> {
    try {
      return await work;
    } catch (error) {
      if (!isAbsence(error)) throw error;
      await this.#requireDirectory();
      return undefined;
    }
  }

  #pathOf(key: string) {
    if (key.split("/").every((name) => !/^\.{0,2}$|\0/.test(name))) return join(this.#settings.path, key);
    const error = new OperatorError("that is not the name of a file below it", {
      reason: "StoreRefused",
      remedy: "Use a name without empty, . or .. parts.",
    });
    throw diagnose(error, this.#settings, `use ${JSON.stringify(key)}`);
  }

  async *list(prefix: string, signal: AbortSignal, { recursive = false, pageSize = 1000 } = {}) {
    const run = this.#runner(listing(prefix), signal);
    let page: ObjectInfo[] = [];
    for await (const key of this.#keys(prefix, recursive, run)) {
      const object = await this.#lookUp(key, run);
      if (!object) continue;
      if (page.length >= pageSize) {
        yield page;
        page = [];
      }
      page.push(object);
    }
    yield page;
  }

  async *#keys(prefix: string, recursive: boolean, run: Run): AsyncGenerator<string> {
    const folder = prefix.slice(0, prefix.lastIndexOf("/") + 1);
    const path = folder ? this.#pathOf(folder.slice(0, -1)) : this.#settings.path;
    const entries = (await run(() => this.#ifFound(readdir(path, { withFileTypes: true })))) ?? [];
    const keys = entries.map((entry) => folder + entry.name + (entry.isDirectory() ? "/" : ""));
    for (const key of keys.filter((each) => each.startsWith(prefix) && !each.endsWith(TEMPORARY_SUFFIX)).sort()) {
      if (!key.endsWith("/")) yield key;
      // Only root may read the one at the top of a file system.
      else if (recursive && key !== "lost+found/") yield* this.#keys(key, true, run);
    }
  }

  async #lookUp(key: string, run: Run) {
    const path = this.#pathOf(key);
    const found = await run(() => this.#ifFound(stat(path, { bigint: true })));
    return found?.isFile() ? infoOf(key, found) : undefined;
  }

  async head(key: string, signal: AbortSignal) {
    const object = await this.#lookUp(key, this.#runner(`look up ${key}`, signal));
    return object && { ...object, metadata: undefined, versionId: undefined, lockedUntilMs: undefined };
  }

  /** Hands an open file to `read`. Undefined if there is none. */
  async #reading<T>(key: string, run: Run, read: (file: FileHandle, object: ObjectInfo) => Promise<T>) {
    const path = this.#pathOf(key);
    const file = await run(
      // Opening a named pipe would otherwise wait for a writer.
      () => this.#ifFound(open(path, constants.O_RDONLY | constants.O_NONBLOCK)),
      async (late) => late?.close(),
    );
    if (!file) return undefined;
    try {
      const found = await run(() => file.stat({ bigint: true }));
      return found.isFile() ? await read(file, infoOf(key, found)) : undefined;
    } finally {
      void this.#queue.cleanUp(() => file.close());
    }
  }

  readText(key: string, maxBytes: number, signal: AbortSignal) {
    const run = this.#runner(`read ${key}`, signal);
    return this.#reading(key, run, async (file, { size, etag }) => ({
      text: await textOf(slicesOf(file, 0, Math.min(size, maxBytes), run), maxBytes),
      etag,
    }));
  }

  async readFrom(object: ObjectInfo, offset: number, take: (chunk: Buffer) => Promise<void>, signal: AbortSignal) {
    const doing = `read ${object.key}`;
    const run = this.#runner(doing, signal);
    const isWhole = await this.#reading(object.key, run, async (file, { size, etag }) => {
      if (etag !== object.etag) return false;
      for await (const slice of slicesOf(file, offset, size, run)) await take(slice);
      // Unlike an object, a file can be changed where it is.
      return infoOf(object.key, await run(() => file.stat({ bigint: true }))).etag === etag;
    });
    if (!isWhole) throw diagnose(replaced(), this.#settings, doing);
  }

  /** One level at a time, so that the directory itself is never among them. */
  async #makeFoldersOf(key: string) {
    let path = this.#settings.path;
    for (const name of key.split("/").slice(0, -1)) {
      path = join(path, name);
      try {
        await mkdir(path, 0o700);
      } catch (error) {
        if (codeOf(error) === "EEXIST") continue;
        throw error;
      }
      await inheritOwner(path);
      await syncFolder(dirname(path));
    }
  }

  /** Fills a temporary file beside the key's, and hands it to `publish`. It is removed whatever happens. */
  async #write<T>(
    key: string,
    source: { id: string; pieces: AsyncIterable<Piece> | Piece[]; onClosed?: () => Promise<void> },
    publish: (temporary: string, path: string, run: Run) => Promise<T>,
    signal: AbortSignal,
  ): Promise<T> {
    const run = this.#runner(`write ${key}`, signal);
    const path = this.#pathOf(key);
    const temporary = join(dirname(path), temporaryStem(key) + source.id + TEMPORARY_SUFFIX);
    await run(() => this.#makeFoldersOf(key));
    let opened: FileHandle | undefined;
    try {
      const file = await run(async () => (opened = await open(temporary, "wx", 0o600)));
      await run(() => inheritOwner(temporary));
      for await (const piece of source.pieces) {
        for (let at = 0; at < piece.bytes.length; at += SLICE_BYTES)
          await run(() => file.appendFile(piece.bytes.subarray(at, at + SLICE_BYTES)));
        piece.release?.();
        // Flushing gigabytes at the end would look like a hung mount.
        if (piece.bytes.length >= PIECE_BYTES) await run(() => file.datasync());
      }
      await run(async () => {
        await file.sync();
        this.#clock.setTo((await file.stat()).mtimeMs);
        await file.close();
      });
      return await publish(temporary, path, run);
    } finally {
      const cleaning = this.#queue.cleanUp(async () => {
        await opened?.close().catch(() => {});
        await this.#ifFound(unlink(temporary));
      });
      if (await cleaning) await source.onClosed?.();
    }
  }

  put(key: string, bytes: Uint8Array, _labels: Labels, signal: AbortSignal) {
    const replace = (temporary: string, path: string, run: Run) =>
      run(() => rename(temporary, path).then(() => syncFolder(dirname(path))));
    return this.#write(key, { id: newUploadId(), pieces: [{ bytes }] }, replace, signal);
  }

  putIfAbsent(key: string, bytes: Uint8Array, _labels: Labels, signal: AbortSignal) {
    return this.#write(key, { id: newUploadId(), pieces: [{ bytes }] }, publishIfAbsent, signal);
  }

  async create(key: string, upload: Upload, signal: AbortSignal) {
    if (await this.#lookUp(key, this.#runner(`write ${key}`, signal))) return "exists";
    const id = newUploadId();
    await upload.onOpen();
    await upload.onOpen(id);
    return await this.#write(
      key,
      { id, pieces: upload.pieces(PIECE_BYTES), onClosed: () => upload.onClosed() },
      async (temporary, path, run) => {
        if (upload.size > PIECE_BYTES && !(await upload.isStillWanted())) return "unwanted" as const;
        return (await publishIfAbsent(temporary, path, run)) ? ("created" as const) : ("exists" as const);
      },
      signal,
    );
  }

  async abortLeftovers(key: string, uploadId: string | undefined, signal: AbortSignal) {
    const run = this.#runner(`clear away an upload of ${key}`, signal);
    const folder = dirname(this.#pathOf(key));
    const stem = temporaryStem(key) + (uploadId ?? "");
    for (const name of (await run(() => this.#ifFound(readdir(folder)))) ?? []) {
      if (name.startsWith(stem) && name.endsWith(TEMPORARY_SUFFIX))
        await run(() => rm(join(folder, name), { force: true }));
    }
  }

  async remove(key: string, signal: AbortSignal) {
    const path = this.#pathOf(key);
    const run = this.#runner(`delete ${key}`, signal);
    await run(() => this.#ifFound(unlink(path).then(() => syncFolder(dirname(path)))));
    return { hidden: false };
  }

  tryPermissions = (prefix: string, node: string, signal: AbortSignal) =>
    tryPlainPermissions(this, PERMISSIONS, prefix, node, signal);
}

interface Piece {
  bytes: Uint8Array;
  release?(): void;
}

async function* slicesOf(file: FileHandle, from: number, to: number, run: Run) {
  for (let at = from; at < to;) {
    const slice = Buffer.allocUnsafe(Math.min(SLICE_BYTES, to - at));
    const { bytesRead } = await run(async () => {
      const read = await file.read(slice, 0, slice.length, at);
      if (read.bytesRead === 0) throw replaced();
      return read;
    });
    yield slice.subarray(0, bytesRead);
    at += bytesRead;
  }
}

const publishIfAbsent = (temporary: string, path: string, run: Run) =>
  run(async () => {
    try {
      await publishFile(temporary, path);
      return true;
    } catch (error) {
      // Without hard links, the error says only that there are none.
      if (codeOf(error) === "EEXIST" || ((await exists(temporary)) && (await exists(path)))) return false;
      throw error;
    }
  });
