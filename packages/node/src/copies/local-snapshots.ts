import { existsSync } from "node:fs";
import { readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  Adoption,
  type Copy,
  iso,
  isUnreadable,
  LineageEnd,
  LineageNumber,
  Manifest,
  plainCopy,
  secondsInName,
  SidecarKind,
  sidecarName,
  toFailure,
  type Tombstone,
  tryDocument,
  unreadableLineageEnd,
  UploadState,
} from "@etcdward/contracts";
import { exists, ifPresent, namesIn, readDocument, writeDocument } from "@etcdward/runtime";
import { pinFactsOf, proofFactsOf, type SidecarPlace } from "@etcdward/store";
import type { Layout } from "../state/layout.ts";

/** A document that cannot be read is treated like none: its snapshot is listed, and otherwise left alone. */
const ifReadable = <T>(reading: Promise<T>) =>
  reading.catch((error: unknown) => (isUnreadable(error) ? undefined : Promise.reject(error)));

/** The snapshots on this node's disk, and what is stored about each. The agent and the direct CLI share it. */
export class LocalSnapshots implements SidecarPlace {
  /** By snapshot: those that a full disk has refused so far. */
  readonly #unwrittenTombstones = new Map<string, Tombstone>();
  readonly #layout: Layout;
  readonly #node: string;

  constructor(layout: Layout, node: string) {
    this.#layout = layout;
    this.#node = node;
  }

  /** In our own folder, unless only the distribution's has a file of that name. */
  pathOf(name: string): string {
    const { snapshots, inherited } = this.#layout;
    const own = join(snapshots, name);
    const theirs = inherited && join(inherited.folder, name);
    return theirs && !existsSync(own) && existsSync(theirs) ? theirs : own;
  }

  /** k3s keeps a snapshot's extra metadata under the same name, beside the snapshot's folder. */
  companionOf = (name: string) => join(this.pathOf(name), "../../.metadata", name);

  locationOf = (name: string) => pathToFileURL(this.pathOf(name)).href;

  has = (name: string) => exists(this.pathOf(name));

  async names(): Promise<string[]> {
    const { snapshots, inherited } = this.#layout;
    // Only root may read the distribution's folder. `doctor` says so; a backup must not fail for it.
    const theirs = inherited ? await namesIn(inherited.folder).catch(() => []) : [];
    return [...new Set([...(await namesIn(snapshots)), ...theirs])].filter((name) => secondsInName(name) !== undefined);
  }

  /** What is known of a file without a manifest. */
  async #foreignFacts(name: string): Promise<Pick<Copy, "provenance" | "adoption">> {
    const { inherited } = this.#layout;
    const adoption = await ifReadable(readDocument(this.sidecarPath(name, "adoption"), Adoption));
    const isTheirs = inherited && this.pathOf(name) === join(inherited.folder, name) && /\d(\.zip)?$/.test(name);
    const node = name.includes(`-${this.#node}-${secondsInName(name)}`) && { node: this.#node };
    return {
      ...(adoption && { adoption }),
      ...(isTheirs && { provenance: { distribution: inherited.distribution, ...node } }),
    };
  }

  readCompanion = (name: string) => readFile(this.companionOf(name), "utf8").catch(() => undefined);

