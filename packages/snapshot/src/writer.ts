import { createHash } from "node:crypto";
import type { Compression, Manifest } from "@etcdward/contracts";
import type { AgeEncoder } from "./age-encoder.ts";
import { type Emit, type Encoder, plainEncoder, zstdEncoder } from "./encoders.ts";
import { TrailerCheck } from "./trailer.ts";
import { type ZipEntry, zipEncoder } from "./zip-encoder.ts";

const BLOCK_BYTES = 2 * 1024 * 1024;
const BLOCKS_UNDER_WAY = 3;

export type Digests = Pick<Manifest, "size" | "sha256" | "database">;

/**
 * The one pass from etcd's stream to a file's bytes: trailer check, compression, then encryption. Small pieces are
 * gathered into a few large blocks that are used over and over, so memory is the same for any database.
 */
export class SnapshotWriter implements Disposable {
  readonly #trailer = new TrailerCheck();
  readonly #fileHash = createHash("sha256");
  readonly #encoder: Encoder;
  readonly #endEncryption: () => Promise<void> | undefined;
  readonly #underWay: Promise<void>[] = [];
  readonly #spare: Buffer[] = [];
  #block: Buffer = Buffer.allocUnsafeSlow(BLOCK_BYTES);
  #filled = 0;
  #fileBytes = 0;

  constructor(output: Emit, compression: Compression, entry: ZipEntry, age?: AgeEncoder) {
    const store: Emit = (bytes) => {
      this.#fileHash.update(bytes);
      this.#fileBytes += bytes.length;
      return output(bytes);
    };
    const emit: Emit = age ? (bytes) => store(age.update(bytes)) : store;
    this.#endEncryption = () => age && store(age.finish());
    this.#encoder =
      compression === "zip" ? zipEncoder(emit, entry) : { zstd: zstdEncoder, none: plainEncoder }[compression](emit);
  }

  get receivedBytes() {
    return this.#trailer.size + this.#filled;
  }

  /** Copies the pieces. When it returns a promise, the caller must wait for it before writing more. */
  write(pieces: readonly Buffer[]): Promise<void> | undefined {
    for (const piece of pieces) {
      for (let at = 0; at < piece.length;) {
        const copied = piece.copy(this.#block, this.#filled, at);
        at += copied;
        if ((this.#filled += copied) === BLOCK_BYTES) this.#handOver();
      }
    }
    return this.#underWay.length < BLOCKS_UNDER_WAY ? undefined : this.#underWay[0];
  }

  #handOver() {
    const block = this.#block;
    const bytes = block.subarray(0, this.#filled);
    this.#trailer.update(bytes);
    // A failed write stays in the queue, where the next wait meets it.
    const writing: Promise<void> = this.#encoder.write(bytes).then(() => {
      void this.#underWay.splice(this.#underWay.indexOf(writing), 1);
      this.#spare.push(block);
    });
    writing.catch(() => {});
    this.#underWay.push(writing);
    this.#block = this.#spare.pop() ?? Buffer.allocUnsafeSlow(BLOCK_BYTES);
    this.#filled = 0;
  }

  /** Resolves once all output is written and the trailer has passed. */
  async finish(): Promise<Digests> {
    if (this.#filled > 0) this.#handOver();
    const database = { size: this.#trailer.size, sha256: this.#trailer.finish() };
    await Promise.all(this.#underWay);
    await this.#encoder.end();
    await this.#endEncryption();
    return { size: this.#fileBytes, sha256: this.#fileHash.digest("hex"), database };
  }

  [Symbol.dispose]() {
    this.#encoder.destroy();
  }
}
