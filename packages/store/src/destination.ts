import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { addressOfDestination, type DestinationSettings, locationOfDestination } from "@etcdward/config";
import {
  fromObjectLabels,
  type Provenance,
  secondsInName,
  type SidecarKind,
  sidecarName,
  toObjectLabels,
} from "@etcdward/contracts";
import { openStore } from "./backends/open.ts";
import type { SidecarPlace } from "./notes.ts";
import type { ObjectStore } from "./object-store.ts";

export const METADATA_FOLDER = ".metadata/";
export const DIGEST_LABEL = "etcdward-sha256";
const MAX_SIDECAR_BYTES = 64 * 1024;
/** A ConfigMap holds 1 MiB, and JSON may add to that. */
const MAX_COMPANION_BYTES = 2 * 1024 * 1024;
const JSON_OBJECT = { contentType: "application/json" };

const encode = (document: object) => Buffer.from(`${JSON.stringify(document)}\n`);

export interface Checked {
  /** As far as the first page of the listing shows. */
  holdsEncrypted: boolean;
}

/** One folder of a store: snapshots directly in it, and their sidecars in `.metadata/`. */
export class Destination implements SidecarPlace, Disposable {
  readonly name: string;
  readonly settings: DestinationSettings;
  readonly store: ObjectStore;
  /** Empty, or ending in a slash so that `env/prod` never matches `env/prod-2`. */
  readonly prefix: string;
  /** Two destinations can have the same locations, on different endpoints, and never the same address. */
  readonly address: string;
  readonly #root: string;

  constructor(
    settings: DestinationSettings,
    store = openStore(settings),
    folder = settings.type === "directory" ? "" : settings.folder,
  ) {
    this.name = settings.name;
    this.settings = settings;
    this.store = store;
    this.prefix = folder && `${folder}/`;
    this.address = addressOfDestination(settings);
    this.#root = locationOfDestination(settings.type === "directory" ? settings : { ...settings, folder: "" });
  }

  /** Another folder of the same store. Only the original is to be disposed of. */
  inFolder = (folder: string) => new Destination(this.settings, this.store, folder);

  get keepsLabels() {
    return this.settings.type !== "directory";
  }

  keyOf = (name: string) => this.prefix + name;

  locationOf = (name: string) =>
    this.settings.type === "directory"
      ? pathToFileURL(join(this.settings.path, this.keyOf(name) || "/")).href
      : this.#root + this.keyOf(name);

  sidecarKey = (name: string, kind: SidecarKind) => this.prefix + METADATA_FOLDER + sidecarName(name, kind);

  /** k3s keeps a snapshot's extra metadata in a companion of the very same name. */
  companionKey = (name: string) => this.prefix + METADATA_FOLDER + name;

  /** Tries the credentials and the folder. A listing names the fault, which a look at the bucket does not. */
  async check(signal: AbortSignal): Promise<Checked> {
    for await (const page of this.store.list(this.prefix, signal)) {
      const names = page.map(({ key }) => key.slice(this.prefix.length));
      return { holdsEncrypted: names.some((name) => name.endsWith(".age") && secondsInName(name) !== undefined) };
    }
    return { holdsEncrypted: false };
  }

  lookUp = (name: string, signal: AbortSignal) => this.store.head(this.keyOf(name), signal);

  readSidecar = (name: string, kind: SidecarKind, signal: AbortSignal) =>
    this.store.readText(this.sidecarKey(name, kind), MAX_SIDECAR_BYTES, signal);

  writeSidecar = (name: string, kind: SidecarKind, document: object, signal: AbortSignal) =>
    this.store.put(this.sidecarKey(name, kind), encode(document), JSON_OBJECT, signal);

  createSidecar = (name: string, kind: SidecarKind, document: object, signal: AbortSignal) =>
    this.store.putIfAbsent(this.sidecarKey(name, kind), encode(document), JSON_OBJECT, signal);

  async deleteSidecar(name: string, kind: SidecarKind, signal: AbortSignal) {
    await this.store.remove(this.sidecarKey(name, kind), signal);
  }

  provenanceOf = async (name: string, signal: AbortSignal) =>
    fromObjectLabels((await this.lookUp(name, signal))?.metadata ?? {});

  readCompanion = async (name: string, signal: AbortSignal) =>
    (await this.store.readText(this.companionKey(name), MAX_COMPANION_BYTES, signal))?.text;

  writeCompanion = (name: string, text: string, provenance: Provenance, signal: AbortSignal) =>
    this.store.put(
      this.companionKey(name),
      Buffer.from(text),
      { ...JSON_OBJECT, metadata: toObjectLabels(provenance) },
      signal,
    );

  [Symbol.dispose]() {
    this.store[Symbol.dispose]();
  }
}