  sidecarPath = (name: string, kind: SidecarKind) =>
    join(kind === "tombstone" ? this.#layout.tombstones : this.#layout.metadata, sidecarName(name, kind));

  #textOf = (name: string, kind: SidecarKind) => ifPresent(readFile(this.sidecarPath(name, kind), "utf8"));

  async readSidecar(name: string, kind: SidecarKind) {
    const text = await this.#textOf(name, kind);
    return text === undefined ? undefined : { text };
  }

  writeSidecar = (name: string, kind: SidecarKind, document: object) =>
    writeDocument(this.sidecarPath(name, kind), document);

  /** Not atomic: hold the lock on this node's copies. */
  async createSidecar(name: string, kind: SidecarKind, document: object) {
    if (await exists(this.sidecarPath(name, kind))) return false;
    return this.writeSidecar(name, kind, document).then(() => true);
  }

  deleteSidecar = (name: string, kind: SidecarKind) => rm(this.sidecarPath(name, kind), { force: true });

  readManifest = (name: string) => ifReadable(readDocument(this.sidecarPath(name, "manifest"), Manifest));

  /** That of s3 also holds what is true of the file itself, and exists whether or not there is such a destination. */
  readUploadState = (name: string, destination = "s3") =>
    ifReadable(readDocument(this.#layout.uploadsTo(destination).state(name), UploadState));

  writeUploadState = (name: string, state: UploadState, destination = "s3") =>
    writeDocument(this.#layout.uploadsTo(destination).state(name), state);

  readPin = async (name: string) =>
    pinFactsOf(...(await Promise.all([this.#textOf(name, "pin"), this.#textOf(name, "unpin")])));

  wasDeleted = async (name: string) =>
    this.#unwrittenTombstones.has(name) || exists(this.sidecarPath(name, "tombstone"));

  /** On a full disk, it waits in memory for the next `writeWaitingTombstones`. */
  async addTombstone(tombstone: Tombstone) {
    try {
      await this.writeSidecar(tombstone.snapshot, "tombstone", tombstone);
      this.#unwrittenTombstones.delete(tombstone.snapshot);
    } catch (error) {
      if (toFailure(error).reason !== "DiskFull") throw error;
      this.#unwrittenTombstones.set(tombstone.snapshot, tombstone);
    }
  }

  async writeWaitingTombstones() {
    for (const tombstone of this.#unwrittenTombstones.values()) await this.addTombstone(tombstone);
  }

  async copyOf(name: string): Promise<Copy | undefined> {
    const file = secondsInName(name) === undefined ? undefined : await ifPresent(stat(this.pathOf(name)));
    if (!file?.isFile()) return undefined;
    const [manifest = null, pinFacts, lineage, ordinal, proofText] = await Promise.all([
      this.readManifest(name),
      this.readPin(name),
      readDocument(this.sidecarPath(name, "lineage"), LineageEnd).catch(() => "unreadable" as const),
      this.#textOf(name, "ordinal"),
      this.#textOf(name, "proof"),
    ]);
    const facts = {
      name,
      holder: this.#node,
      location: this.locationOf(name),
      size: file.size,
      storedAt: iso(file.mtimeMs),
      manifest,
    };
    const [proof, lineageNumber] = [proofFactsOf(proofText), tryDocument(LineageNumber, ordinal)?.number];
    return {
      ...plainCopy(facts),
      ...(!manifest && (await this.#foreignFacts(name))),
      ...(proof && { proof }),
      ...(lineageNumber && { lineageNumber }),
      ...pinFacts,
      lineageEndedAt: lineage === "unreadable" ? unreadableLineageEnd(facts) : (lineage?.endedAt ?? null),
    };
  }

  async copies(): Promise<Copy[]> {
    const copies: Copy[] = [];
    for (const name of await this.names()) {
      const copy = await this.copyOf(name);
      if (copy) copies.push(copy);
    }
    return copies;
  }

  /** The files in our own folder that do not look like snapshots. */
  async passedOver() {
    const { snapshots } = this.#layout;
    const files: { location: string; size: number; storedAt: string }[] = [];
    for (const name of (await namesIn(snapshots)).filter((each) => secondsInName(each) === undefined)) {
      const file = await ifPresent(stat(join(snapshots, name)));
      if (file?.isFile()) files.push({ location: this.locationOf(name), size: file.size, storedAt: iso(file.mtimeMs) });
    }
    return files;
  }

  /** Changes whenever a snapshot or a sidecar comes or goes, and costs the same for any number of them. */
  async version(): Promise<string> {
    const { snapshots, metadata, inherited } = this.#layout;
    const folders = [snapshots, metadata, ...(inherited ? [inherited.folder] : [])];
    const infos = await Promise.all(folders.map((folder) => stat(folder, { bigint: true }).catch(() => undefined)));
    return infos.map((info) => info?.ctimeNs ?? 0).join("-");
  }

  async forgetIfOlderThan(name: string, ageMs: number) {
    const manifest = await ifPresent(stat(this.sidecarPath(name, "manifest")));
    if (!manifest || Date.now() - manifest.mtimeMs < ageMs || (await this.readPin(name)).pinned) return;
    // An empty folder may be a disk that is not mounted.
    if ((await this.names()).length > 0) await this.forget(name);
  }

  /** Removes what is stored about a snapshot whose file is gone. Its tombstone stays. */
  async forget(name: string) {
    for (const destination of ["s3", ...(await namesIn(this.#layout.destinations))]) {
      const { state, lock } = this.#layout.uploadsTo(destination);
      for (const path of [state(name), lock(name)]) await rm(path, { force: true });
    }
    // The manifest last, since the sweep finds the others by it.
    for (const kind of SidecarKind.options.toReversed()) if (kind !== "tombstone") await this.deleteSidecar(name, kind);
  }
}
