// Fetches and reads the segments between two revisions. One that is damaged gives way to another with the same changes.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Obtaining } from "@etcdward/backups";
import { hasReason, iso, OperatorError, toFailure } from "@etcdward/contracts";
import { type NodeContext, requireSpace } from "@etcdward/node";
import { chainOf } from "@etcdward/policy";
import { readSealed } from "@etcdward/snapshot";
import { downloadObject, listSegments, markSegmentDamaged, type StoredSegment, unmarkSegment } from "@etcdward/store";
import pMap from "p-map";
import { damagedSegment, decodeRecords, type Stretch } from "../records.ts";

const DOWNLOADS_AT_ONCE = 8;
const MOST_RECHECKED = 50;

export interface Fetching extends Obtaining {
  context: NodeContext;
  identities: readonly string[];
  /** Damage that is found is not recorded. */
  dryRun: boolean;
  /** What to type for the nearest moments around a revision that cannot be had, without these segments. */
  alternativesTo(revision: number, without: ReadonlySet<StoredSegment>): string;
}

export const locationOf = ({ destination, object }: StoredSegment) => destination.inFolder("").locationOf(object.key);

/** Those marked as damaged that are whole after all, as when somebody has put one back. Their marks go. */
export async function mendedAmong(
  marked: readonly StoredSegment[],
  { workspace, dryRun }: Pick<Fetching, "workspace" | "dryRun">,
  signal: AbortSignal,
): Promise<StoredSegment[]> {
  const recheck = async (segment: StoredSegment, index: number) => {
    const { destination, object, checksum } = segment;
    const path = join(workspace, `marked-${index}`);
    const sha256 = await downloadObject(destination.store, object, path, () => {}, signal).catch(() => "");
    await rm(path, { force: true });
    if (!sha256.startsWith(checksum)) return [];
    if (!dryRun) await unmarkSegment(destination, object.key, signal).catch(() => {});
    return [segment];
  };
  return (await pMap(marked.slice(-MOST_RECHECKED), recheck, { concurrency: DOWNLOADS_AT_ONCE, signal })).flat();
}

export class SegmentFiles {
  readonly #fetching: Fetching;
  readonly #signal: AbortSignal;
  #segments: StoredSegment[];
  readonly #paths = new Map<StoredSegment, string>();
  readonly #failures = new Map<StoredSegment, unknown>();
  readonly #told = new Set<StoredSegment>();
  #files = 0;

  constructor(fetching: Fetching, segments: readonly StoredSegment[], signal: AbortSignal) {
    this.#fetching = fetching;
    this.#segments = [...segments];
    this.#signal = signal;
  }

