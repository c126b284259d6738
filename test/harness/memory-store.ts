// An ObjectStore in memory, with its own clock and faults to switch on. It passes the same contract as the real ones.
import { OperatorError } from "@etcdward/contracts";
import { replaced } from "../../packages/store/src/backends/failures.ts";
import { tryPlainPermissions } from "../../packages/store/src/backends/trials.ts";

const PIECE_BYTES = 8 * 1024 * 1024;
const WORDS = { list: "list", write: "write", read: "read", remove: "remove" };

const unreachable = () =>
  new OperatorError("the store is down", { reason: "StoreUnreachable", remedy: "Start it.", retryable: true });

export class MemoryStore {
  /** By key: `{ bytes, storedAtMs, etag, metadata }`. */
  objects = new Map();
  writes = 0;
  isDown = false;
  deniesDeletes = false;
  /** It goes down after this many more requests. With `losesReply`, the next one still takes effect. */
  requestsLeft = Infinity;
  losesReply = false;

  constructor(nowMs = () => Date.now()) {
    this.nowMs = nowMs;
  }

  /** Stores an object directly, whatever the faults. */
  set(key, bytes, metadata = {}, storedAtMs = Math.floor(this.nowMs() / 1000) * 1000) {
    this.objects.set(key, { bytes, metadata, storedAtMs, etag: `v${++this.writes}` });
  }

  async #request(signal, effect) {
    signal.throwIfAborted();
    if (this.isDown) throw unreachable();
    if (this.requestsLeft-- > 0) return effect();
    this.isDown = true;
    if (this.losesReply) effect();
    throw unreachable();
  }

  #infoOf(key) {
    const { bytes, storedAtMs, etag } = this.objects.get(key);
    return { key, size: bytes.length, storedAtMs, etag };
  }

  prepare() {}

  async *list(prefix, signal, { recursive = false, pageSize = 1000 } = {}) {
    const isBelow = (key) => key.startsWith(prefix) && (recursive || !key.includes("/", prefix.length));
    const all = await this.#request(signal, () =>
      [...this.objects.keys()]
        .filter(isBelow)
        .sort()
        .map((key) => this.#infoOf(key)),
    );
    do yield all.splice(0, pageSize);
    while (all.length > 0);
  }

  head = (key, signal) =>
    this.#request(signal, () => {
      const object = this.objects.get(key);
      return (
        object && { ...this.#infoOf(key), metadata: object.metadata, versionId: undefined, lockedUntilMs: undefined }
      );
    });

  readText = (key, maxBytes, signal) =>
    this.#request(signal, () => {
      const object = this.objects.get(key);
      return object && { text: object.bytes.toString("utf8", 0, maxBytes), etag: object.etag };
    });

  async readFrom({ key, etag }, offset, take, signal) {
    const object = await this.#request(signal, () => this.objects.get(key));
    if (object?.etag !== etag) throw replaced();
    await take(object.bytes.subarray(offset));
  }

  put = (key, body, { metadata }, signal) => this.#request(signal, () => this.set(key, Buffer.from(body), metadata));

  putIfAbsent = (key, body, { metadata }, signal) =>
    this.#request(signal, () => {
      if (this.objects.has(key)) return false;
      this.set(key, Buffer.from(body), metadata);
      return true;
    });

  async create(key, upload, signal) {
    const pieces = [];
    for await (const piece of upload.pieces(PIECE_BYTES)) {
      pieces.push(Buffer.from(piece.bytes));
      piece.release();
    }
    if (pieces.length > 1 && !(await upload.isStillWanted())) return "unwanted";
    return (await this.putIfAbsent(key, Buffer.concat(pieces), upload, signal)) ? "created" : "exists";
  }

  abortLeftovers = (_key, _uploadId, signal) => this.#request(signal, () => {});

  remove = (key, signal) =>
    this.#request(signal, () => {
      if (this.deniesDeletes)
        throw new OperatorError("the store denies deletions", { reason: "AccessDenied", remedy: "Allow them." });
      if (this.objects.delete(key)) this.writes++;
      return { hidden: false };
    });

  tryPermissions = (prefix, node, signal) => tryPlainPermissions(this, WORDS, prefix, node, signal);

  [Symbol.dispose]() {}
}
