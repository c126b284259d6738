import type { S3Settings } from "@etcdward/config";
import type { Labels, ObjectInfo, ObjectStore, Upload } from "../../object-store.ts";
import { downloading, PIECE_BYTES, sendPieces, sendWhole } from "../transfer.ts";
import { Bucket } from "./bucket.ts";
import { tryBucketPermissions } from "./permissions.ts";

const MAX_PARTS = 10_000;
const ABORT_TIMEOUT_MS = 2000;

/**
 * A write that must not replace an object looks first, as well as sending If-None-Match. Some stores, Google's among
 * them, ignore that header silently, and one lookup costs less than finding out whether this is such a store.
 */
export class S3Store implements ObjectStore {
  readonly #bucket: Bucket;

  constructor(settings: S3Settings) {
    this.#bucket = new Bucket(settings);
  }

  nowMs = () => this.#bucket.nowMs();
  region = () => this.#bucket.region();
  prepare = () => this.#bucket.prepare();
  list: ObjectStore["list"] = (...call) => this.#bucket.list(...call);
  head: ObjectStore["head"] = (...call) => this.#bucket.head(...call);
  readText: ObjectStore["readText"] = (...call) => this.#bucket.readText(...call);
  remove: ObjectStore["remove"] = (...call) => this.#bucket.delete(...call);
  tryPermissions: ObjectStore["tryPermissions"] = (...call) => tryBucketPermissions(this.#bucket, ...call);

  async readFrom(object: ObjectInfo, offset: number, take: (chunk: Buffer) => Promise<void>, signal: AbortSignal) {
    // S3 refuses a range that starts at the end.
    if (offset > 0 && offset >= object.size) return;
    await downloading(take, (pass) => this.#bucket.readFrom(object, offset, pass, signal));
  }

  async put(key: string, body: Uint8Array, labels: Labels, signal: AbortSignal) {
    await this.#bucket.put(key, body, labels, signal);
  }

  async putIfAbsent(key: string, body: Uint8Array, labels: Labels, signal: AbortSignal) {
    return !(await this.head(key, signal)) && (await this.#bucket.putIfAbsent(key, body, labels, signal));
  }

  async create(key: string, upload: Upload, signal: AbortSignal) {
    const { contentType, metadata = {} } = upload;
    const labels = { contentType, metadata, storageClass: this.#bucket.settings.storageClass };
    if (upload.size > PIECE_BYTES) return await this.#createInParts(key, upload, labels, signal);
    return (await sendWhole(upload, (body) => this.putIfAbsent(key, body, labels, signal))) ? "created" : "exists";
  }

  async #createInParts(key: string, upload: Upload, labels: Labels, signal: AbortSignal) {
    const bucket = this.#bucket;
    await upload.onOpen();
    const uploadId = await bucket.startMultipart(key, labels, signal);
    let completed = false;
    try {
      await upload.onOpen(uploadId);
      const etags = await sendPieces(
        upload,
        MAX_PARTS,
        (bytes, index, sending) => bucket.putPart(key, uploadId, index + 1, bytes, sending),
        signal,
      );
      if (!(await upload.isStillWanted())) return "unwanted";
      completed = !(await this.head(key, signal)) && (await bucket.completeIfAbsent(key, uploadId, etags, signal));
      return completed ? "created" : "exists";
    } finally {
      // Also after an interruption, hence a signal of its own. If this fails, the note stays for the next sweep.
      const closed =
        completed ||
        (await bucket.abortMultipart(key, uploadId, AbortSignal.timeout(ABORT_TIMEOUT_MS)).then(
          () => true,
          () => false,
        ));
      if (closed) await upload.onClosed();
    }
  }

  async abortLeftovers(key: string, uploadId: string | undefined, signal: AbortSignal) {
    for (const id of uploadId ? [uploadId] : await this.#bucket.openMultiparts(key, signal))
      await this.#bucket.abortMultipart(key, id, signal);
  }

  [Symbol.dispose]() {
    this.#bucket[Symbol.dispose]();
  }
}
