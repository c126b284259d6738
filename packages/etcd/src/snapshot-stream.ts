import { FRAME_HEADER_BYTES } from "./channel.ts";

const REMAINING_BYTES_FIELD = 2;
const BLOB_FIELD = 3;
const [VARINT, LENGTH_DELIMITED] = [0, 2];

/**
 * Picks the database's bytes out of a stream of SnapshotResponse messages without joining or copying them, which
 * is where a general decoder spends its time. Chunks may be cut anywhere.
 */
export class SnapshotStreamParser {
  /** The database's size without the trailer, known from the first piece on. */
  databaseBytes: number | undefined;
  #state: "frame" | "tag" | "number" | "length" | "blob" | "skip" = "frame";
  /** What is left of the frame header, the blob or the skipped field. */
  #left = FRAME_HEADER_BYTES;
  #leftInMessage = 0;
  #field = 0;
  #varint = 0;
  #scale = 1;
  #remainingBytes = 0;

  /** The pieces are views into the chunk. */
  parse(chunk: Buffer): Buffer[] {
    const pieces: Buffer[] = [];
    for (let at = 0; at < chunk.length;) {
      if (this.#state === "blob" || this.#state === "skip") {
        const length = Math.min(this.#left, chunk.length - at);
        if (this.#state === "blob") pieces.push(chunk.subarray(at, at + length));
        at += length;
        this.#leftInMessage -= length;
        if ((this.#left -= length) === 0) this.#nextField();
      } else if (this.#state === "frame") {
        this.#frameByte(chunk.readUInt8(at++));
      } else {
        this.#varintByte(chunk.readUInt8(at++));
      }
    }
    return pieces;
  }

  #frameByte(byte: number) {
    if (this.#left < FRAME_HEADER_BYTES) this.#leftInMessage = this.#leftInMessage * 256 + byte;
    else if (byte !== 0) throw new Error("it sent a compressed or malformed gRPC message");
    if (--this.#left === 0) this.#nextField();
  }

  #varintByte(byte: number) {
    if (--this.#leftInMessage < 0) throw new Error("it sent a malformed snapshot message");
    this.#varint += (byte & 0x7f) * this.#scale;
    this.#scale *= 128;
    if (byte & 0x80) return;
    const value = this.#varint;
    this.#varint = 0;
    this.#scale = 1;
    if (this.#state === "tag") {
      const wireType = value & 7;
      if (wireType !== VARINT && wireType !== LENGTH_DELIMITED) throw new Error("it sent a malformed snapshot message");
      this.#field = value >>> 3;
      this.#state = wireType === VARINT ? "number" : "length";
    } else if (this.#state === "number") {
      if (this.#field === REMAINING_BYTES_FIELD) this.#remainingBytes = value;
      this.#nextField();
    } else {
      if (value > this.#leftInMessage) throw new Error("it sent a malformed snapshot message");
      if (this.#field === BLOB_FIELD) this.databaseBytes ??= this.#remainingBytes + value;
      this.#state = this.#field === BLOB_FIELD ? "blob" : "skip";
      this.#left = value;
      if (value === 0) this.#nextField();
    }
  }

  #nextField() {
    this.#state = this.#leftInMessage > 0 ? "tag" : "frame";
    this.#left = FRAME_HEADER_BYTES;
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
