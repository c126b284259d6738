// Turns a REF into the copies of one snapshot, by reading storage itself: no bus, inventory or configuration file is needed.
import { stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  codeOf,
  type Copy,
  type Failure,
  type ListedSnapshot,
  OperatorError,
  placeOf,
  SnapshotName,
  toFailure,
  usageError,
} from "@etcdward/contracts";
import type { NodeContext } from "@etcdward/node";
import { findAlternatives, groupCopies, isDamaged, toTimelines } from "@etcdward/policy";
import { exists, ifPresent } from "@etcdward/runtime";
import { type Destination, lookUpCopy } from "@etcdward/store";
import { highestRecorded, readChangeLogIfAny } from "./change-log.ts";
import { latestOf, toList } from "./list.ts";
import { ownPlaces } from "./own-disk.ts";
import { claim, notOurs } from "./ownership.ts";
import { lookUpCopies, type Places, readPlaces, toView, type View } from "./places.ts";
import { type Source, sourceIn, sourceOnDisk } from "./source.ts";
import { isUrl, parentOf, pathOfFileUrl, Urls } from "./urls.ts";

const WHEN = { SameMoment: "of the same moment", Earlier: "earlier", Later: "later", Newest: "the newest" };

const notFound = (what: string, remedy = "See `etcdward list`, or `etcdward list s3://BUCKET`.") =>
  new OperatorError(what, { reason: "NotFound", remedy });

async function requireFile(path: string) {
  const found = await stat(path).catch((error: unknown) => {
    if (codeOf(error) === "EACCES") throw notFound(`cannot read ${path}: permission denied`, "Run as a user who may.");
  });
  if (found?.isFile()) return;
  const database = join(path, "member/snap/db");
  if (found && (await exists(database)))
    throw notFound(
      `${path} is a member's data folder, not a snapshot`,
      `Stop that member, and give its database: ${database}`,
    );
  throw notFound(`there is no file ${path}`, "Check the path.");
}

export const meansLatest = (ref: string) => ref === "latest" || (isUrl(ref) && /\/\/.*\/latest$/.test(ref));

export const isKnownBad = ({ copy }: Source) => Boolean(copy && (copy.archived || isDamaged(copy)));

type Surroundings = Pick<View, "copies" | "failures"> & { recordedRevision: number };

export class References implements Disposable {
  readonly #context: NodeContext;
  readonly #places: Places;
  readonly #urls: Urls;
  readonly #signal: AbortSignal;
  #around: { source: Source; found: Promise<Surroundings> } | undefined;

  constructor(context: NodeContext, isClusterStated: boolean, signal: AbortSignal) {
    this.#context = context;
    this.#places = ownPlaces(context, isClusterStated);
    this.#urls = new Urls(context);
    this.#signal = signal;
  }

  /**
   * The copies to try, in order: destinations first, since they outlive the node, and last those known to be damaged
   * or archived. A URL or a path means only the copy that is there.
   */
  async resolve(ref: string, passOver: readonly string[] = []): Promise<[Source, ...Source[]]> {
    const sources = await this.#sourcesOf(ref, passOver);
    const [first, ...others] = sources.toSorted((a, b) => Number(isKnownBad(a)) - Number(isKnownBad(b)));
    if (!first) throw notFound(`${ref} does not exist`, "See `etcdward list`.");
    return [first, ...others];
  }

