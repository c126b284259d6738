import { createHash } from "node:crypto";
import { writeSync } from "node:fs";
import { type FileHandle, open, rm } from "node:fs/promises";
import { encodeMetaPages, META_PAGES } from "./meta.ts";
import { setUint64 } from "./region.ts";

const BUFFER_BYTES = 1024 * 1024;

/** Appends pages to a new file. Disposing removes the file, unless it was finished. */
export class PageWriter implements AsyncDisposable {
  readonly pageSize: number;
  readonly #path: string;
  readonly #handle: FileHandle;
  #buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  #buffered = 0;
  #pageCount = META_PAGES;
  #isFinished = false;

  static async create(path: string, pageSize: number): Promise<PageWriter> {
    return new PageWriter(path, await open(path, "wx+", 0o600), pageSize);
  }

  private constructor(path: string, handle: FileHandle, pageSize: number) {
    this.#path = path;
    this.#handle = handle;
    this.pageSize = pageSize;
  }

  get size(): number {
    return this.#pageCount * this.pageSize;
  }

  /** Adds a page, with as many overflow pages as `length` needs, and returns its id. `fill` sets all `length` bytes. */
  append(length: number, fill: (page: Buffer) => void): number {
    const [id, span] = [this.#pageCount, Math.ceil(length / this.pageSize)];
    const bytes = span * this.pageSize;
    if (this.#buffered + bytes > this.#buffer.length) this.#flush();
    if (bytes > this.#buffer.length) this.#buffer = Buffer.allocUnsafe(bytes);
    const page = this.#buffer.subarray(this.#buffered, this.#buffered + bytes);
    fill(page);
    page.fill(0, length);
    setUint64(page, 0, id);
    page.writeUInt32LE(span - 1, 12);
    this.#buffered += bytes;
    this.#pageCount += span;
    return id;
  }

  /** Writes the meta pages and a snapshot's trailer. Returns the SHA-256 in the trailer, which is of all before it. */
  async finish(rootPage: number, signal: AbortSignal): Promise<Buffer> {
    this.#flush();
    this.#write(encodeMetaPages(this.pageSize, this.#pageCount, rootPage), 0);
    // The file begins with what is known last, so it cannot be hashed on the way out.
    const hash = createHash("sha256");
    for (let position = 0; position < this.size;) {
      signal.throwIfAborted();
      const { bytesRead } = await this.#handle.read(this.#buffer, 0, this.#buffer.length, position);
      if (bytesRead === 0) throw new Error(`${this.#path} was cut short while it was being written`);
      hash.update(this.#buffer.subarray(0, bytesRead));
      position += bytesRead;
    }
    const digest = hash.digest();
    this.#write(digest, this.size);
    await this.#handle.close();
    this.#isFinished = true;
    return digest;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (!this.#isFinished) await this.#handle.close().finally(() => rm(this.#path, { force: true }));
  }

  #flush(): void {
    this.#write(this.#buffer.subarray(0, this.#buffered), this.size - this.#buffered);
    this.#buffered = 0;
  }

  #write(bytes: Buffer, position: number): void {
    for (let done = 0; done < bytes.length;)
      done += writeSync(this.#handle.fd, bytes, done, bytes.length - done, position + done);
  }
}
