// How much of a database is live keys, which etcd does not report: `dbSizeInUse` includes history.
// The key space is cut along shared prefixes, since keys that share one tend to be of a size. etcd counts each part
// from its index in memory, and one key stands for the part. So the values read are few, however large the database is.
import { sleep } from "@etcdward/runtime";
import type { EtcdClient } from "./client.ts";

const MOST_SAMPLES = 200;
const MOST_BYTES_READ = 16 * 1024 ** 2;
/** Of waiting for etcd, in all. Each call is followed by as long a rest. */
const MOST_BUSY_MS = 1000;
const CALL_TIMEOUT_MS = 2000;
/** A record's revision, header and other fields. */
const RECORD_OVERHEAD_BYTES = 50;
const PAGE_BYTES = 4096;
/** As a range's start it is the first key, and as its end it means that there is none. */
const EDGE = Buffer.from([0]);

interface Part {
  first: Buffer;
  end: Buffer;
  count: number;
  /** On disk, of the first key. */
  bytesEach: number;
  /** All of its keys are known to share this many bytes. */
  depth: number;
}

/** etcd fills pages to 90%, and a large record wastes part of its last one. */
const onDisk = (bytes: number) => bytes + RECORD_OVERHEAD_BYTES + Math.min(bytes / 9, PAGE_BYTES / 2);
const bytesOf = ({ count, bytesEach }: Part) => count * bytesEach;

/** Taken in turn. The first finds a few large keys beside many small ones; the others refine what weighs most. */
const PRIORITIES = [(part: Part) => -part.depth, (part: Part) => part.count, bytesOf];

/** Where the keys end that share one byte more with the part's first. Undefined if none can follow them. */
function cutOf({ first, depth }: Part): Buffer | undefined {
  if (depth >= first.length) return Buffer.concat([first, EDGE]);
  const byte = first.readUInt8(depth);
  return byte === 0xff ? undefined : Buffer.concat([first.subarray(0, depth), Buffer.from([byte + 1])]);
}

/** An estimate of what compaction and defragmentation would leave. */
export async function estimateLiveBytes(etcd: Pick<EtcdClient, "firstKey">, signal: AbortSignal): Promise<number> {
  let [busyMs, bytesRead, restMs] = [0, 0, 0];
  const sample = async (from: Buffer, end: Buffer, depth: number): Promise<Part | undefined> => {
    if (restMs >= 5) await sleep(restMs, signal).then(() => (restMs = 0));
    const startedAt = performance.now();
    const found = await etcd.firstKey(from, end, signal, CALL_TIMEOUT_MS);
    const tookMs = performance.now() - startedAt;
    busyMs += tookMs;
    restMs += tookMs;
    bytesRead += found?.bytes ?? 0;
    return found && { first: found.key, end, count: found.count, bytesEach: onDisk(found.bytes), depth };
  };

  const whole = await sample(EDGE, EDGE, 0);
  const parts = whole ? [whole] : [];
  while (parts.length < MOST_SAMPLES && bytesRead < MOST_BYTES_READ && busyMs < MOST_BUSY_MS) {
    const priority = PRIORITIES[parts.length % PRIORITIES.length] ?? bytesOf;
    const [part] = parts.filter(({ count }) => count > 1).sort((a, b) => priority(b) - priority(a));
    if (!part) break;
    const cut = cutOf(part);
    const rest = cut && (await sample(cut, part.end, part.depth));
    if (rest) parts.push(rest);
    // Keys come and go meanwhile, so the counts need not add up.
    part.count = part.depth >= part.first.length ? 1 : Math.max(1, part.count - (rest?.count ?? 0));
    part.end = cut ?? part.end;
    part.depth++;
  }
  return Math.round(parts.reduce((sum, part) => sum + bytesOf(part), 0));
}

const SOONEST_AGAIN_MS = 5000;
/** The next estimate waits this many times as long as the last one took. */
const REST_FACTOR = 30;

/** Keeps a member's estimate, and renews it in the background once the keys have changed. */
export class LiveSize implements Disposable {
  readonly #etcd: EtcdClient;
  #last: { bytes: number | undefined; revision: number; dueAt: number } | undefined;
  #running: Promise<void> | undefined;

  /** Takes a client of its own, so that no large value holds up a health check. */
  constructor(etcd: EtcdClient) {
    this.#etcd = etcd;
  }

  /** Only the first call waits. Undefined if etcd will not say, as to a user who may not read every key. */
  async at(revision: number, signal: AbortSignal): Promise<number | undefined> {
    const last = this.#last;
    if (!last || (performance.now() > last.dueAt && (revision !== last.revision || last.bytes === undefined)))
      this.#running ??= this.#renew(revision, signal).finally(() => (this.#running = undefined));
    if (!last) await this.#running;
    return this.#last?.bytes;
  }

  async #renew(revision: number, signal: AbortSignal) {
    const startedAt = performance.now();
    const bytes = await estimateLiveBytes(this.#etcd, signal).catch(() => undefined);
    this.#etcd[Symbol.dispose]();
    const restMs = Math.max(SOONEST_AGAIN_MS, (performance.now() - startedAt) * REST_FACTOR);
    this.#last = { bytes, revision, dueAt: performance.now() + restMs };
  }

  /** For when the estimate is no longer kept up. */
  forget() {
    this.#last = undefined;
  }

  [Symbol.dispose]() {
    this.#etcd[Symbol.dispose]();
  }
}
