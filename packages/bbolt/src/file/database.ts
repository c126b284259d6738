import { constants, type FileHandle, open } from "node:fs/promises";
import { Bucket, type Entry } from "./bucket.ts";
import { notASnapshot } from "./damage.ts";
import { type Meta, readMeta } from "./meta.ts";
import { Pacer } from "./pacer.ts";
import { PAGE_HEADER_BYTES, PAGE_TYPE, PageClaims, Pages } from "./pages.ts";
import { type OpenFile, readAt, uint64At } from "./region.ts";

/** A free list with this count keeps its true count in its first slot. */
const LONG_FREE_LIST = 0xffff;

type Visit = (entry: Entry) => void;

/** A bbolt file, open for reading. It takes no lock, so nothing may write to the file meanwhile. */
export class Database implements AsyncDisposable {
  readonly #handle: FileHandle;
  readonly #file: OpenFile;
  readonly #meta: Meta;

  private constructor(handle: FileHandle, file: OpenFile) {
    this.#handle = handle;
    this.#file = file;
    this.#meta = readMeta(file);
  }

  static async open(path: string): Promise<Database> {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const handle = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const stats = await handle.stat();
      if (!stats.isFile()) throw notASnapshot(path, "it is not a regular file");
      return new Database(handle, { path, fd: handle.fd, size: stats.size });
    } catch (error) {
      await handle.close();
      throw error;
    }
  }

  /** The bytes of all pages, free ones too. The file may be longer. */
  get size(): number {
    return this.#meta.pageCount * this.#meta.pageSize;
  }

  get pageSize(): number {
    return this.#meta.pageSize;
  }

  read(position: number, length: number, into?: Buffer): Buffer {
    return readAt(this.#file, position, length, into?.subarray(0, length));
  }

  /** The bucket that holds the top-level buckets. */
  root(): Bucket {
    const pages = new Pages(this.#file, this.#meta);
    return new Bucket(pages, pages.load(this.#meta.rootPage));
  }

  /**
   * Checks every page of every bucket, and returns the bytes in use. So that one pass can serve both ends, each of
   * `visitors` is shown the entries of the top-level bucket of its name, last key first.
   */
  async check(signal: AbortSignal, visitors: ReadonlyMap<string, Visit> = new Map()): Promise<number> {
    const { pageCount, pageSize, rootPage, freeListPage } = this.#meta;
    const claims = new PageClaims(pageCount);
    const pages = new Pages(this.#file, this.#meta, claims);
    const pacer = new Pacer(signal);
    for (const entry of new Bucket(pages, pages.load(rootPage)).entries()) {
      if (pacer.due) await pacer.rest();
      await checkBucket(entry.bucket(), pacer, visitors.get(entry.key.toString()));
    }
    const freePages = freeListPage === undefined ? 0 : await checkFreeList(pages, freeListPage, pacer);
    return (claims.count - freePages) * pageSize;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#handle.close();
  }
}

async function checkBucket(bucket: Bucket, pacer: Pacer, visit?: Visit): Promise<void> {
  for (const entry of bucket.entries({ reverse: true })) {
    if (pacer.due) await pacer.rest();
    visit?.(entry);
    if (entry.isBucket) await checkBucket(entry.bucket(), pacer);
  }
}

/** Claims the listed pages, since etcd would write over one that is also in use, and returns their number. */
async function checkFreeList(pages: Pages, id: number, pacer: Pacer): Promise<number> {
  const { type, count, body } = pages.load(id);
  if (type !== PAGE_TYPE.freeList) throw pages.damaged(id, "is not the free list it should be");
  const startOf = (slot: number) => PAGE_HEADER_BYTES + slot * 8;
  const readSlot = (slot: number) => uint64At(body.read(startOf(slot), startOf(slot + 1)), 0);
  const [first, total] = count === LONG_FREE_LIST ? [1, readSlot(0)] : [0, count];
  if (startOf(first + total) > body.length) throw pages.damaged(id, "counts more free pages than fit in it");
  for (let slot = first; slot < first + total; slot++) {
    if (pacer.due) await pacer.rest();
    pages.claim(readSlot(slot));
  }
  return total;
}
