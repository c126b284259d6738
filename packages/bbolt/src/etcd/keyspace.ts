// The keys and values of a snapshot, at any revision that it holds.
import type { Bucket } from "../file/bucket.ts";
import { Database } from "../file/database.ts";
import { Pacer } from "../file/pacer.ts";
import { type Change, requireEtcd } from "./history.ts";
import { encodeRevision, parsePut, readRecord } from "./records.ts";

/** Where a key's value lies. */
export interface StoredKey {
  readonly revision: number;
  readonly position: number;
  readonly size: number;
  readonly isLeased: boolean;
}

/** One write. `key` has a character for each byte, and `value` is undefined for a deletion. */
export interface KeyVersion {
  key: string;
  revision: number;
  value: Buffer | undefined;
}

/** A change as a watch reported it. */
export function readWatched({ revision, deleted, bytes }: Change): KeyVersion {
  if (deleted) return { key: bytes.toString("latin1"), revision, value: undefined };
  const put = parsePut(bytes, revision);
  if (!put) throw new Error(`the recorded change of revision ${revision} is malformed`);
  return {
    key: put.key.toString("latin1"),
    revision,
    value: bytes.subarray(put.valueEnd - put.valueSize, put.valueEnd),
  };
}

export class Keyspace implements AsyncDisposable {
  readonly #database: Database;
  readonly #records: Bucket;
  readonly #pacer: Pacer;
  #reused = Buffer.alloc(0);

  static async open(path: string, signal: AbortSignal): Promise<Keyspace> {
    await using cleanUp = new AsyncDisposableStack();
    const database = cleanUp.use(await Database.open(path));
    const keyspace = new Keyspace(database, requireEtcd(database.root(), path).records, signal);
    cleanUp.move();
    return keyspace;
  }

  private constructor(database: Database, records: Bucket, signal: AbortSignal) {
    this.#database = database;
    this.#records = records;
    this.#pacer = new Pacer(signal);
  }

  /** The wanted keys that were live at the revision, each with a character for each byte. It reads no value. */
  async index(revision: number, isWanted: (key: string) => boolean): Promise<Map<string, StoredKey>> {
    const live = new Map<string, StoredKey>();
    await this.walk(0, revision, (key, _, stored) => {
      if (!stored) live.delete(key);
      else if (isWanted(key)) live.set(key, stored);
    });
    return live;
  }

  /** Shows each write above `after`, oldest first. A deletion stores nothing. */
  async walk(after: number, until: number, visit: (key: string, revision: number, stored?: StoredKey) => void) {
    for (const entry of this.#records.entries({ from: encodeRevision(after + 1) })) {
      if (this.#pacer.due) await this.#pacer.rest();
      const { revision, key, deleted, valueSize: size, leaseBytes } = readRecord(entry);
      if (revision > until) return;
      // A record without a key marks a raised revision.
      if (key.length === 0) continue;
      const position = entry.valuePosition + entry.valueSize - leaseBytes - size;
      visit(
        key.toString("latin1"),
        revision,
        deleted ? undefined : { revision, position, size, isLeased: leaseBytes > 0 },
      );
    }
  }

  read({ position, size }: StoredKey): Buffer {
    return this.#database.read(position, size);
  }

  /** Like `read`, but valid only until the next call. It leaves no garbage, for a pass over every value. */
  peek({ position, size }: StoredKey): Buffer {
    if (this.#reused.length < size) this.#reused = Buffer.allocUnsafe(2 * size);
    return this.#database.read(position, size, this.#reused);
  }

  [Symbol.asyncDispose]() {
    return this.#database[Symbol.asyncDispose]();
  }
}
