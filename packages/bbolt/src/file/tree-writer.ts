import { BUCKET_HEADER_BYTES, type Entry } from "./bucket.ts";
import type { Pacer } from "./pacer.ts";
import type { PageWriter } from "./page-writer.ts";
import { PAGE_HEADER_BYTES, PAGE_TYPE } from "./pages.ts";
import { setUint64 } from "./region.ts";
import { BUCKET_FLAG, ELEMENT_BYTES } from "./tree-node.ts";

/** A leaf takes overflow pages until no more than this share is unused. Else 2 KB values would double the file. */
const MAX_WASTE = 1 / 8;
/** bbolt panics when it deletes under a branch with a single child. */
const MIN_CHILDREN = 2;

interface Child {
  readonly key: Buffer;
  readonly page: number;
}

/** The children of one height that have no parent yet. */
interface Level {
  children: Child[];
  bytes: number;
}

const sizeOf = (children: readonly Child[]) =>
  children.reduce((sum, { key }) => sum + ELEMENT_BYTES + key.length, PAGE_HEADER_BYTES);

/** Writes one bucket from entries in key order, leaves first. It holds one unfinished page for each level. */
export class TreeWriter {
  readonly #pages: PageWriter;
  readonly #levels: Level[] = [];
  /** The open leaf: its keys and values, packed as they will be stored, and what its table will say. */
  #data: Buffer;
  #dataBytes = 0;
  #elements: { isBucket: boolean; keySize: number; valueSize: number }[] = [];

  constructor(pages: PageWriter) {
    this.#pages = pages;
    this.#data = Buffer.allocUnsafe(pages.pageSize);
  }

  /** Copies both buffers. For a nested bucket, `value` is what its writer's `finish` returned. */
  add(key: Uint8Array, value: Uint8Array, isBucket = false): void {
    const [size, bytes] = [this.#leafBytes, key.length + value.length];
    const room = Math.ceil(size / this.#pages.pageSize) * this.#pages.pageSize;
    const isFull = size + ELEMENT_BYTES + bytes > room && room - size <= room * MAX_WASTE;
    if (isFull && this.#elements.length > 0) this.#closeLeaf();
    if (this.#dataBytes + bytes > this.#data.length)
      this.#data = Buffer.concat([this.#data], Math.max(this.#dataBytes + bytes, this.#data.length * 2));
    this.#data.set(key, this.#dataBytes);
    this.#data.set(value, this.#dataBytes + key.length);
    this.#dataBytes += bytes;
    this.#elements.push({ isBucket, keySize: key.length, valueSize: value.length });
  }

  /** Adds an entry of another file, with all that is nested in it. */
  async copy(entry: Entry, pacer: Pacer): Promise<void> {
    if (pacer.due) await pacer.rest();
    if (!entry.isBucket) return this.add(entry.key, entry.read());
    const nested = new TreeWriter(this.#pages);
    for (const inner of entry.bucket().entries()) await nested.copy(inner, pacer);
    this.add(entry.key, nested.finish(entry), true);
  }

  /** Returns the bucket as its parent stores it, with the sequence of the bucket that it replaces. */
  finish(original: Entry | undefined): Buffer {
    const isInline =
      this.#levels.length === 0 &&
      this.#leafBytes <= this.#pages.pageSize / 4 &&
      !this.#elements.some(({ isBucket }) => isBucket);
    const value = Buffer.alloc(BUCKET_HEADER_BYTES + (isInline ? this.#leafBytes : 0));
    original?.read(8, BUCKET_HEADER_BYTES).copy(value, 8);
    if (isInline) this.#fillLeaf(value.subarray(BUCKET_HEADER_BYTES));
    else setUint64(value, 0, this.finishAsPages());
    return value;
  }

  /** Returns the page at the top of the tree. */
  finishAsPages(): number {
    this.#closeLeaf();
    for (let height = 0; ; height++) {
      const { children } = this.#levels[height] as Level;
      if (children.length === 1) return (children[0] as Child).page;
      this.#closeBranch(children, height);
    }
  }

  get #leafBytes(): number {
    return PAGE_HEADER_BYTES + this.#elements.length * ELEMENT_BYTES + this.#dataBytes;
  }

  #closeLeaf(): void {
    const key = Buffer.from(this.#data.subarray(0, this.#elements[0]?.keySize ?? 0));
    const page = this.#pages.append(this.#leafBytes, (bytes) => this.#fillLeaf(bytes));
    this.#elements = [];
    this.#dataBytes = 0;
    this.#adopt({ key, page }, 0);
  }

  #fillLeaf(page: Buffer): void {
    page.writeUInt16LE(PAGE_TYPE.leaf, 8);
    page.writeUInt16LE(this.#elements.length, 10);
    let at = PAGE_HEADER_BYTES;
    let dataAt = at + this.#elements.length * ELEMENT_BYTES;
    this.#data.copy(page, dataAt, 0, this.#dataBytes);
    for (const { isBucket, keySize, valueSize } of this.#elements) {
      page.writeUInt32LE(isBucket ? BUCKET_FLAG : 0, at);
      page.writeUInt32LE(dataAt - at, at + 4);
      page.writeUInt32LE(keySize, at + 8);
      page.writeUInt32LE(valueSize, at + 12);
      at += ELEMENT_BYTES;
      dataAt += keySize + valueSize;
    }
  }

  #adopt(child: Child, height: number): void {
    const level = (this.#levels[height] ??= { children: [], bytes: PAGE_HEADER_BYTES });
    level.children.push(child);
    level.bytes += ELEMENT_BYTES + child.key.length;
    if (level.bytes <= this.#pages.pageSize || level.children.length < 2 * MIN_CHILDREN) return;
    // Some stay behind, so that the last branch of this level has enough too.
    this.#closeBranch(level.children.splice(0, level.children.length - MIN_CHILDREN), height);
    level.bytes = sizeOf(level.children);
  }

  #closeBranch(children: readonly Child[], height: number): void {
    const page = this.#pages.append(sizeOf(children), (bytes) => {
      bytes.writeUInt16LE(PAGE_TYPE.branch, 8);
      bytes.writeUInt16LE(children.length, 10);
      let at = PAGE_HEADER_BYTES;
      let keyAt = at + children.length * ELEMENT_BYTES;
      for (const child of children) {
        bytes.writeUInt32LE(keyAt - at, at);
        bytes.writeUInt32LE(child.key.length, at + 4);
        setUint64(bytes, at + 8, child.page);
        bytes.set(child.key, keyAt);
        at += ELEMENT_BYTES;
        keyAt += child.key.length;
      }
    });
    this.#adopt({ key: (children[0] as Child).key, page }, height + 1);
  }
}
