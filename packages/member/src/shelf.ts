import { existsSync } from "node:fs";
import { readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  Adoption,
  type Copy,
  Delivery,
  iso,
  isUnreadable,
  LineageEnd,
  Manifest,
  Pin,
  plainCopy,
  Proof,
  secondsInName,
  type SidecarKind,
  sidecarName,
  unreadableLineageEnd,
} from "@etcdward/contracts";
import { exists, ifPresent, namesIn, readDocument, writeDocument } from "@etcdward/runtime";
import type { Layout } from "./layout.ts";

/** A document that cannot be read is treated like none: its snapshot is listed, and otherwise left alone. */
const ifReadable = <T>(reading: Promise<T>) =>
  reading.catch((error: unknown) => (isUnreadable(error) ? undefined : Promise.reject(error)));

/** The snapshots on this node's disk, and what is stored about each. The agent and the direct CLI share it. */
export class Shelf {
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

  #deliveryPath = (name: string) => join(this.#layout.metadata, `${name}.delivery.json`);

  readManifest = (name: string) => ifReadable(readDocument(this.sidecarPath(name, "manifest"), Manifest));
  readDelivery = (name: string) => ifReadable(readDocument(this.#deliveryPath(name), Delivery));
  writeDelivery = (name: string, delivery: Delivery) => writeDocument(this.#deliveryPath(name), delivery);
  readPin = (name: string) => ifReadable(readDocument(this.sidecarPath(name, "pin"), Pin));
  isPinned = (name: string) => exists(this.sidecarPath(name, "pin"));
  wasDeleted = (name: string) => exists(this.sidecarPath(name, "tombstone"));

  async copyOf(name: string): Promise<Copy | undefined> {
    const file = secondsInName(name) === undefined ? undefined : await ifPresent(stat(this.pathOf(name)));
    if (!file?.isFile()) return undefined;
    const [manifest = null, pinned, lineage] = await Promise.all([
      this.readManifest(name),
      this.isPinned(name),
      readDocument(this.sidecarPath(name, "lineage"), LineageEnd).catch(() => "unreadable" as const),
    ]);
    const facts = {
      name,
      holder: this.#node,
      location: this.locationOf(name),
      size: file.size,
      storedAt: iso(file.mtimeMs),
      manifest,
    };
    const proof = await ifReadable(readDocument(this.sidecarPath(name, "proof"), Proof));
    return {
      ...plainCopy(facts),
      ...(!manifest && (await this.#foreignFacts(name))),
      ...(proof && { proof: { at: proof.at, result: proof.result } }),
      pinned,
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

  /** Changes whenever a snapshot or a sidecar comes or goes, and costs the same for any number of them. */
  async version(): Promise<string> {
    const { snapshots, metadata, inherited } = this.#layout;
    const folders = [snapshots, metadata, ...(inherited ? [inherited.folder] : [])];
    const infos = await Promise.all(folders.map((folder) => stat(folder, { bigint: true }).catch(() => undefined)));
    return infos.map((info) => info?.ctimeNs ?? 0).join("-");
  }

  async forgetIfOlderThan(name: string, ageMs: number) {
    const manifest = await ifPresent(stat(this.sidecarPath(name, "manifest")));
    if (!manifest || Date.now() - manifest.mtimeMs < ageMs || (await this.isPinned(name))) return;
    // An empty folder may be a disk that is not mounted.
    if ((await this.names()).length > 0) await this.forget(name);
  }

  /** Removes what is stored about a snapshot whose file is gone. Its tombstone stays. */
  async forget(name: string) {
    const sidecars = (["pin", "lineage", "proof", "adoption", "manifest"] as const).map((kind) =>
      this.sidecarPath(name, kind),
    );
    for (const path of [this.#deliveryPath(name), this.#layout.locks.upload(name), ...sidecars])
      await rm(path, { force: true });
  }
}
