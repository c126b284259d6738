// From a REF to a checked, plain file. One copy that fails is no reason to fail while the snapshot has another.
import { statSync } from "node:fs";
import { readRevisions } from "@etcdward/bbolt";
import { findMoment, type MomentPlan } from "@etcdward/changes";
import { isKnownBad, meansLatest, noteReading, References, type Source } from "@etcdward/backups";
import { hasReason, OperatorError, type Progress, toFailure, usageError } from "@etcdward/contracts";
import { type NodeContext, openWorkspace, usualWorkPlace } from "@etcdward/node";
import { type MomentRef, parseMomentRef } from "@etcdward/policy";
import type { TrailerRule } from "@etcdward/snapshot";
import { openEarlierRevision, openRecordedMoment } from "./moment.ts";
import { isDamage, type Opened, type Opening, openSnapshot, readIdentities, unpackCopy } from "./opening.ts";

export interface Reading {
  context: NodeContext;
  ref: string;
  /** Chooses between the timelines that hold a moment. */
  timeline?: string | undefined;
  /** By default, etcd's checksum must be there and match. */
  trailer?: TrailerRule | undefined;
  isClusterStated: boolean;
  by: string;
  /** Nothing that is found gets recorded. */
  dryRun: boolean;
  onProgress: (progress: Progress) => void;
  /** Called when something was recorded that the inventory does not know yet. */
  onRecorded?: () => void;
  signal: AbortSignal;
}

/** Undefined for a REF that names a whole snapshot. A file may have any name. */
export function momentOf({ context, ref }: Pick<Reading, "context" | "ref">): MomentRef | undefined {
  const isFile = ref.includes("@") && statSync(ref, { throwIfNoEntry: false })?.isFile();
  return isFile ? undefined : parseMomentRef(ref, context.config.snapshot.timezone, Date.now());
}

/** These are the same for every copy. */
const isOurFault = (error: unknown) => hasReason(error, "NoIdentity", "WrongIdentity", "DiskFull", "InvalidConfig");

/** Work on a plain file that need not wait for the last of its checks. */
export interface Meanwhile {
  begin(path: string, source: Source): Promise<void>;
  /** The file has failed one. */
  abandon(): Promise<void>;
}

/** The copies that a REF names, and a private folder to open them in. Disposing removes the folder. */
export class Reader implements AsyncDisposable {
  readonly references: References;
  readonly opening: Opening;
  /** For a moment, its bases. */
  sources: [Source, ...Source[]];
  plan: MomentPlan | undefined;
  readonly #reading: Reading;
  readonly #cleanUp: AsyncDisposableStack;

  /** With a `place`, the folder is made there, and all free space may be used. A mere look spares the reserve. */
  static async start(reading: Reading, place?: string): Promise<Reader> {
    const { context, ref, timeline, trailer, isClusterStated, dryRun, onProgress, signal } = reading;
    const { config, layout } = context;
    await using cleanUp = new AsyncDisposableStack();
    const references = cleanUp.use(new References(context, isClusterStated, signal));
    const moment = momentOf(reading);
    if (timeline !== undefined && moment?.kind !== "recorded")
      throw usageError("--timeline goes with a moment, such as @end or @4711", "Leave it out.");
    const named = moment?.kind === "recorded" ? undefined : await references.resolve(moment?.snapshot ?? ref);
    const { folder } = cleanUp.use(await openWorkspace(place ?? (await usualWorkPlace(layout)), signal));
    const opening = {
      config,
      workspace: folder,
      reserveBytes: place ? 0 : config.snapshot.diskReserve,
      onProgress,
      trailer,
    };
    const fetching = () => ({ ...opening, context, dryRun, identities: readIdentities(config) });
    const plan =
      moment?.kind === "recorded"
        ? await findMoment(references, moment, { timeline, isClusterStated }, fetching(), signal)
        : undefined;
    const sources = (plan?.sources ?? named) as Reader["sources"];
    return Object.assign(new Reader(reading, references, sources, opening, cleanUp.move()), { plan });
  }

  private constructor(
    reading: Reading,
    references: References,
    sources: Reader["sources"],
    opening: Opening,
    cleanUp: AsyncDisposableStack,
  ) {
    this.#reading = reading;
    this.references = references;
    this.sources = sources;
    this.opening = opening;
    this.#cleanUp = cleanUp;
  }

