// Turns a REF into one copy of a snapshot, by reading storage itself: no bus, inventory or configuration file is needed.
import { stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import {
  codeOf,
  type Copy,
  Manifest,
  OperatorError,
  parseDocument,
  SnapshotName,
  toFailure,
  usageError,
} from "@etcdward/contracts";
import type { Member } from "@etcdward/member";
import { buildCatalog, findAlternatives, flawOf, isDescribed } from "@etcdward/policy";
import { isDamage, type Source } from "@etcdward/recovery";
import { ifPresent } from "@etcdward/runtime";
import { Bucket, Folder, surveyTree } from "@etcdward/store";
import { checked } from "./flag-values.ts";
import type { Invocation } from "./invocation.ts";
import { latestOf } from "./latest.ts";
import { parseS3Url, readOwnStorage } from "./reading-storage.ts";

const WHEN = { SameMoment: "of the same moment", Earlier: "earlier", Later: "later", Newest: "the newest" };

const parentOf = (path: string) => path.replace(/\/?[^/]*$/, "");
const notFound = (what: string, remedy = "See `etcdward list`, or `etcdward list s3://BUCKET`.") =>
  new OperatorError(what, { reason: "NotFound", remedy });

async function requireFile(path: string) {
  const found = await stat(path).catch((error: unknown) => {
    if (codeOf(error) === "EACCES") throw notFound(`cannot read ${path}: permission denied`, "Run as a user who may.");
  });
  if (!found?.isFile()) throw notFound(`there is no file ${path}`, "Check the path.");
}

export const meansLatest = (ref: string) => ref === "latest" || /^s3:\/\/.*\/latest$/i.test(ref);

export class References implements Disposable {
  readonly #invocation: Invocation;
  readonly #member: Member;
  readonly #buckets = new Map<string, Bucket>();

  constructor(invocation: Invocation, member: Member) {
    this.#invocation = invocation;
    this.#member = member;
  }

  async resolve(ref: string): Promise<Source> {
    const { signal } = this.#invocation;
    if (meansLatest(ref)) return this.#latest(ref);
    if (/^(s3|file):/i.test(ref)) return this.#sourceAt(ref);
    if (/^[a-z][a-z\d+.-]*:\/\//i.test(ref))
      throw usageError("only s3:// and file:// URLs name a snapshot", "Download it first, and give its path.");
    if (ref.includes("/") || (await ifPresent(stat(ref)))?.isFile())
      return this.#sourceAt(pathToFileURL(resolve(ref)).href);

    // The bucket's copy first: it is the one that outlives the node.
    const name = checked("the snapshot name", ref, SnapshotName);
    const { folder, shelf } = this.#member;
    const isLocal = await shelf.has(name).catch(() => false);
    const stored = await folder?.lookUp(name, signal).catch((error: unknown) => {
      if (!isLocal) throw error;
      this.#invocation.terminal.problem("warning", { message: `using the local copy: ${toFailure(error).message}` });
    });
    if (folder && stored) return this.#sourceAt(folder.locationOf(name));
    if (isLocal) return this.#sourceAt(shelf.locationOf(name));
    const { copies, error } = await this.#ownCopies();
    const [match, ...others] = copies.filter((copy) => copy.name === name).map(({ location }) => location);
    if (others.length > 0)
      throw usageError(`several folders have a ${name}: ${[match, ...others].join(", ")}`, "Give the whole URL.");
    if (match) return this.#sourceAt(match);
    throw error ?? notFound(`there is no snapshot or file named ${name}`);
  }

  async #latest(ref: string): Promise<Source> {
    const { loaded } = this.#invocation;
    const { copies, nowMs, error } =
      ref === "latest" ? await this.#ownCopies() : await this.#copiesBelow(parentOf(ref));
    const snapshots = buildCatalog(copies, () => true, nowMs);
    const latest = latestOf({ snapshots, ...(error !== undefined && { error: toFailure(error) }) }, loaded);
    const places = latest.copies;
    const passedOver = snapshots
      .slice(snapshots.indexOf(latest) + 1)
      .findLast(({ cluster, sound }) => !sound && (cluster ?? latest.cluster) === latest.cluster);
    if (passedOver)
      this.#invocation.terminal.note(
        `warning: latest is ${latest.name}; the newer ${passedOver.name} is not known to be sound`,
      );
    const sound = places.flatMap(({ location }) =>
      copies.filter((copy) => copy.location === location && isDescribed(copy) && !flawOf(copy, nowMs)),
    );
    return this.#sourceAt(sound[0]?.location ?? places[0]?.location ?? "");
  }

  /** For damage, adds to the remedy what to try instead. That is only named, and never used unasked. */
  async withAlternative(error: unknown, source: Source): Promise<unknown> {
    if (!isDamage(error)) return error;
    const { message, reason, remedy } = toFailure(error);
    const { copies, nowMs } = await (
      "folder" in source ? this.#copiesBelow(parentOf(source.location)) : this.#ownCopies()
    ).catch(() => ({ copies: [], nowMs: 0 }));
    const named = findAlternatives(source, copies, nowMs).map(
      ({ copy, reason }) => `${copy.location} (${WHEN[reason]})`,
    );
    return new OperatorError(message, {
      reason,
      remedy: named.length > 0 ? `Verify one that is not known to be damaged: ${named.join(", ")}.` : remedy,
    });
  }

  /** Someone who has only the bucket's keys may not know the folder, so without one the whole bucket is searched. */
  async #ownCopies() {
    const { config, loaded, signal } = this.#invocation;
    const own = await readOwnStorage(this.#member, signal);
    const found = own.error !== undefined || own.copies.some(({ holder }) => holder === null);
    if (found || !config.s3.bucket || loaded.sources.has("s3.folder")) return own;
    const below = await this.#copiesBelow(`s3://${config.s3.bucket}`);
    return { ...below, copies: [...below.copies, ...own.copies] };
  }

  async #copiesBelow(url: string): Promise<{ copies: Copy[]; nowMs: number; error?: unknown }> {
    const { bucket: name, path } = parseS3Url(url);
    const bucket = this.#bucket(name);
    const surveys = await surveyTree(bucket, path, this.#invocation.signal);
    return {
      copies: surveys.flatMap(({ copies }) => [...copies.values()]),
      nowMs: bucket.nowMs(),
      error: surveys.find(({ failure }) => failure)?.failure,
    };
  }

  #bucket(bucket: string): Bucket {
    const known = this.#buckets.get(bucket) ?? new Bucket({ ...this.#invocation.config.s3, bucket });
    this.#buckets.set(bucket, known);
    return known;
  }

  /** A manifest that is missing or unreadable never stands in the way of a restore. */
  async #sourceAt(location: string): Promise<Source> {
    if (/^file:/i.test(location)) {
      const path = await Promise.try(() => fileURLToPath(location)).catch(() =>
        Promise.reject(usageError(`${location} is not a file URL`, "Write it as file:///absolute/path.")),
      );
      await requireFile(path);
      const { shelf, layout } = this.#member;
      const name = basename(path);
      const manifest =
        dirname(path) === layout.snapshots ? await shelf.readManifest(name).catch(() => undefined) : undefined;
      return { name, location, path, manifest: manifest ?? null };
    }
    const { bucket, path } = parseS3Url(location);
    const [folder, name] = [new Folder(this.#bucket(bucket), parentOf(path)), basename(path)];
    if (!name) throw usageError(`${location} names a bucket, not a snapshot`, "Add the snapshot's key, or /latest.");
    const manifest = await folder.readSidecar(name, "manifest", this.#invocation.signal).then(
      (found) => found && Promise.try(() => parseDocument(Manifest, found.text, name)).catch(() => undefined),
      (error: unknown) => (toFailure(error).reason === "AccessDenied" ? undefined : Promise.reject(error)),
    );
    return { name, location: folder.locationOf(name), folder, manifest: manifest?.name === name ? manifest : null };
  }

  [Symbol.dispose]() {
    for (const bucket of this.#buckets.values()) bucket[Symbol.dispose]();
  }
}
