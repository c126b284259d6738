// Turns a run of writes into what happened to objects. A deletion takes many writes, and a namespace's takes thousands.
import { type KeyParts, keyOf } from "../encoding/kinds.ts";

/** What matters here about one version of an object or a key. */
export interface Seen {
  isSelected: boolean;
  /** It has a deletionTimestamp, and finalizers or a grace period hold it. */
  isTerminating: boolean;
  /** A controller would make it again, or it is of no lasting worth. */
  isDisposable: boolean;
}

export interface Write {
  key: string;
  parts: KeyParts | undefined;
  revision: number;
  timeMs: number | undefined;
  /** Undefined for a deletion. */
  seen: Seen | undefined;
}

export interface Happened extends Omit<Write, "seen"> {
  change: "added" | "modified" | "deleted";
  isSelected: boolean;
  isDisposable: boolean;
  /** For a deletion: when it was last seen going on, and whether it still was at the end. */
  untilMs?: number | undefined;
  isUnfinished?: boolean;
  /** It was under way before the first write, so `revision` is not where it began. */
  beganEarlier?: boolean;
  /** For a namespace's deletion: how many selected objects went with it. */
  objects?: number;
}

export class ChangeList {
  readonly #happened: Happened[] = [];
  readonly #before: (key: string) => Seen | undefined;
  readonly #options: { folds: boolean; onlyDeletions: boolean };
  readonly #latest = new Map<string, Seen | undefined>();
  readonly #deleting = new Map<string, Happened>();

  /** `before` tells of the state before the first write. */
  constructor(before: (key: string) => Seen | undefined, options: { folds: boolean; onlyDeletions: boolean }) {
    this.#before = before;
    this.#options = options;
  }

  get size() {
    return this.#happened.length;
  }

  /** In the order in which each began. */
  get happened(): Happened[] {
    return this.#happened.filter(({ isSelected, objects }) => isSelected || objects);
  }

  #last(key: string) {
    if (!this.#latest.has(key)) this.#latest.set(key, this.#before(key));
    return this.#latest.get(key);
  }

  #deletionOf(
    write: Omit<Write, "seen">,
    { isSelected, isDisposable, isTerminating }: Seen,
    isListed = true,
  ): Happened {
    const open = this.#deleting.get(write.key);
    const deletion = open ?? { ...write, change: "deleted", isSelected, isDisposable, beganEarlier: isTerminating };
    if (!open && isListed && (isSelected || write.parts?.resource === "namespaces")) this.#happened.push(deletion);
    this.#deleting.set(write.key, Object.assign(deletion, { untilMs: write.timeMs, isUnfinished: true }));
    return deletion;
  }

  /** The deletion of the namespace that a write is in, if one is under way. */
  #namespaceDeletion(write: Omit<Write, "seen">): Happened | undefined {
    const name = this.#options.folds ? write.parts?.namespace : undefined;
    if (name === undefined) return undefined;
    const key = keyOf("namespaces", name);
    const namespace = this.#last(key);
    const parts = { resource: "namespaces", namespace: undefined, name };
    return namespace?.isTerminating ? this.#deletionOf({ ...write, key, parts }, namespace) : undefined;
  }

  add(write: Write) {
    const { seen, ...at } = write;
    const [before, fold] = [this.#last(write.key), this.#namespaceDeletion(at)];
    if (before && (!seen || seen.isTerminating)) {
      const deletion = this.#deletionOf(at, before, !fold);
      if (!seen) {
        deletion.isUnfinished = false;
        this.#deleting.delete(write.key);
        if (fold && before.isSelected) fold.objects = (fold.objects ?? 0) + 1;
      }
    } else if (seen && (seen.isSelected || before?.isSelected) && !fold && !this.#options.onlyDeletions) {
      this.#happened.push({
        ...at,
        change: before ? "modified" : "added",
        isSelected: true,
        isDisposable: seen.isDisposable,
      });
    }
    // Keys that come and go would otherwise fill the memory. One that was there at first must stay known as gone.
    if (seen || this.#before(write.key)) this.#latest.set(write.key, seen);
    else this.#latest.delete(write.key);
  }
}
