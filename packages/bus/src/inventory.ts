import { type Copy, InventoryRecord, iso, toToken } from "@etcdward/contracts";
import type { Bus } from "./connection.ts";
import { KeyValue, type Stored } from "./key-value.ts";

export type CopyId = Pick<Copy, "name" | "holder" | "destination">;

function keyOf({ name, holder, destination }: CopyId) {
  if (holder !== null) return `local.${toToken(holder)}.${toToken(name)}`;
  return destination ? `dest.${toToken(destination)}.${toToken(name)}` : `s3.${toToken(name)}`;
}

/** A record under another copy's key counts as unreadable. Checked once, as it is read: keys are slow to compute. */
function clearIfMisfiled(entry: Stored<InventoryRecord>) {
  if (entry.value && keyOf(entry.value.copy) !== entry.key) entry.value = undefined;
}

/** Writes that rest on one look at storage. Each is skipped if its key has changed since that look began. */
export interface Look extends Disposable {
  put(copy: Copy): Promise<boolean>;
  drop(id: CopyId): Promise<boolean>;
}

/** The reconciler's view of the inventory: all of it in memory, and every write compare-and-set. */
export class Inventory {
  /** Grows whenever the records may have changed. */
  changes = 0;
  readonly #bucket: KeyValue;
  readonly #looks = new Set<Set<string>>();
  readonly #writing = new Map<string, Promise<unknown>>();
  #entries = new Map<string, Stored<InventoryRecord>>();
  #lastRevision = 0;
  #clockOffsetMs = 0;

  constructor(bus: Bus) {
    this.#bucket = new KeyValue(bus, bus.names.inventoryBucket);
  }

  /** The bus's time, carried forward from the last refresh. */
  nowMs = () => Math.round(performance.now() + this.#clockOffsetMs);

  /**
   * Reads the bucket again if anybody else has changed it, as a wipe, a rollback or a paused predecessor does.
   * Says whether records were lost that way.
   */
  async refresh(signal: AbortSignal): Promise<{ lost: boolean }> {
    const { nowMs, lastRevision, size } = await this.#bucket.inspect();
    this.#clockOffsetMs = nowMs - performance.now();
    if (lastRevision === this.#lastRevision && size === this.#entries.size) return { lost: false };
    this.#lastRevision = lastRevision;
    // Our own writes go on meanwhile, and are newer than what is being read.
    const touched = new Set(this.#writing.keys());
    this.#looks.add(touched);
    try {
      const entries = await this.#bucket.readAll(InventoryRecord, signal);
      entries.forEach(clearIfMisfiled);
      for (const key of touched) remember(entries, key, this.#entries.get(key));
      const lost = this.#entries.keys().some((key) => !entries.has(key));
      this.#entries = entries;
      this.changes++;
      return { lost };
    } catch (error) {
      this.#lastRevision = -1;
      throw error;
    } finally {
      this.#looks.delete(touched);
    }
  }

  get = (id: CopyId) => this.#entries.get(keyOf(id))?.value;

  records(): InventoryRecord[] {
    const records: InventoryRecord[] = [];
    for (const { value } of this.#entries.values()) if (value) records.push(value);
    return records;
  }

  /** Adds a record unless there is one. What a pass has read from storage is never replaced by hearsay. */
  add = (copy: Copy) => this.#write(copy, (before) => (before ? "skip" : copy));
  amend = (id: CopyId, changes: Partial<Copy>) =>
    this.#write(id, (before) => (before ? { ...before.copy, ...changes } : "skip"));
  drop = (id: CopyId) => this.#write(id, () => "drop");

  /** Call before looking at storage. A slow listing must not undo what an event or a delete did meanwhile. */
  look(): Look {
    const touched = new Set<string>();
    this.#looks.add(touched);
    const unlessTouched = (id: CopyId, change: Copy | "drop") =>
      this.#write(id, () => (touched.has(keyOf(id)) ? "skip" : change));
    return {
      put: (copy) => unlessTouched(copy, copy),
      drop: (id) => unlessTouched(id, "drop"),
      [Symbol.dispose]: () => this.#looks.delete(touched),
    };
  }

  /** Says whether anything was written. Writes to one key take turns. */
  #write(id: CopyId, decide: (before: InventoryRecord | undefined) => Copy | "drop" | "skip"): Promise<boolean> {
    const key = keyOf(id);
    const attempt = async (): Promise<boolean> => {
      const before = this.#entries.get(key);
      const change = decide(before?.value);
      if (change === "skip") return false;
      for (const touched of this.#looks) touched.add(key);
      if (change === "drop" ? await this.#remove(key, before) : await this.#store(key, before, change)) return true;
      if (change === "drop" && !before) return false;
      // Somebody else wrote first. Their value stands for a look; an event is decided again.
      const theirs = await this.#bucket.get(key, InventoryRecord);
      if (theirs) clearIfMisfiled(theirs);
      remember(this.#entries, key, theirs);
      this.changes++;
      return theirs?.revision === before?.revision ? false : attempt();
    };
    const done = (this.#writing.get(key) ?? Promise.resolve()).then(attempt, attempt);
    this.#writing.set(key, done);
    return done.finally(() => this.#writing.get(key) === done && this.#writing.delete(key));
  }

  async #store(key: string, before: Stored<InventoryRecord> | undefined, copy: Copy) {
    const value: InventoryRecord = { version: 1, enteredAt: before?.value?.enteredAt ?? iso(this.nowMs()), copy };
    const revision = await this.#bucket.compareAndSet(key, value, before?.revision ?? 0);
    if (revision === undefined) return false;
    this.#entries.set(key, { key, value, revision, writtenAtMs: this.nowMs() });
    this.changes++;
    // Only a revision that follows ours is known to hide nobody else's write.
    if (revision === this.#lastRevision + 1) this.#lastRevision = revision;
    return true;
  }

  async #remove(key: string, before: Stored<InventoryRecord> | undefined) {
    if (before === undefined || !(await this.#bucket.compareAndRemove(key, before.revision))) return false;
    this.changes++;
    return this.#entries.delete(key);
  }
}

function remember<T>(entries: Map<string, T>, key: string, entry: T | undefined) {
  if (entry) entries.set(key, entry);
  else entries.delete(key);
}
