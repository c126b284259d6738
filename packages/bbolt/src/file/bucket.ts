import type { Page, Pages } from "./pages.ts";
import { uint64At } from "./region.ts";
import { TreeNode } from "./tree-node.ts";

/** The root page, or 0 for an inline bucket, and then the sequence. */
export const BUCKET_HEADER_BYTES = 16;
/** Counts branch levels and nested buckets together. etcd's largest databases need fewer than ten. */
const MAX_DEPTH = 32;

/** A key with its value or its nested bucket. The value stays in the file until it is read. */
export class Entry {
  readonly key: Buffer;
  readonly #pages: Pages;
  readonly #node: TreeNode;
  readonly #index: number;
  readonly #depth: number;

  constructor(pages: Pages, node: TreeNode, index: number, key: Buffer, depth: number) {
    this.key = key;
    this.#pages = pages;
    this.#node = node;
    this.#index = index;
    this.#depth = depth;
  }

  get isBucket(): boolean {
    return this.#node.holdsBucket(this.#index);
  }

  get valueSize(): number {
    return this.#node.valueSize(this.#index);
  }

  /** Where in the file the value starts. */
  get valuePosition(): number {
    return this.#node.page.body.position + this.#node.valueStart(this.#index);
  }

  /** The value, or part of it. Look at `valueSize` before asking for the whole of an untrusted one. */
  read(start = 0, end = Infinity): Buffer {
    return this.#node.value(this.#index, start, end);
  }

  /** The error for an entry that makes no sense. `what` must hold no stored bytes. */
  damaged(what: string): Error {
    return this.#pages.damaged(this.#node.page.id, `holds ${what}`);
  }

  bucket(): Bucket {
    if (!this.isBucket || this.valueSize < BUCKET_HEADER_BYTES) throw this.damaged("a malformed bucket");
    const root = uint64At(this.read(0, BUCKET_HEADER_BYTES), 0);
    const inlineBytes = this.valueSize - BUCKET_HEADER_BYTES;
    if (root !== 0 && inlineBytes > 0) throw this.damaged("a malformed bucket");
    const page =
      root === 0
        ? this.#pages.inline(this.#node.page.id, this.valuePosition + BUCKET_HEADER_BYTES, inlineBytes, () =>
            this.read(BUCKET_HEADER_BYTES),
          )
        : this.#pages.load(root);
    return new Bucket(this.#pages, page, this.#depth + 1);
  }
}

interface Walk {
  /** Start at this key or, if it is absent, at the next one in the walk's direction. */
  readonly from?: Uint8Array;
  readonly reverse?: boolean;
}

/** The keys that a parent allows its child: from `low`, up to but not including `high`. */
interface Bounds {
  readonly low?: Buffer;
  readonly high?: Buffer;
}

/** A sorted tree of entries. Every page is checked as it is reached, so any call may throw "Damaged". */
export class Bucket {
  readonly #pages: Pages;
  readonly #root: TreeNode;
  readonly #depth: number;

  constructor(pages: Pages, root: Page, depth = 0) {
    this.#pages = pages;
    this.#root = new TreeNode(pages, root);
    this.#depth = depth;
  }

  /** Entries in the byte order of their keys. */
  entries(walk: Walk = {}): Generator<Entry, void> {
    return this.#walk(this.#root, this.#depth, {}, walk);
  }

  get(key: Uint8Array | string): Entry | undefined {
    const from = Buffer.from(key);
    const [entry] = this.entries({ from });
    return entry?.key.equals(from) ? entry : undefined;
  }

  bucket(name: Uint8Array | string): Bucket | undefined {
    return this.get(name)?.bucket();
  }

  *#walk(node: TreeNode, depth: number, bounds: Bounds, walk: Walk): Generator<Entry, void> {
    const { id, count } = node.page;
    if (depth > MAX_DEPTH) throw this.#pages.damaged(id, `lies more than ${MAX_DEPTH} levels deep`);
    if (count === 0 && !(node.isLeaf && node === this.#root)) throw this.#pages.damaged(id, "is empty");

    const step = walk.reverse ? -1 : 1;
    let previous: Buffer | undefined;
    for (let index = firstIndex(node, walk); index >= 0 && index < count; index += step) {
      const key = node.key(index);
      // Keys in order between the two ends are within bounds. A seek may skip an end, so its first key is tested too.
      const atEdge = !previous || index === 0 || index === count - 1;
      if ((previous && Buffer.compare(key, previous) !== step) || (atEdge && !within(key, bounds))) {
        throw this.#pages.damaged(id, "has keys out of order");
      }
      previous = key;
      if (node.isLeaf) {
        yield new Entry(this.#pages, node, index, key, depth);
      } else {
        const child = new TreeNode(this.#pages, this.#pages.load(node.childPage(index)));
        const high = index + 1 < count ? node.key(index + 1) : bounds.high;
        yield* this.#walk(child, depth + 1, { low: key, high }, walk);
      }
    }
  }
}

function within(key: Buffer, { low, high }: Bounds): boolean {
  return (!low || Buffer.compare(key, low) >= 0) && (!high || Buffer.compare(key, high) < 0);
}

function firstIndex(node: TreeNode, { from, reverse }: Walk): number {
  if (!from) return reverse ? node.page.count - 1 : 0;
  const below = node.countBelow(from);
  if (below < node.page.count && node.key(below).equals(from)) return below;
  if (reverse) return below - 1;
  return node.isLeaf ? below : Math.max(below - 1, 0);
}
