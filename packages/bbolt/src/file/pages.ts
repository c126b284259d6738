import { damaged } from "./damage.ts";
import { META_PAGES, type Meta } from "./meta.ts";
import { type OpenFile, readAt, Region, uint64At } from "./region.ts";

export const PAGE_HEADER_BYTES = 16;
export const PAGE_TYPE = { branch: 0x01, leaf: 0x02, freeList: 0x10 };
const MAX_HEAD_BYTES = 16 * 1024;
/** A page that overflows holds a few large values, and only their starts are wanted. The next is most likely alike. */
const SHORT_HEAD_BYTES = 512;

export interface Page {
  /** For an inline bucket, the id of the page that holds it. */
  readonly id: number;
  readonly type: number;
  readonly count: number;
  /** The page from its header to the end of its overflow pages. */
  readonly body: Region;
}

/** One bit for each page, so that none is used twice. This is also what ends a cycle. */
export class PageClaims {
  count = META_PAGES;
  readonly #bits: Uint8Array;

  constructor(pageCount: number) {
    this.#bits = new Uint8Array(Math.ceil(pageCount / 8));
  }

  /** False if the page was already claimed. */
  claim(id: number): boolean {
    const [index, bit] = [Math.floor(id / 8), 1 << (id % 8)];
    const byte = this.#bits[index] ?? 0;
    if (byte & bit) return false;
    this.#bits[index] = byte | bit;
    this.count++;
    return true;
  }
}

/** Loads pages and checks their headers. With `claims`, each page may be loaded only once. */
export class Pages {
  readonly #file: OpenFile;
  readonly #meta: Meta;
  readonly #claims: PageClaims | undefined;
  #headBytes = MAX_HEAD_BYTES;

  constructor(file: OpenFile, meta: Meta, claims?: PageClaims) {
    this.#file = file;
    this.#meta = meta;
    this.#claims = claims;
  }

  damaged(id: number, fault: string) {
    return damaged(this.#file.path, `page ${id} ${fault}`);
  }

  claim(id: number): void {
    if (id < META_PAGES || id >= this.#meta.pageCount) throw this.#outside();
    if (this.#claims?.claim(id) === false) throw this.damaged(id, "is used twice");
  }

  load(id: number): Page {
    const { pageSize, pageCount } = this.#meta;
    this.claim(id);
    const head = readAt(this.#file, id * pageSize, Math.min(pageSize, this.#headBytes));
    if (uint64At(head, 0) !== id) throw this.damaged(id, "carries the wrong id");
    const span = head.readUInt32LE(12) + 1;
    this.#headBytes = span > 1 ? SHORT_HEAD_BYTES : MAX_HEAD_BYTES;
    if (id + span > pageCount) throw this.damaged(id, "overflows past the last page");
    for (let next = id + 1; next < id + span; next++) this.claim(next);
    return this.#page(id, head, new Region(this.#file, id * pageSize, span * pageSize, head));
  }

  /** The page of an inline bucket, which lies inside a value on page `id`. */
  inline(id: number, position: number, length: number, read: () => Buffer): Page {
    // bbolt gives a bucket pages of its own once it outgrows a quarter of one.
    if (length < PAGE_HEADER_BYTES || length > this.#meta.pageSize / 4) {
      throw this.damaged(id, "holds an inline bucket of an impossible size");
    }
    const bytes = read();
    const page = this.#page(id, bytes, new Region(this.#file, position, length, bytes));
    if (page.type !== PAGE_TYPE.leaf) throw this.damaged(id, "holds an inline bucket that is no leaf");
    return page;
  }

  #page(id: number, head: Buffer, body: Region): Page {
    return { id, type: head.readUInt16LE(8), count: head.readUInt16LE(10), body };
  }

  // The bad id is left out: in a damaged page it may be eight bytes of a stored value.
  #outside() {
    return damaged(this.#file.path, `it refers to a page outside its ${this.#meta.pageCount} pages`);
  }
}
