import { type Page, PAGE_HEADER_BYTES, PAGE_TYPE, type Pages } from "./pages.ts";
import { uint64At } from "./region.ts";

export const ELEMENT_BYTES = 16;
const MAX_KEY_BYTES = 32_768;
export const BUCKET_FLAG = 0x01;

/** A branch or leaf page whose element table has been checked. Keys and values are read on demand. */
export class TreeNode {
  readonly page: Page;
  readonly isLeaf: boolean;
  readonly #table: Buffer;

  constructor(pages: Pages, page: Page) {
    const { id, type, count, body } = page;
    this.page = page;
    this.isLeaf = type === PAGE_TYPE.leaf;
    if (!this.isLeaf && type !== PAGE_TYPE.branch) throw pages.damaged(id, "is neither a branch nor a leaf");
    let end = PAGE_HEADER_BYTES + count * ELEMENT_BYTES;
    if (end > body.length) throw pages.damaged(id, "counts more elements than fit in it");
    this.#table = body.read(PAGE_HEADER_BYTES, end);

    // bbolt packs keys and values behind the table without gaps, so any other layout is damage.
    for (let index = 0; index < count; index++) {
      const keySize = this.#keySize(index);
      if (this.#keyStart(index) !== end) throw pages.damaged(id, `has element ${index} out of place`);
      if (keySize === 0 || keySize > MAX_KEY_BYTES) throw pages.damaged(id, "has a key of an impossible size");
      if (this.isLeaf && this.#field(index, 0) > BUCKET_FLAG) throw pages.damaged(id, "has an element of unknown type");
      end += keySize + (this.isLeaf ? this.valueSize(index) : 0);
      if (end > body.length) throw pages.damaged(id, `has element ${index} running past its end`);
    }
  }

  key(index: number): Buffer {
    const start = this.#keyStart(index);
    return this.page.body.read(start, start + this.#keySize(index));
  }

  childPage(index: number): number {
    return uint64At(this.#table, index * ELEMENT_BYTES + 8);
  }

  holdsBucket(index: number): boolean {
    return this.#field(index, 0) === BUCKET_FLAG;
  }

  valueSize(index: number): number {
    return this.#field(index, 3);
  }

  valueStart(index: number): number {
    return this.#keyStart(index) + this.#keySize(index);
  }

  /** Part of a value, cut off at the value's end. */
  value(index: number, start: number, end: number): Buffer {
    const [at, size] = [this.valueStart(index), this.valueSize(index)];
    return this.page.body.read(at + Math.min(start, size), at + Math.min(end, size));
  }

  /** How many keys sort before `key`. */
  countBelow(key: Uint8Array): number {
    let [low, high] = [0, this.page.count];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.key(middle).compare(key) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #keyStart(index: number): number {
    return PAGE_HEADER_BYTES + index * ELEMENT_BYTES + this.#field(index, this.isLeaf ? 1 : 0);
  }

  #keySize(index: number): number {
    return this.#field(index, this.isLeaf ? 2 : 1);
  }

  #field(index: number, field: number): number {
    return this.#table.readUInt32LE(index * ELEMENT_BYTES + field * 4);
  }
}
