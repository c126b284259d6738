import { FRAME_HEADER_BYTES } from "./channel.ts";
import { decodeSnapshotResponse } from "./protocol.ts";

/** etcd sends 32 KiB at a time. */
const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;

/**
 * Picks the database's bytes out of a stream of SnapshotResponse messages. Chunks may be cut anywhere. They are joined
 * in one reused buffer: a new one for each message costs 0.4 s of processor time for each GiB.
 */
export class SnapshotStreamParser {
  /** The database's size without the trailer, known from the first piece on. */
  databaseBytes: number | undefined;
  #buffer = Buffer.alloc(0);
  /** The part of the buffer that is not decoded yet. */
  #start = 0;
  #end = 0;

  /** The pieces are valid until the next call. */
  parse(chunk: Buffer): Buffer[] {
    this.#append(chunk);
    const pieces: Buffer[] = [];
    while (this.#end - this.#start >= FRAME_HEADER_BYTES) {
      const length = this.#buffer.readUInt32BE(this.#start + 1);
      if (this.#buffer[this.#start] !== 0 || length > MAX_MESSAGE_BYTES)
        throw new Error("it sent a compressed or malformed gRPC message");
      const from = this.#start + FRAME_HEADER_BYTES;
      if (from + length > this.#end) break;
      this.#start = from + length;
      const { blob, remaining_bytes: remaining } = decodeSnapshotResponse(this.#buffer.subarray(from, this.#start));
      if (blob.length === 0) continue;
      this.databaseBytes ??= remaining.toNumber() + blob.length;
      pieces.push(blob);
    }
    return pieces;
  }

  #append(chunk: Buffer) {
    const old = this.#buffer;
    const needed = this.#end - this.#start + chunk.length;
    if (needed > old.length) this.#buffer = Buffer.allocUnsafeSlow(2 * needed);
    if (this.#start > 0 || this.#buffer !== old) this.#end = old.copy(this.#buffer, 0, this.#start, this.#end);
    this.#start = 0;
    this.#end += chunk.copy(this.#buffer, this.#end);
  }
}

/**
 * Frees each of Node's read buffers as soon as a chunk of the next one arrives. Left to the garbage collector, they
 * cause a full collection every few dozen megabytes, which takes a fifth of a snapshot's processor time.
 * The stream must be the only one on its connection.
 */
export function earlyRelease(): (chunk: Buffer) => void {
  let current: ArrayBufferLike | undefined;
  return ({ buffer }) => {
    if (buffer === current) return;
    // Small buffers may be Node's shared pool.
    if (current instanceof ArrayBuffer && current.byteLength > Buffer.poolSize) current.transferToFixedLength(0);
    current = buffer;
  };
}