  async #sourcesOf(ref: string, passOver: readonly string[]): Promise<Source[]> {
    if (meansLatest(ref)) return this.#latest(ref, passOver);
    if (/^file:/i.test(ref)) return [await this.#file(pathOfFileUrl(ref))];
    if (isUrl(ref)) return this.#object(ref);
    if (/^[a-z][a-z\d+.-]*:\/\//i.test(ref))
      throw usageError(
        "only s3://, azure:// and file:// URLs name a snapshot",
        "Download it first, and give its path.",
      );
    if (ref.includes("/") || (await ifPresent(stat(ref)))?.isFile()) return [await this.#file(resolve(ref))];
    const issue = SnapshotName.safeParse(ref).error?.issues[0];
    if (issue)
      throw usageError(
        `the snapshot name ${JSON.stringify(ref.slice(0, 100))} ${issue.message}`,
        "Correct it and run the command again.",
      );
    return this.#named(ref);
  }

  #warn({ reason, message }: Pick<Failure, "reason" | "message">) {
    this.#context.log.warn({ reason, tell: true }, message);
  }

  #sourceOf(copy: Copy, destinations: readonly Destination[]): Source[] {
    if (copy.holder !== null) return [sourceOnDisk(this.#context, copy)];
    const isThere = (each: Destination) => each.name === placeOf(copy) && each.locationOf(copy.name) === copy.location;
    return destinations
      .filter(isThere)
      .slice(0, 1)
      .map((destination) => sourceIn(destination, copy));
  }

  /** All that is in a folder, given as a URL or a path; or with none, in this host's places. */
  viewOf(folder: string): Promise<View> {
    if (!folder) return this.#ownView();
    return this.#urls.scan(isUrl(folder) ? folder : pathToFileURL(resolve(folder)).href, this.#signal);
  }

  sourcesOf = (copy: Copy, { scans }: View) =>
    this.#sourceOf(
      copy,
      scans.map(({ destination }) => destination),
    );

  async #named(name: string): Promise<Source[]> {
    const { disk, destinations } = this.#context;
    const local = await disk.copyOf(name).catch(() => undefined);
    const stored = await lookUpCopies(destinations, [name], { haveOne: local !== undefined }, this.#signal);
    let [copies, within] = [[...stored.copies, ...(local ? [local] : [])], destinations];
    if (copies.length === 0) {
      if (await disk.has(name).catch(() => false)) return [await this.#file(disk.pathOf(name))];
      if (stored.failures[0]) throw stored.failures[0].error;
      const view = await this.#ownView();
      [copies, within] = [view.copies.filter((copy) => copy.name === name), view.scans.map((scan) => scan.destination)];
      if (copies.length === 0) throw view.failures[0]?.error ?? notFound(`there is no snapshot or file named ${name}`);
    }
    const { own, others } = claim(this.#places, copies);
    if (own.length === 0 && groupCopies(others).length > 1)
      throw usageError(
        `several snapshots are named ${name}: ${others.map(({ location }) => location).join(", ")}`,
        "Give the whole URL.",
      );
    if (own.length === 0) {
      const failure = notOurs(this.#places, others[0] as Copy);
      throw new OperatorError(failure.message, failure);
    }
    const instead = stored.copies.length > 0 ? "another destination" : "the local copy";
    for (const { error } of stored.failures)
      this.#warn({ reason: error.reason, message: `using ${instead}: ${error.message}` });
    return own.flatMap((copy) => this.#sourceOf(copy, within));
  }

  async #latest(ref: string, passOver: readonly string[]): Promise<Source[]> {
    const view = ref === "latest" ? await this.#ownView() : await this.#urls.scan(parentOf(ref), this.#signal);
    const list = toList(view);
    const latest = latestOf(
      { ...list, snapshots: list.snapshots.filter(({ name }) => !passOver.includes(name)) },
      this.#places,
    );
    for (const warning of list.warnings ?? []) this.#warn(warning);
    const newer = list.snapshots
      .slice(list.snapshots.indexOf(latest) + 1)
      .findLast(({ cluster }) => (cluster ?? latest.cluster) === latest.cluster);
    if (newer) {
      const why = newer.sound ? "is archived" : "is not known to be sound";
      this.#warn({ reason: "NewerSnapshot", message: `latest is ${latest.name}; the newer ${newer.name} ${why}` });
    }
    await this.#mentionLaterChanges(view, latest, ref);
    const isListed = (copy: Copy) =>
      latest.copies.some(({ location, destination }) => location === copy.location && destination === placeOf(copy));
    const destinations = view.scans.map(({ destination }) => destination);
    const sources = view.copies.filter(isListed).flatMap((copy) => this.#sourceOf(copy, destinations));
    for (const { location, copy } of sources.filter(isKnownBad))
      this.#warn({
        reason: "BadCopy",
        message: `${location} is ${copy?.archived ? "archived" : "damaged"}, so another copy is used`,
      });
    return sources.filter((source) => !isKnownBad(source));
  }

  async #mentionLaterChanges(view: View, { name, cluster, revision }: ListedSnapshot, ref: string) {
    const log = await readChangeLogIfAny(this.#context.config, view, cluster ?? "", this.#signal).catch(
      () => undefined,
    );
    const end = log && toTimelines(log.runs).at(-1)?.windows.at(-1);
    if (end && end.toRevision > (revision ?? 0))
      this.#warn({
        reason: "LaterChanges",
        message: `latest is the snapshot ${name}. Later changes are recorded, up to revision ${end.toRevision} at ${end.to}: for those, use ${ref.replace(/latest$/, "@end")}`,
      });
  }

