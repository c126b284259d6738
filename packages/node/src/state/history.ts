// Brings history records to every destination. Each waits in stateDir until its destination has it.
import { randomBytes } from "node:crypto";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Failure, HistoryRecord, iso, type Manifest, toFailure, tryDocument } from "@etcdward/contracts";
import { flawOfNew } from "@etcdward/policy";
import { Bell, ifPresent, type Log, namesIn, repeat, Scope, sleep, together, writeDurably } from "@etcdward/runtime";
import { clusterTag, type Destination, packHistory, writeHistoryFile } from "@etcdward/store";

/** For each destination, on disk and again in memory. Past this many additions, the oldest go. */
const MOST_WAITING = 10_000;
const ADDITIONS_TO_A_FILE = 500;
const LONGEST_MESSAGE = 1000;
/** How often a service looks for records that a direct command has left. */
const LOOK_EVERY_MS = 10_000;
/** How long a command that is otherwise done waits for a destination to take its records. */
const LAST_WRITE_MS = 3000;

type Entry<Record> = Record extends unknown
  ? Omit<Record, "version" | "cluster" | "at"> & { cluster?: string | undefined; at?: string | undefined }
  : never;
/** By default, of this cluster and of now. */
export type HistoryEntry = Entry<HistoryRecord>;

/** What history keeps of a snapshot, for when its manifest is gone. */
export function factsOf(manifest: Manifest, nowMs: number) {
  const { cluster, createdAt: at, name: snapshot, node, restorePoint, size, encrypted, recipients } = manifest;
  const [revision, flaw] = [manifest.etcd.revision, flawOfNew(manifest, nowMs)];
  return { cluster, at, snapshot, node, restorePoint, size, revision, encrypted, recipients, flaw };
}

export const causeOf = ({ reason, message }: Pick<Failure, "reason" | "message">) => ({
  reason,
  message: message.slice(0, LONGEST_MESSAGE),
});

/** What waits for one destination. Processes may share its folder: a record that two of them send still counts once. */
class Spool {
  readonly bell = new Bell();
  readonly destination: Destination;
  /** What could not be written to disk. */
  readonly inMemory = new Set<{ text: string }>();
  readonly #folder: string;
  readonly #log: Log;

  constructor(destination: Destination, folder: string, log: Log) {
    this.destination = destination;
    this.#folder = folder;
    this.#log = log;
  }

  #onDisk = async () =>
    (await namesIn(this.#folder))
      .filter((name) => name.endsWith(".jsonl"))
      .sort()
      .map((name) => join(this.#folder, name));

  async add(text: string) {
    let excess: unknown[];
    try {
      await writeDurably(join(this.#folder, `${Date.now()}-${randomBytes(6).toString("hex")}.jsonl`), text);
      const oldest = (await this.#onDisk()).slice(0, -MOST_WAITING);
      excess = await Promise.all(oldest.map((path) => rm(path, { force: true })));
    } catch (error) {
      this.#log.debug({ err: error }, "history waits in memory");
      this.inMemory.add({ text });
      excess = [...this.inMemory].slice(0, -MOST_WAITING).map((oldest) => this.inMemory.delete(oldest));
    }
    if (excess.length > 0)
      this.#log.warn(
        { reason: "HistoryFull", destination: this.destination.name },
        "too much history waits for a destination, so the oldest is dropped",
      );
  }

  async #write(texts: readonly string[], signal: AbortSignal) {
    // A line that was damaged while it waited is left behind.
    const records = texts
      .flatMap((text) => text.split("\n"))
      .flatMap((line) => {
        const record = tryDocument(HistoryRecord, line);
        return record ? { line, tag: clusterTag(record.cluster), day: record.at.slice(0, 10) } : [];
      });
    for (const alike of Map.groupBy(records, ({ tag, day }) => tag + day).values()) {
      const lines = alike.map(({ line }) => line);
      await writeHistoryFile(this.destination, packHistory(alike[0] as (typeof alike)[number], lines), signal);
    }
  }

  async flush(signal: AbortSignal) {
    const held = [...this.inMemory];
    await this.#write(
      held.map(({ text }) => text),
      signal,
    );
    for (const each of held) this.inMemory.delete(each);
    const waiting = await this.#onDisk().catch(() => []);
    while (waiting.length > 0) {
      const paths = waiting.splice(0, ADDITIONS_TO_A_FILE);
      const texts: string[] = [];
      for (const path of paths) texts.push((await ifPresent(readFile(path, "utf8"))) ?? "");
      await this.#write(texts, signal);
      for (const path of paths) await rm(path, { force: true });
    }
  }
}

export class History {
  readonly #spools: Spool[];
  readonly #cluster: string;
  readonly #log: Log;
  #hasNews = false;

  /** `folder` need not exist, nor be one that can be made. */
  constructor(cluster: string, folder: string, destinations: readonly Destination[], log: Log) {
    this.#spools = destinations.map((each) => new Spool(each, join(folder, each.name), log));
    this.#cluster = cluster;
    this.#log = log;
  }

  /** Never fails and waits for no destination: the work that it tells of matters more. */
  async add(added: HistoryEntry | HistoryEntry[]) {
    const entries = [added].flat();
    if (entries.length === 0) return;
    const now = iso(Date.now());
    const text = entries
      .map(
        ({ at = now, cluster = this.#cluster, ...rest }) => `${JSON.stringify({ version: 1, at, cluster, ...rest })}\n`,
      )
      .join("");
    await Promise.all(this.#spools.map((spool) => spool.add(text)));
    this.#hasNews = true;
    // A save's upload is about to end one way or the other, and one write then serves both.
    if (entries.some(({ kind }) => kind !== "saved")) for (const { bell } of this.#spools) bell.ring();
  }

  /** For a service. A destination's outage is reported by those who upload to it and list it, not once more here. */
  run(stop: AbortSignal, retryMs: number) {
    const log = this.#log;
    const quiet = { debug: log.debug.bind(log), info() {}, warn() {}, error: log.info.bind(log) };
    const loops = this.#spools.map((spool) => (signal: AbortSignal) => {
      const what = `writing history to ${spool.destination.name}`;
      const afterFailureMs = () => Math.min(retryMs, 3 * LOOK_EVERY_MS);
      return repeat(signal, { what, log: quiet, everyMs: LOOK_EVERY_MS, afterFailureMs, bell: spool.bell }, () =>
        spool.flush(signal),
      );
    });
    return loops.length > 0 ? together(stop, loops) : sleep(Infinity, stop);
  }

  /** For a command: one try, if it has added anything, with all that waits. It says what is lost when the process ends. */
  async finish(signal: AbortSignal) {
    if (!this.#hasNews) return;
    this.#hasNews = false;
    using patience = new Scope(signal, LAST_WRITE_MS, () => new Error("it did not answer in time"));
    const flush = ({ destination, inMemory }: Spool, flushed: Promise<void>) =>
      flushed.catch((error: unknown) => {
        const cause = `history cannot be written to destination ${destination.name}: ${toFailure(error).message}`;
        if (inMemory.size === 0) this.#log.debug({}, `${cause}; it waits in stateDir`);
        else this.#log.warn({ tell: true }, `${cause}; stateDir cannot keep it either, so it will be lacking there`);
      });
    await Promise.all(this.#spools.map((spool) => flush(spool, spool.flush(patience.signal))));
  }
}
