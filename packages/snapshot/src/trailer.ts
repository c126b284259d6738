import { createHash } from "node:crypto";
import { OperatorError } from "@etcdward/contracts";

export const TRAILER_BYTES = 32;
const SECTOR_BYTES = 512;

/** A file's last 32 bytes, and its digests without and with them, in hex. */
export interface Hashed {
  size: number;
  trailer: string;
  beforeTrailer: string;
  all: string;
}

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

  get hashed(): Hashed {
    return {
      size: this.size,
      beforeTrailer: this.#hash.copy().digest("hex"),
      trailer: this.#tail.toString("hex"),
      all: this.#hash.copy().update(this.#tail).digest("hex"),
    };
  }

  finish = () => requireTrailer(this.hashed);
}

/** Returns the trailer, or throws if it is missing or wrong. */
export function requireTrailer({ size, beforeTrailer, trailer }: Hashed): string {
  const fail = (problem: string) =>
    new OperatorError(`the snapshot ${problem}`, {
      reason: "BadTrailer",
      remedy:
        "Nothing was kept. Try again; if it recurs, check the member's disk and whatever stands between it and the agent.",
      retryable: true,
    });
  if (size <= TRAILER_BYTES || size % SECTOR_BYTES !== TRAILER_BYTES)
    throw fail(`ended after ${size} bytes without etcd's SHA-256 trailer`);
  if (beforeTrailer !== trailer) throw fail("does not match its SHA-256 trailer");
  return trailer;
}
