import { isUnreadable, parseDocument } from "@etcdward/contracts";
import { DeliverPolicy, type JsMsg } from "@nats-io/jetstream";
import { type KV, Kvm } from "@nats-io/kv";
import type * as z from "zod";
import { type Bus, isApiError } from "./connection.ts";
import { readStream } from "./reading.ts";

export interface Stored<T> {
  key: string;
  /** Undefined when the key was deleted, or holds something that this release cannot read. */
  value: T | undefined;
  revision: number;
  /** By the bus's clock. */
  writtenAtMs: number;
}

function parseOrSkip<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return parseDocument(schema, text, "a value on the bus");
  } catch (error) {
    if (isUnreadable(error)) return undefined;
    throw error;
  }
}

/** A JetStream key-value bucket of JSON documents. */
export class KeyValue {
  readonly #bus: Bus;
  readonly #stream: string;
  readonly #prefix: string;
  readonly #kv: Promise<KV>;

  constructor(bus: Bus, bucket: string) {
    this.#bus = bus;
    this.#stream = `KV_${bucket}`;
    this.#prefix = `$KV.${bucket}.`;
    this.#kv = new Kvm(bus.streams).open(bucket);
    this.#kv.catch(() => {});
  }

  /** The bus's clock, the keys that match, and a version that changes with any write, removal or wipe. */
  async inspect(filter?: string) {
    const info = await this.#bus.manager.streams.info(
      this.#stream,
      filter ? { subjects_filter: this.#prefix + filter } : undefined,
    );
    const { messages, last_seq: lastRevision, subjects = {} } = info.state;
    return {
      nowMs: info.ts ? Date.parse(info.ts) : Date.now(),
      createdAtMs: Date.parse(info.created),
      size: messages,
      lastRevision,
      version: `${info.created} ${lastRevision} ${messages}`,
      keys: Object.keys(subjects).map((subject) => subject.slice(this.#prefix.length)),
    };
  }

  async get<T>(key: string, schema: z.ZodType<T>): Promise<Stored<T> | undefined> {
    const entry = await (await this.#kv).get(key);
    if (!entry) return undefined;
    return {
      key,
      value: parseOrSkip(schema, entry.string()),
      revision: entry.revision,
      writtenAtMs: entry.created.getTime(),
    };
  }

  /** Every key, read as a stream: one by one, 100,000 would take a minute. What is `known` is not held twice. */
  async readAll<T>(
    schema: z.ZodType<T>,
    signal: AbortSignal,
    known?: ReadonlyMap<string, Stored<T>>,
  ): Promise<Map<string, Stored<T>>> {
    const entries = new Map<string, Stored<T>>();
    for await (const message of this.#readMessages(signal)) {
      const [key, revision, writtenAtMs] = [
        message.subject.slice(this.#prefix.length),
        message.seq,
        message.time.getTime(),
      ];
      const before = known?.get(key);
      // A wipe counts the revisions again.
      if (before?.revision === revision && before.writtenAtMs === writtenAtMs) entries.set(before.key, before);
      else entries.set(key, { key, value: parseOrSkip(schema, message.string()), revision, writtenAtMs });
    }
    return entries;
  }

  /**
   * A key that is written meanwhile moves to the stream's end, and the server may say that nothing is pending before it has
   * counted that write. So reading goes on until the end has stood still, or has been reached without a gap.
   */
  async *#readMessages(signal: AbortSignal): AsyncGenerator<JsMsg> {
    for (let [next, end] = [1, Infinity]; ;) {
      const start = { deliver_policy: DeliverPolicy.StartSequence, opt_start_seq: next };
      let firstGap = next;
      for await (const message of readStream(this.#bus, this.#stream, start, signal)) {
        if (message.seq === firstGap) firstGap++;
        next = message.seq + 1;
        yield message;
      }
      if (firstGap > end) return;
      const { lastRevision } = await this.inspect();
      if (lastRevision < next || lastRevision === end) return;
      end = lastRevision;
    }
  }

  async remove(key: string) {
    await this.#bus.manager.streams.purge(this.#stream, { filter: this.#prefix + key });
  }

  async put(key: string, value: object): Promise<number> {
    return (await this.#kv).put(key, JSON.stringify(value));
  }

  /** Writes only over `revision`, where 0 means no such key. Undefined when somebody else wrote first. */
  async compareAndSet(key: string, value: object, revision: number): Promise<number | undefined> {
    try {
      return await (await this.#kv).put(key, JSON.stringify(value), { previousSeq: revision });
    } catch (error) {
      if (isApiError(error, "wrongLastSequence", "writeInFlight")) return undefined;
      throw error;
    }
  }

  /**
   * Removes the key unless it has been written since `revision`. Purging up to a sequence does that in one step, and
   * unlike a KV delete leaves no marker behind for every snapshot that ever was.
   */
  async compareAndRemove(key: string, revision: number): Promise<boolean> {
    const { purged } = await this.#bus.manager.streams.purge(this.#stream, {
      filter: this.#prefix + key,
      seq: revision + 1,
    });
    return purged > 0;
  }
}
