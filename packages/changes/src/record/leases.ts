import { sleep } from "@etcdward/runtime";

const LOOKUPS_AT_ONCE = 16;
const RETRY_MS = 200;

/** Undefined for a lease that is gone. */
type AskForTtl = (id: string, signal: AbortSignal) => Promise<number | undefined>;

/**
 * A watch shows no grants, so each lease is asked for as soon as a segment uses it, and again for the next segment
 * that does: an id can be granted again. A restore reads no further than its moment, so a segment waits for its TTLs.
 */
export class Leases implements Disposable {
  readonly #ask: AskForTtl;
  readonly #closed = new AbortController();
  /** The lookups of the segment that is being filled, and those that have not begun. */
  #used = new Map<string, Promise<number | undefined>>();
  readonly #queued = new Map<string, PromiseWithResolvers<number | undefined>>();
  #askers = 0;
  /** What the last segment that used any lease had, for one that has gone since. */
  #before = new Map<string, number>();

  constructor(ask: AskForTtl) {
    this.#ask = ask;
  }

  use(id: string) {
    if (this.#used.has(id)) return;
    const lookup = this.#queued.get(id) ?? Promise.withResolvers();
    this.#queued.set(id, lookup);
    this.#used.set(id, lookup.promise);
    if (this.#askers < LOOKUPS_AT_ONCE) void this.#askQueued();
  }

  /** etcd cannot answer during an election, so it is asked until it does. */
  async #askQueued() {
    const { signal } = this.#closed;
    this.#askers++;
    for (const [id, { resolve }] of this.#queued) {
      this.#queued.delete(id);
      while (!signal.aborted) {
        const answer = await this.#ask(id, signal).catch(() => null);
        if (answer !== null) {
          resolve(answer);
          break;
        }
        await sleep(RETRY_MS, signal);
      }
    }
    this.#askers--;
  }

  /** The TTLs of the leases used since the last call. One that comes too late goes into the next segment. */
  async forSegment(patienceMs: number): Promise<Map<string, number>> {
    const [lookups, ttls] = [this.#used, new Map<string, number>()];
    if (lookups.size === 0) return ttls;
    this.#used = new Map();
    const open = new Map(lookups);
    const answers = [...lookups].map(async ([id, lookup]) => {
      const ttl = await lookup;
      open.delete(id);
      if (ttl) ttls.set(id, ttl);
    });
    const patience = Promise.withResolvers<void>();
    using _ = setTimeout(patience.resolve, patienceMs);
    await Promise.race([Promise.all(answers), patience.promise]);
    for (const [id, lookup] of open) if (!this.#used.has(id)) this.#used.set(id, lookup);
    const known = new Map([...[...this.#before].filter(([id]) => lookups.has(id)), ...ttls]);
    return (this.#before = known);
  }

  [Symbol.dispose]() {
    this.#closed.abort();
  }
}