  /** Someone who has only the bucket's keys may not know the folder, so without one the whole bucket is searched. */
  async #ownView(options?: { haveOne: boolean }): Promise<View> {
    const { bucket, folder } = this.#context.config.s3;
    const own = await readPlaces(this.#places, this.#signal, options);
    if (!bucket || folder || own.failures.length > 0 || own.copies.some(({ holder }) => holder === null)) return own;
    const below = await this.#urls.scan(`s3://${bucket}`, this.#signal);
    return below.scans.length + below.failures.length > 0 ? toView(below.scans, below.failures, own.copies) : own;
  }

  /** A manifest that is missing or unreadable never stands in the way of a restore. */
  async #file(path: string): Promise<Source> {
    await requireFile(path);
    const { disk } = this.#context;
    const name = basename(path);
    const own = disk.pathOf(name) === path ? await disk.copyOf(name).catch(() => undefined) : undefined;
    if (own) return sourceOnDisk(this.#context, own);
    const directory = this.#urls.directory(dirname(path));
    const copy = await lookUpCopy(directory, name, { needsPin: false }, this.#signal).catch(() => undefined);
    const location = pathToFileURL(path).href;
    return copy?.manifest || copy?.adoption
      ? { ...sourceIn(directory, copy), path }
      : { name, location, manifest: null, path };
  }

  async #object(url: string): Promise<Source[]> {
    const spots = this.#urls.locate(url);
    const path = spots[0]?.path ?? "";
    const name = basename(path);
    if (!name) throw usageError(`${url} names a bucket, not a snapshot`, "Add the snapshot's key, or /latest.");
    const folders = spots.map(({ destination }) => destination.inFolder(parentOf(path)));
    const { copies, failures } = await lookUpCopies(folders, [name], {}, this.#signal);
    if (copies.length === 0 && failures[0]) throw failures[0].error;
    // Whatever it is called, an object that is named outright is tried.
    const destination = folders[0] as Destination;
    if (copies.length === 0) return [{ name, location: destination.locationOf(name), manifest: null, destination }];
    return (groupCopies(copies)[0] ?? []).flatMap((copy) => this.#sourceOf(copy, folders));
  }

  /** Whatever can be found around a copy and in our own places, read once. Nothing here fails a restore. */
  surroundings(source: Source): Promise<Surroundings> {
    if (this.#around?.source !== source) this.#around = { source, found: this.#lookAround(source) };
    return this.#around.found;
  }

  async #lookAround({ destination, manifest }: Source): Promise<Surroundings> {
    const folder = destination?.locationOf("");
    const isOurs = folder === undefined || this.#context.destinations.some((each) => each.locationOf("") === folder);
    const views = await Promise.allSettled([
      this.#ownView({ haveOne: true }),
      ...(isOurs ? [] : [this.#urls.scan(folder, this.#signal)]),
    ]);
    const read = views.flatMap((each) => (each.status === "fulfilled" ? each.value : []));
    const { config } = this.#context;
    const cluster = manifest?.cluster ?? config.cluster;
    const logs = await Promise.all(
      read.map((view) => readChangeLogIfAny(config, view, cluster, this.#signal).catch(() => undefined)),
    );
    return {
      copies: read.flatMap(({ copies }) => copies),
      failures: read.flatMap(({ failures }) => failures),
      recordedRevision: highestRecorded(
        logs.flatMap((log) => log?.segments ?? []),
        cluster,
      ),
    };
  }

  /** Adds to the remedy what to try instead. Another snapshot is only named, and never used unasked. */
  async withAlternatives(error: unknown, source: Source): Promise<OperatorError> {
    const { message, reason, remedy } = toFailure(error);
    const { copies } = await this.surroundings(source);
    const isNear = ({ location }: Copy) =>
      source.manifest !== null || parentOf(location) === parentOf(source.location) || !source.destination;
    const named = findAlternatives(source, copies.filter(isNear), Date.now()).map(
      ({ copy, reason: when }) => `${copy.location} (${WHEN[when]})`,
    );
    return new OperatorError(message, {
      reason,
      remedy: named.length > 0 ? `Verify one of these instead: ${named.join(", ")}.` : remedy,
    });
  }

  [Symbol.dispose]() {
    this.#urls[Symbol.dispose]();
  }
}
