/** After this long, a node that has not reported since the bus came back empty is taken to be gone. */
const LONGEST_SILENCE_MS = 24 * 3_600_000;

/** Where this term has seen enough to say that a copy which the inventory lacks is gone from storage. */
export class Coverage {
  readonly #nodes = new Set<string>();
  #lastPassWorked = false;
  #since = performance.now();

  /** Differs whenever `covers` may, the passing of time aside. */
  get version() {
    return `${this.#lastPassWorked} ${this.#nodes.size} ${this.#since}`;
  }

  /** Of a node's disk, or with null of the bucket. */
  covers = (holder: string | null) =>
    this.#lastPassWorked &&
    (holder === null || this.#nodes.has(holder) || performance.now() - this.#since > LONGEST_SILENCE_MS);

  passEnded(worked: boolean) {
    this.#lastPassWorked = worked;
  }

  /** The inventory now has the node's own report, or the node has been forgotten. */
  accountedFor(node: string) {
    this.#nodes.add(node);
  }

  /** The inventory has lost records behind this term's back. */
  reset() {
    this.#nodes.clear();
    this.#lastPassWorked = false;
    this.#since = performance.now();
  }
}
