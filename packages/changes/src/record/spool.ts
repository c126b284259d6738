import { hash } from "node:crypto";
import { readFile, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { type Failure, parseSegmentKey, segmentKey, type SegmentName, toFailure } from "@etcdward/contracts";
import type { NodeContext } from "@etcdward/node";
import { Bell, freeBytes, ifPresent, namesIn, repeat, together, traced } from "@etcdward/runtime";
import { changesPrefix, type Destination, putSegment } from "@etcdward/store";
import type { Position, Sealed } from "./segment-file.ts";

const UPLOADS_AT_ONCE = 6;
const BYTES_AT_ONCE = 16 * 1024 ** 2;
/** Shorter than the other agents' patience, or they would take over whenever a destination comes back. */
const LONGEST_RETRY_MS = 3000;
/** This much may pass through a disk that is below its reserve, or nothing would be recorded at all. */
const WORKING_BYTES = 40 * 1024 ** 2;

const covers = (large: SegmentName, small: SegmentName) =>
  large.timeline === small.timeline &&
  large.after <= small.after &&
  large.last >= small.last &&
  large.untilMs >= small.untilMs;

/** What one destination lacks, and how far it has got. */
export class Shipment {
  readonly destination: Destination;
  /** Oldest first. Each is needed to join the next. */
  needed: Sealed[] = [];
  /** Merged segments whose small ones it gets anyway. They hold nothing up. */
  extra: Sealed[] = [];
  stored: Position | undefined;
  failure: Failure | undefined;
  /** How many of the segments that it needed a full spool has dropped. */
  losses = 0;
  readonly bells = { needed: new Bell(), extra: new Bell(), stored: new Bell() };

  constructor(destination: Destination) {
    this.destination = destination;
  }

  enqueue(segment: Sealed) {
    const isReplaced = ({ name }: Sealed) => name.level < segment.name.level && covers(segment.name, name);
    const first = this.failure ? this.needed.findIndex(isReplaced) : -1;
    if (first >= 0) this.needed = this.needed.filter((each) => !isReplaced(each)).toSpliced(first, 0, segment);
    else (segment.name.level === 0 ? this.needed : this.extra).push(segment);
    if (!this.failure) this.bells[segment.name.level === 0 ? "needed" : "extra"].ring();
  }

  forget(segment: Sealed) {
    this.needed = this.needed.filter((each) => each !== segment);
    this.extra = this.extra.filter((each) => each !== segment);
  }
}

/** Sealed segments wait here, on disk, until every destination has them. A slow destination delays no other. */
export class Spool {
  readonly shipments: Shipment[];
  readonly #context: NodeContext;
  readonly #files = new Set<Sealed>();

  constructor(context: NodeContext) {
    this.#context = context;
    this.shipments = context.destinations.map((destination) => new Shipment(destination));
  }

  get bytes() {
    return this.#files.values().reduce((sum, { size }) => sum + size, 0);
  }

  /** The furthest that a timeline has got here. */
  endOf(timeline: string): Position | undefined {
    const names = [...this.#files].map(({ name }) => name).filter((name) => name.timeline === timeline);
    return names.sort((a, b) => b.last - a.last || b.untilMs - a.untilMs)[0];
  }

  /** Takes up what an earlier process left. Which destinations have it is not known, so each gets it again. */
  async load() {
    const folder = this.#context.layout.spool;
    const found: Sealed[] = [];
    for (const file of await namesIn(folder)) {
      const [name, path] = [parseSegmentKey(file.replaceAll("~", "/")), join(folder, file)];
      const segment = name && { name, path, size: (await stat(path)).size };
      if (segment && (await this.#read(segment))) found.push(segment);
      else await rm(path, { force: true, recursive: true });
    }
    const merged = found.filter(({ name }) => name.level > 0);
    const needed = found
      .filter(({ name }) => name.level > 0 || !merged.some((each) => covers(each.name, name)))
      .sort((a, b) => a.name.untilMs - b.name.untilMs);
    for (const segment of found) this.#files.add(segment);
    for (const shipment of this.shipments) shipment.needed = [...needed];
    await this.#removeShipped();
  }

  async add({ name, path: temporary, size }: Sealed) {
    const segment = { name, size, path: join(this.#context.layout.spool, segmentKey(name).replaceAll("/", "~")) };
    await rename(temporary, segment.path);
    this.#files.add(segment);
    for (const shipment of this.shipments) shipment.enqueue(segment);
    await this.#removeShipped();
    await this.#keepWithinLimit();
  }

  async #keepWithinLimit() {
    const { config, layout, log } = this.#context;
    const { bytes } = this;
    const roomBytes = bytes > WORKING_BYTES ? (await freeBytes(layout.spool)) - config.snapshot.diskReserve : Infinity;
    let excess = Math.max(bytes - config.continuous.spoolLimit, Math.min(-roomBytes, bytes - WORKING_BYTES));
    // The newest always gets its chance, however small the limit.
    for (const segment of excess > 0 ? [...this.#files].slice(0, -1) : []) {
      if (excess <= 0) break;
      excess -= segment.size;
      const lacking = this.shipments.filter(({ needed }) => needed.includes(segment));
      for (const shipment of this.shipments) shipment.forget(segment);
      for (const shipment of lacking) shipment.losses++;
      if (lacking.length > 0)
        log.warn(
          { reason: "SpoolFull", remedy: "Bring the destination back, or raise continuous.spoolLimit." },
          `the spool is full, so ${lacking.map(({ destination }) => destination.name).join(" and ")} will lack the changes up to revision ${segment.name.last}`,
        );
    }
    await this.#removeShipped();
  }

  async #removeShipped() {
    const wanted = new Set(this.shipments.flatMap(({ needed, extra }) => [...needed, ...extra]));
    const shipped = [...this.#files].filter((segment) => !wanted.has(segment));
    for (const segment of shipped) this.#files.delete(segment);
    await Promise.all(shipped.map(({ path }) => rm(path, { force: true })));
  }

  /** Undefined if the file is gone or damaged. The recorder's check of the destinations then finds the gap. */
  async #read({ name, path }: Sealed) {
    const bytes = await ifPresent(readFile(path));
    return bytes && hash("sha256", bytes).startsWith(name.checksum) ? bytes : undefined;
  }

  async #upload({ destination }: Shipment, segment: Sealed, signal: AbortSignal) {
    const key = changesPrefix(destination, this.#context.config.continuous.folder) + segmentKey(segment.name);
    const bytes = await this.#read(segment);
    const attributes = { destination: destination.name, revision: segment.name.last, bytes: segment.size };
    if (bytes) await traced("store changes", attributes, () => putSegment(destination, key, bytes, signal));
  }

  /** Several at once, so that a backlog shrinks over a slow link. `stored` moves only over what has no hole before it. */
  async #shipNeeded(shipment: Shipment, signal: AbortSignal) {
    let bytes = 0;
    const batch = shipment.needed
      .slice(0, shipment.failure ? 1 : UPLOADS_AT_ONCE)
      .filter(({ size }, index) => (bytes += size) <= BYTES_AT_ONCE || index === 0);
    const outcomes = await Promise.allSettled(batch.map((segment) => this.#upload(shipment, segment, signal)));
    for (const [index, segment] of batch.entries()) {
      const outcome = outcomes[index];
      shipment.failure = outcome?.status === "rejected" ? toFailure(outcome.reason) : undefined;
      if (outcome?.status === "rejected") throw outcome.reason;
      shipment.forget(segment);
      shipment.stored = segment.name;
      shipment.bells.stored.ring();
    }
    if (shipment.needed.length === 0) shipment.failure = undefined;
  }

  async #shipExtra(shipment: Shipment, signal: AbortSignal) {
    const [segment] = shipment.failure ? [] : shipment.extra;
    if (segment) await this.#upload(shipment, segment, signal).then(() => shipment.forget(segment));
  }

  run(stop: AbortSignal) {
    const lane = (shipment: Shipment, which: "needed" | "extra") => (signal: AbortSignal) => {
      let failures = 0;
      const rounds = {
        what: `storing ${which === "extra" ? "merged " : ""}changes in ${shipment.destination.name}`,
        log: this.#context.log,
        everyMs: LONGEST_RETRY_MS,
        afterFailureMs: () => Math.min(LONGEST_RETRY_MS, 250 * 2 ** failures++),
        bell: shipment.bells[which],
      };
      return repeat(signal, rounds, async () => {
        await (which === "needed" ? this.#shipNeeded(shipment, signal) : this.#shipExtra(shipment, signal));
        failures = 0;
        await this.#removeShipped();
        return shipment[which].length > 0 && !shipment.failure ? 0 : undefined;
      });
    };
    return together(
      stop,
      this.shipments.flatMap((each) => [lane(each, "needed"), lane(each, "extra")]),
    );
  }
}
