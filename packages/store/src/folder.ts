import type { Config } from "@etcdward/config";
import { fromObjectLabels, type Provenance, type SidecarKind, sidecarName, toObjectLabels } from "@etcdward/contracts";
import { Bucket } from "./bucket.ts";

export const METADATA_FOLDER = ".metadata/";
export const DIGEST_LABEL = "etcdward-sha256";
const MAX_SIDECAR_BYTES = 64 * 1024;
/** A ConfigMap holds 1 MiB, and JSON may add to that. */
const MAX_COMPANION_BYTES = 2 * 1024 * 1024;
const JSON_OBJECT = { contentType: "application/json" };

const encode = (document: object) => Buffer.from(`${JSON.stringify(document)}\n`);

/** One folder of a bucket: snapshots directly in it, and their sidecars in `.metadata/`. */
export class Folder implements Disposable {
  readonly bucket: Bucket;
  /** Empty, or ending in a slash so that `env/prod` never matches `env/prod-2`. */
  readonly prefix: string;

  constructor(bucket: Bucket, path: string) {
    this.bucket = bucket;
    this.prefix = path && `${path}/`;
  }

  /** Undefined when no bucket is configured. */
  static open(settings: Config["s3"]): Folder | undefined {
    const { bucket } = settings;
    return bucket === undefined ? undefined : new Folder(new Bucket({ ...settings, bucket }), settings.folder);
  }

  keyOf = (name: string) => this.prefix + name;
  locationOf = (name: string) => `s3://${this.bucket.settings.bucket}/${this.keyOf(name)}`;
  sidecarKey = (name: string, kind: SidecarKind) => this.prefix + METADATA_FOLDER + sidecarName(name, kind);

  /** k3s keeps a snapshot's extra metadata in a companion of the very same name. */
  companionKey = (name: string) => this.prefix + METADATA_FOLDER + name;

  /** Tries the credentials and the bucket. A listing names the fault, which HeadBucket does not. */
  async check(signal: AbortSignal) {
    await this.bucket.list(this.prefix, signal, { pageSize: 1 }).next();
  }

  lookUp = (name: string, signal: AbortSignal) => this.bucket.head(this.keyOf(name), signal);

  readSidecar = (name: string, kind: SidecarKind, signal: AbortSignal) =>
    this.bucket.readText(this.sidecarKey(name, kind), MAX_SIDECAR_BYTES, signal);

  async writeSidecar(name: string, kind: SidecarKind, document: object, signal: AbortSignal) {
    await this.bucket.put(this.sidecarKey(name, kind), encode(document), JSON_OBJECT, signal);
  }

  createSidecar = (name: string, kind: SidecarKind, document: object, signal: AbortSignal) =>
    this.bucket.putIfAbsent(this.sidecarKey(name, kind), encode(document), JSON_OBJECT, signal);

  provenanceOf = async (name: string, signal: AbortSignal) =>
    fromObjectLabels((await this.lookUp(name, signal))?.metadata ?? {});

  readCompanion = async (name: string, signal: AbortSignal) =>
    (await this.bucket.readText(this.companionKey(name), MAX_COMPANION_BYTES, signal))?.text;

  async writeCompanion(name: string, text: string, provenance: Provenance, signal: AbortSignal) {
    await this.bucket.put(
      this.companionKey(name),
      Buffer.from(text),
      { ...JSON_OBJECT, metadata: toObjectLabels(provenance) },
      signal,
    );
  }

  async deleteSidecar(name: string, kind: SidecarKind, signal: AbortSignal) {
    await this.bucket.delete(this.sidecarKey(name, kind), signal);
  }

  [Symbol.dispose]() {
    this.bucket[Symbol.dispose]();
  }
}