  /** Runs a check of one copy, and records what it shows. */
  async check<T>(source: Source, work: () => Promise<T>, isThorough = true): Promise<T> {
    const { context, by, dryRun, trailer, onRecorded, signal } = this.#reading;
    const record = async (error?: unknown) => {
      signal.throwIfAborted();
      if (!dryRun && (await noteReading(context, source, error, { by }, signal))) onRecorded?.();
    };
    const result = await work().catch((error: unknown) => record(error).then(() => Promise.reject(error)));
    // To pass a lighter check does not show that a copy is whole.
    if (isThorough && trailer !== "ignored") await record();
    return result;
  }

  /** What the REF names, as a checked, plain file. */
  async open(meanwhile?: Meanwhile): Promise<Opened> {
    if (this.plan) return this.openRecorded(this.plan);
    const moment = momentOf(this.#reading);
    if (moment?.kind !== "within") return this.openAny(this.sources, meanwhile);
    return openEarlierRevision(await this.openAny(this.sources), moment.revision, this.opening, this.#reading.signal);
  }

  /** Any revision of the recording. It takes the place of the file that was opened before. */
  async openRecorded(plan: MomentPlan): Promise<Opened> {
    return openRecordedMoment(await this.openAny(plan.sources), plan, this.opening, this.#reading.signal);
  }

  /** Opens the first copy that is whole and can be read. */
  openAny(sources: Reader["sources"], meanwhile?: Meanwhile): Promise<Opened> {
    const open = async (source: Source) => {
      try {
        return await openSnapshot(source, this.opening, this.#reading.signal, async (path) =>
          meanwhile?.begin(path, source),
        );
      } catch (error) {
        await meanwhile?.abandon();
        throw error;
      }
    };
    return this.#firstOf(sources, (source) => this.check(source, () => open(source)));
  }

  /** For reading keys, which checks each page as it gets to it. A pass over all pages first would double the time. */
  openForKeys() {
    const unpack = (source: Source) => unpackCopy(source, this.opening, readRevisions, this.#reading.signal);
    return this.#firstOf(this.sources, (source) => this.check(source, () => unpack(source), false));
  }

  async #firstOf<T>(
    sources: Reader["sources"],
    open: (source: Source) => Promise<T>,
    passedOver: readonly string[] = [],
  ): Promise<T & { source: Source }> {
    const { context, ref, signal } = this.#reading;
    const warn = (reason: string, message: string) => context.log.warn({ reason, tell: true }, message);
    const failures: { source: Source; error: unknown }[] = [];
    for (const source of sources) {
      try {
        const opened = await open(source);
        for (const { error } of failures)
          warn(toFailure(error).reason, `using another copy: ${toFailure(error).message}`);
        for (const bad of sources.slice(failures.length + 1).filter(isKnownBad))
          warn("BadCopy", `${bad.location} is ${bad.copy?.archived ? "archived" : "damaged"}, so another copy is used`);
        return { ...opened, source };
      } catch (error) {
        if (signal.aborted || isOurFault(error)) throw error;
        failures.push({ source, error });
      }
    }
    // `latest` is the newest that can be read, and not every listing shows what is archived.
    if (meansLatest(ref) && failures.every(({ error }) => hasReason(error, "Archived"))) {
      const names = [...passedOver, this.sources[0].name];
      this.sources = await this.references.resolve(ref, names).catch(() => Promise.reject(failures[0]?.error));
      return this.#firstOf(this.sources, open, names);
    }
    // A copy that could not be read may yet be whole, so that is the thing to mend.
    const { source, error } =
      failures.find((each) => !isDamage(each.error)) ?? (failures[0] as (typeof failures)[number]);
    const remedy = isDamage(error) && this.plan?.withoutBases();
    if (remedy) throw new OperatorError(toFailure(error).message, { reason: toFailure(error).reason, remedy });
    throw isDamage(error) ? await this.references.withAlternatives(error, source) : error;
  }

  [Symbol.asyncDispose]() {
    return this.#cleanUp.disposeAsync();
  }
}