  /** Those that turned out to be damaged, gone or out of reach. */
  get failed(): ReadonlySet<StoredSegment> {
    return new Set(this.#failures.keys());
  }

  async #noteDamage(segment: StoredSegment, error: unknown) {
    const { context, dryRun } = this.#fetching;
    if (dryRun) return;
    await markSegmentDamaged(segment, this.#signal).catch(() => {});
    const data = { location: locationOf(segment), destination: segment.destination.name, ...toFailure(error) };
    await context.outbox.add({ type: "changes.damaged", key: data.location, data });
  }

  async #download(segment: StoredSegment) {
    const { destination, object, checksum } = segment;
    const path = join(this.#fetching.workspace, `segment-${this.#files++}`);
    try {
      const sha256 = await downloadObject(destination.store, object, path, () => {}, this.#signal);
      if (!sha256.startsWith(checksum)) throw damagedSegment("its SHA-256 differs from the one in its name");
      this.#paths.set(segment, path);
    } catch (error) {
      this.#signal.throwIfAborted();
      await rm(path, { force: true });
      if (hasReason(error, "Damaged")) await this.#noteDamage(segment, error);
      // Each of a dead destination's segments is not waited for in turn.
      const isOutage = error instanceof OperatorError && error.retryable;
      for (const each of this.#segments)
        if (each === segment || (isOutage && each.destination === destination && !this.#paths.has(each)))
          this.#failures.set(each, error);
    }
  }

  /** Small segments go once a merged one has replaced them, which may have happened since the listing. */
  async #listAgain({ destination, timeline, object }: StoredSegment) {
    const folder = object.key.slice(0, object.key.lastIndexOf(`/${timeline}/`));
    const listed = await listSegments(destination, [folder], { timeline }, this.#signal).catch(() => []);
    const known = new Set(
      this.#segments.filter((each) => each.destination === destination).map((each) => each.object.key),
    );
    const added = listed.filter((each) => !known.has(each.object.key));
    this.#segments.push(...added);
    return added.length > 0;
  }

  #refusal(position: number): unknown {
    const holders = this.#segments.filter(({ after, last }) => after <= position && position < last);
    // One that could not be read may yet be whole, so that is the thing to mend.
    const unread = holders
      .map((each) => this.#failures.get(each))
      .find((error) => error && !hasReason(error, "Damaged", "NotFound"));
    if (unread) return unread;
    const damaged = holders.find((each) => each.damaged || hasReason(this.#failures.get(each), "Damaged"));
    const first = holders.reduce((highest, { after }) => Math.max(highest, after + 1), 0) || position + 1;
    const { last = position + 1 } = damaged ?? holders[0] ?? {};
    return new OperatorError(
      damaged
        ? `the changes of revisions ${damaged.after + 1} to ${last}, recorded until ${iso(damaged.untilMs)}, are damaged in ${locationOf(damaged)}`
        : `the changes of revisions ${first} to ${last} are missing`,
      { reason: damaged ? "Damaged" : "Gap", remedy: this.#fetching.alternativesTo(position + 1, this.failed) },
    );
  }

  /** Whole segments on this disk, which between them hold every revision above `after`, up to `until`. */
  async fetch(after: number, until: number): Promise<StoredSegment[]> {
    const { workspace, reserveBytes, onProgress, context } = this.#fetching;
    for (;;) {
      const chain = chainOf(
        this.#segments.filter((each) => !this.#failures.has(each)),
        after,
        until,
      );
      const reached = chain.at(-1)?.last ?? after;
      if (reached < until) {
        const failed = [...this.#failures.keys()].at(-1);
        if (failed && (await this.#listAgain(failed))) continue;
        throw this.#refusal(reached);
      }
      const lacking = chain.filter((each) => !this.#paths.has(each));
      if (lacking.length === 0) {
        for (const [segment, error] of this.#failures) {
          const isWanted = segment.last > after && segment.after < until;
          if (!isWanted || !hasReason(error, "Damaged") || this.#told.has(segment)) continue;
          this.#told.add(segment);
          const message = `${locationOf(segment)} is damaged, so another segment is used`;
          context.log.warn({ reason: "BadCopy", tell: true }, message);
        }
        return chain;
      }
      const totalBytes = lacking.reduce((sum, { object }) => sum + object.size, 0);
      await requireSpace(workspace, "the recorded changes", totalBytes, reserveBytes);
      let doneBytes = 0;
      const download = async (segment: StoredSegment) => {
        if (!this.#failures.has(segment)) await this.#download(segment);
        onProgress({ phase: "download changes", doneBytes: (doneBytes += segment.object.size), totalBytes });
      };
      await pMap(lacking, download, { concurrency: DOWNLOADS_AT_ONCE });
    }
  }

  /** The first of these that is whole, now on this disk. */
  async fetchAny(segments: readonly StoredSegment[]): Promise<StoredSegment | undefined> {
    for (const segment of segments) {
      if (!this.#paths.has(segment) && !this.#failures.has(segment)) await this.#download(segment);
      if (!this.#failures.has(segment)) return segment;
    }
    return undefined;
  }

  /** Of a segment that has been fetched. */
  async *read(segment: StoredSegment): AsyncGenerator<Stretch> {
    const { identities } = this.#fetching;
    try {
      for await (const stretch of decodeRecords(readSealed(this.#paths.get(segment) ?? "", identities, this.#signal))) {
        const { header, end } = stretch;
        if (
          header.timeline !== segment.timeline ||
          header.after !== segment.after ||
          (end && end.last !== segment.last)
        )
          throw damagedSegment("its changes are not those that its name says");
        yield stretch;
      }
    } catch (error) {
      if (!(error instanceof OperatorError) || this.#signal.aborted) throw error;
      const isDamage = hasReason(error, "Damaged", "Malformed", "TooLarge");
      const message = `cannot ${isDamage ? "use" : "open"} ${locationOf(segment)}: ${error.message.replace("the snapshot is", "it is")}`;
      if (!isDamage) throw new OperatorError(message, error);
      this.#failures.set(segment, error);
      const remedy = this.#fetching.alternativesTo(segment.after + 1, this.failed);
      const damage = new OperatorError(message, { reason: "Damaged", remedy });
      await this.#noteDamage(segment, damage);
      throw damage;
    }
  }
}
