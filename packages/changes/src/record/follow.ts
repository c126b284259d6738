// One watch of all keys, from where the log ends until something breaks.
import { NO_DIGEST, OperatorError } from "@etcdward/contracts";
import type { EtcdClient, WatchEvent } from "@etcdward/etcd";
import type { NodeContext } from "@etcdward/node";
import { LONGEST_CATCH_UP, LONGEST_IDLE_MS } from "@etcdward/policy";
import { Bell, sleep, together } from "@etcdward/runtime";
import { digestOf } from "../records.ts";
import { Leases } from "./leases.ts";
import type { SegmentLog } from "./segment-log.ts";

const MARK_EVERY_MS = 1000;
const MARK_TIMEOUT_MS = 5000;
/** How long a flush waits for its mark, which can also go into the next segment. */
const FLUSH_PATIENCE_MS = 100;
/** How long it waits for the TTLs of new leases, which need a leader; and how long when the watch has ended. */
const [TTL_PATIENCE_MS, LAST_TTL_PATIENCE_MS] = [5000, 1000];
const LONGEST_STALL_MS = 10_000;
const [FLUSH_AT_BYTES, PAUSE_AT_BYTES] = [4 * 1024 ** 2, 16 * 1024 ** 2];

/** A linearizable read: every write that was acknowledged before `atMs` is at or below `revision`. */
export interface Mark {
  atMs: number;
  answeredAtMs: number;
  revision: number;
}

export const historyDiffers = () =>
  new OperatorError("etcd's history is not the one that was being recorded", {
    reason: "HistoryDiffers",
    remedy: "Nothing: a new timeline begins.",
  });

const interrupted = (why: string) =>
  new OperatorError(`the watch of etcd ${why}`, {
    reason: "WatchInterrupted",
    remedy: "See etcd's own log.",
    retryable: true,
  });

/** A watch's own word that nothing has changed cannot be trusted, so marks say how far the log has to get. */
export class Follower {
  /** The newest. */
  mark: Mark;
  readonly #context: NodeContext;
  readonly #etcd: EtcdClient;
  readonly #log: SegmentLog;
  readonly #bell = new Bell();
  readonly #caughtUp = new Bell();
  /** The marks that the log has not reached yet, and the time of the last that it has. */
  readonly #ahead: Mark[];
  #untilMs: number;
  #movedAt = performance.now();
  #idleMs = 0;
  #isChecked = false;
  readonly #isCheckable: boolean;
  #drained: PromiseWithResolvers<void> | undefined;
  readonly #leases: Leases;

  /** Without `isCheckable`, etcd has compacted up to the log's last revision, and may have dropped part of it. */
  constructor(context: NodeContext, etcd: EtcdClient, log: SegmentLog, first: Mark, isCheckable: boolean) {
    this.#context = context;
    this.#etcd = etcd;
    this.#leases = new Leases((id, signal) => etcd.grantedTtl(id, signal, MARK_TIMEOUT_MS));
    this.#log = log;
    this.mark = first;
    this.#ahead = [first];
    this.#untilMs = log.sealed.untilMs;
    this.#isCheckable = isCheckable;
  }

  /** Has the next look at etcd stored, even if nothing has changed. */
  markSoon() {
    this.#idleMs = 0;
  }

