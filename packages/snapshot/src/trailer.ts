import { createHash } from "node:crypto";
import { OperatorError } from "@etcdward/contracts";

export const TRAILER_BYTES = 32;
const SECTOR_BYTES = 512;

/** Checks a stream whose last 32 bytes must be the SHA-256 of all that came before. */
export class TrailerCheck {
  size = 0;
  readonly #hash = createHash("sha256");
  #tail: Buffer = Buffer.alloc(0);

  /** Keeps no reference to `bytes`, which the caller may reuse. */
  update(bytes: Buffer) {
    this.size += bytes.length;
    if (bytes.length >= TRAILER_BYTES) this.#hash.update(this.#tail);
    else bytes = Buffer.concat([this.#tail, bytes]);
    const split = Math.max(0, bytes.length - TRAILER_BYTES);
    this.#hash.update(bytes.subarray(0, split));
    this.#tail = Buffer.from(bytes.subarray(split));
  }

  /** Returns the trailer in hex, or throws if it is missing or wrong. */
  finish(): string {
    const fail = (problem: string) =>
      new OperatorError(`the snapshot ${problem}`, {
        reason: "BadTrailer",
        remedy:
          "Nothing was kept. Try again; if it recurs, check the member's disk and whatever stands between it and the agent.",
        retryable: true,
      });
    if (this.size <= TRAILER_BYTES || this.size % SECTOR_BYTES !== TRAILER_BYTES) {
      throw fail(`ended after ${this.size} bytes without etcd's SHA-256 trailer`);
    }
    if (!this.#hash.digest().equals(this.#tail)) throw fail("does not match its SHA-256 trailer");
    return this.#tail.toString("hex");
  }
}
