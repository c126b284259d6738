// Node hashes a stream only on the calling thread, and a plain file's pages can be checked meanwhile.
import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { type Hashed, TRAILER_BYTES } from "./trailer.ts";

/** As text, so that it is the same in the bundle and in the sources. */
const PROGRAM = `
const { parentPort, workerData: { fd, size } } = process.getBuiltinModule("node:worker_threads");
const { readSync } = process.getBuiltinModule("node:fs");
const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
const [buffer, tail] = [Buffer.allocUnsafeSlow(256 * 1024), Buffer.alloc(${TRAILER_BYTES})];
let at = 0;
for (let count; (count = readSync(fd, buffer, 0, Math.min(buffer.length, size - tail.length - at), at)) > 0; ) {
  hash.update(buffer.subarray(0, count));
  if ((at += count) % (64 * buffer.length) === 0) parentPort.postMessage(at);
}
at += readSync(fd, tail, 0, tail.length, at);
parentPort.postMessage({
  size: at,
  beforeTrailer: hash.copy().digest("hex"),
  trailer: tail.toString("hex"),
  all: hash.update(tail).digest("hex"),
});
`;

export async function hashOnThread(
  file: { fd: number; size: number },
  onProgress: (doneBytes: number) => void,
  signal: AbortSignal,
): Promise<Hashed> {
  await using worker = new Worker(PROGRAM, { eval: true, workerData: file, execArgv: [] });
  for await (const [message] of on(worker, "message") as AsyncIterable<[number | Hashed]>) {
    signal.throwIfAborted();
    if (typeof message !== "number") return message;
    onProgress(message);
  }
  throw new Error("the thread gave no digest");
}
