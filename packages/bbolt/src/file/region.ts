import { readSync } from "node:fs";
import { damaged } from "./damage.ts";

export interface OpenFile {
  readonly path: string;
  readonly fd: number;
  readonly size: number;
}

const READ_AHEAD_BYTES = 1024;

/** Reads are small and many, so they are synchronous: a trip through the thread pool costs several times the read. */
export function readAt(
  file: OpenFile,
  position: number,
  length: number,
  bytes: Buffer = Buffer.allocUnsafe(length),
): Buffer {
  for (let filled = 0; filled < length;) {
    const count = readSync(file.fd, bytes, filled, length - filled, position + filled);
    if (count === 0) throw damaged(file.path, `it ends before byte ${position + length}`);
    filled += count;
  }
  return bytes;
}

/** A little-endian 64-bit number. Above 2^53 it is rounded, which leaves it beyond the bounds of any file. */
export const uint64At = (bytes: Buffer, at: number) => bytes.readUInt32LE(at) + bytes.readUInt32LE(at + 4) * 2 ** 32;

export function setUint64(bytes: Buffer, at: number, value: number): void {
  bytes.writeUInt32LE(value % 2 ** 32, at);
  bytes.writeUInt32LE(Math.floor(value / 2 ** 32), at + 4);
}

/** A stretch of the file, of which only the head and the part last asked for are in memory. */
export class Region {
  readonly length: number;
  readonly position: number;
  readonly #file: OpenFile;
  readonly #head: Buffer;
  #window: Buffer;
  #windowStart = 0;

  constructor(file: OpenFile, position: number, length: number, head: Buffer) {
    this.length = length;
    this.#file = file;
    this.position = position;
    this.#head = this.#window = head;
  }

  /** The caller keeps within `length`. The result stays valid after later reads. */
  read(start: number, end: number): Buffer {
    if (end <= this.#head.length) return this.#head.subarray(start, end);
    if (start < this.#windowStart || end > this.#windowStart + this.#window.length) {
      const length = Math.min(Math.max(end - start, READ_AHEAD_BYTES), this.length - start);
      this.#window = readAt(this.#file, this.position + start, length);
      this.#windowStart = start;
    }
    return this.#window.subarray(start - this.#windowStart, end - this.#windowStart);
  }
}
