import type { FileHandle } from "node:fs/promises";

/** Bytes in order. A chunk's memory may be reused once two more chunks have been asked for. */
export type Chunks = AsyncIterable<Buffer>;

export const CHUNK_BYTES = 1024 * 1024;
const BUFFERS = 4;

/** Reads from `start` to `end` or the file's end, one chunk ahead of the consumer. */
export async function* readChunks(file: FileHandle, signal: AbortSignal, start = 0, end = Infinity): Chunks {
  const buffers: Buffer[] = [];
  const read = (turn: number) => {
    const buffer = (buffers[turn % BUFFERS] ??= Buffer.allocUnsafeSlow(CHUNK_BYTES));
    const reading = file.read(buffer, 0, Math.min(CHUNK_BYTES, end - start), start);
    reading.catch(() => {});
    return reading;
  };
  for (let turn = 1, reading = read(0); ; turn++) {
    const { buffer, bytesRead } = await reading;
    signal.throwIfAborted();
    if (bytesRead === 0) return;
    start += bytesRead;
    reading = read(turn);
    yield buffer.subarray(0, bytesRead);
  }
}

const CHECK_EVERY_BYTES = 64 * 1024 * 1024;

/** Appends to the file. Each chunk is written while the next is being made. */
export async function writeChunks(file: FileHandle, chunks: Chunks, checkSpace?: () => Promise<void>) {
  let uncheckedBytes = 0;
  const write = async (chunk: Buffer) => {
    for (let at = 0; at < chunk.length;) at += (await file.write(chunk, at)).bytesWritten;
    if ((uncheckedBytes += chunk.length) < CHECK_EVERY_BYTES) return;
    uncheckedBytes = 0;
    await checkSpace?.();
  };
  let writing = Promise.resolve();
  try {
    for await (const chunk of chunks) {
      await writing;
      (writing = write(chunk)).catch(() => {});
    }
  } finally {
    await writing;
  }
}

/** Lets a parser look ahead in chunks and take pieces of its own choosing. Iterating gives what was not taken. */
export class Lookahead implements Chunks, AsyncDisposable {
  readonly #chunks: AsyncIterator<Buffer>;
  #held: Buffer = Buffer.alloc(0);

  constructor(chunks: Chunks) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** The next bytes, without consuming them. Fewer come only at the end. */
  async peek(bytes: number): Promise<Buffer> {
    while (this.#held.length < bytes) {
      const next = await this.#chunks.next();
      if (next.done) break;
      this.#held = this.#held.length === 0 ? next.value : Buffer.concat([this.#held, next.value]);
    }
    return this.#held.subarray(0, bytes);
  }

  /** Like `peek`, but gives all that is at hand. */
  async peekAtLeast(bytes: number): Promise<Buffer> {
    await this.peek(bytes);
    return this.#held;
  }

  async take(bytes: number): Promise<Buffer> {
    const taken = await this.peek(bytes);
    this.#held = this.#held.subarray(taken.length);
    return taken;
  }

  async atEnd() {
    return (await this.peek(1)).length === 0;
  }

  async *[Symbol.asyncIterator]() {
    while (!(await this.atEnd())) yield await this.take(this.#held.length);
  }

  async [Symbol.asyncDispose]() {
    await this.#chunks.return?.();
  }
}