  /** Ends only by throwing, or when the signal aborts. Whatever has arrived by then is sealed. */
  async run(signal: AbortSignal) {
    using _ = this.#leases;
    using watcher = this.#context.connect();
    const take = ({ events, compactedAt }: { events: WatchEvent[]; compactedAt: number | undefined }) => {
      if (compactedAt) throw interrupted(`was overtaken by a compaction at revision ${compactedAt}`);
      return this.#take(events);
    };
    try {
      // At the last revision and not after it, to see that it is the same history.
      await together(signal, [
        (watching) => watcher.watch(this.#log.last, take, watching),
        (ticking) => this.#tick(ticking),
      ]);
    } finally {
      if (this.#log.last > this.#log.sealed.last) await this.#flush(LAST_TTL_PATIENCE_MS).catch(() => {});
    }
  }

  #passMarks() {
    // A mark says nothing of this timeline until etcd has shown that it is still on it.
    if (!this.#isChecked && this.#isCheckable && this.#log.sealed.digest !== NO_DIGEST) return;
    for (let next; (next = this.#ahead[0]) && next.revision <= this.#log.last; this.#ahead.shift()) {
      this.#untilMs = next.atMs;
      this.#movedAt = performance.now();
    }
    if (this.#ahead.length === 0) this.#caughtUp.ring();
  }

  #check(changes: WatchEvent[]) {
    const log = this.#log;
    const digest = changes[0]?.revision === log.last ? digestOf(changes) : NO_DIGEST;
    if (this.#isCheckable && log.sealed.digest !== NO_DIGEST && log.sealed.digest !== digest) throw historyDiffers();
    if (this.#isCheckable) log.sealed = { ...log.sealed, digest };
    this.#isChecked = true;
  }

  #take(events: readonly WatchEvent[]): Promise<void> | undefined {
    const log = this.#log;
    const nowMs = Date.now();
    for (const [revision, changes] of Map.groupBy(events, (event) => event.revision)) {
      const isFirst = !this.#isChecked;
      if (isFirst) this.#check(changes);
      if (isFirst && revision === log.last) continue;
      this.#passMarks();
      const latestMs = Math.min(nowMs, this.#ahead[0]?.answeredAtMs ?? nowMs);
      log.add({ revision, earliestMs: Math.min(this.#untilMs, latestMs), latestMs, changes });
      for (const { lease } of changes) if (lease && lease !== "0") this.#leases.use(lease);
    }
    this.#movedAt = performance.now();
    this.#passMarks();
    if (log.pendingBytes >= FLUSH_AT_BYTES) this.#bell.ring();
    return log.pendingBytes >= PAUSE_AT_BYTES ? (this.#drained ??= Promise.withResolvers()).promise : undefined;
  }

  /** A member that defragments, or waits for an election, gives no mark. The watch is still good afterwards. */
  async #takeMark(signal: AbortSignal) {
    const [atMs, known] = [Date.now(), this.#log.last];
    const revision = await this.#etcd.read("linearizable", signal, MARK_TIMEOUT_MS);
    if (revision < known) throw historyDiffers();
    if (this.#ahead.length === 0) this.#movedAt = performance.now();
    this.#ahead.push((this.mark = { atMs, answeredAtMs: Date.now(), revision }));
    this.#passMarks();
  }

  async #flush(patienceMs: number) {
    const log = this.#log;
    // A restore reads no segment that has only a mark, so late TTLs wait for one with changes.
    const ttls = log.last > log.sealed.last ? this.#leases.forSegment(patienceMs) : new Map<string, number>();
    const flushing = log.flush(this.#untilMs, ttls);
    this.#drained?.resolve();
    this.#drained = undefined;
    await flushing;
  }

  async #tick(signal: AbortSignal) {
    const { flushInterval } = this.#context.config.continuous;
    const log = this.#log;
    const everyMs = flushInterval / Math.ceil(flushInterval / MARK_EVERY_MS);
    let marking: Promise<void> | undefined;
    let fault: unknown;
    let [flushedAt, markedAt] = [-Infinity, performance.now()];
    for (let startedAt = 0; !signal.aborted; await this.#bell.wait(startedAt + everyMs - performance.now(), signal)) {
      startedAt = performance.now();
      marking ??= this.#takeMark(signal)
        .then(() => void ([fault, markedAt] = [undefined, performance.now()]))
        .catch((error: unknown) => void (fault = error))
        .finally(() => (marking = undefined));
      const caughtUp = marking.then(async () => {
        await this.#caughtUp.wait(0, signal);
        if (this.#ahead.length > 0) await this.#caughtUp.wait(FLUSH_PATIENCE_MS, signal);
      });
      await Promise.race([caughtUp, sleep(FLUSH_PATIENCE_MS, signal)]);

      const isPatient =
        fault instanceof OperatorError && fault.retryable && performance.now() - markedAt < LONGEST_STALL_MS;
      if (fault && !isPatient) throw fault;
      if (this.mark.revision - log.last > LONGEST_CATCH_UP) throw interrupted("fell too far behind");
      if (this.#ahead.length > 0 && performance.now() - this.#movedAt > LONGEST_STALL_MS)
        throw interrupted("stands still");

      const hasChanges = log.last > log.sealed.last;
      const sinceFlushMs = startedAt - flushedAt + everyMs / 2;
      const isDue = hasChanges
        ? sinceFlushMs >= flushInterval || log.pendingBytes >= FLUSH_AT_BYTES
        : sinceFlushMs >= Math.max(flushInterval, this.#idleMs) &&
          this.#ahead.length === 0 &&
          this.#untilMs !== log.sealed.untilMs;
      if (!isDue) continue;
      // Soon after a change, somebody may want to restore "just now". Later, a mark now and then is enough.
      this.#idleMs = hasChanges ? 0 : Math.min(LONGEST_IDLE_MS, 2 * Math.max(flushInterval, this.#idleMs));
      flushedAt = startedAt;
      await this.#flush(TTL_PATIENCE_MS);
    }
  }
}
