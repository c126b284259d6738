import { createHash } from "node:crypto";
import { open } from "node:fs/promises";
import { OperatorError } from "@etcdward/contracts";
import { sleep } from "@etcdward/runtime";
import type { ObjectInfo, ObjectStore } from "./object-store.ts";

const TRIES_WITHOUT_PROGRESS = 4;
const WRITE_BYTES = 1024 * 1024;

/** Writes an object to a new 0600 file, and returns its SHA-256. After a stall or a reset it goes on where it was. */
export async function downloadObject(
  store: ObjectStore,
  object: ObjectInfo,
  path: string,
  onProgress: (doneBytes: number) => void,
  signal: AbortSignal,
): Promise<string> {
  await using file = await open(path, "wx", 0o600);
  const digest = createHash("sha256");
  let received = 0;
  let unwritten: Buffer[] = [];
  let unwrittenBytes = 0;
  const flush = async () => {
    const bytes = Buffer.concat(unwritten);
    [unwritten, unwrittenBytes] = [[], 0];
    await file.appendFile(bytes);
    onProgress(received);
  };
  let diskError: unknown;
  const take = async (chunk: Buffer) => {
    digest.update(chunk);
    unwritten.push(chunk);
    received += chunk.length;
    if ((unwrittenBytes += chunk.length) >= WRITE_BYTES)
      await flush().catch((error: unknown) => Promise.reject((diskError = error)));
  };
  for (let fruitless = 0; received < object.size; await sleep(fruitless * 500, signal)) {
    const before = received;
    try {
      await store.readFrom(object, received, take, signal);
    } catch (error) {
      if (diskError || !(error instanceof OperatorError && error.retryable)) throw diskError ?? error;
      fruitless = received > before ? 0 : fruitless + 1;
      if (fruitless >= TRIES_WITHOUT_PROGRESS) throw error;
    }
  }
  await flush();
  return digest.digest("hex");
}
