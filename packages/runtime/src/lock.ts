// Node has no flock(2). An open SQLite transaction holds a POSIX lock on its file, which is what is needed here:
// the kernel releases it when the holder dies, and it holds across containers that share the folder.
import { statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { codeOf, messageOf, OperatorError } from "@etcdward/contracts";
import { inheritOwner, makeFolder } from "./files.ts";
import { sleep } from "./waiting.ts";

const SQLITE_BUSY = 5;
const POLL_MS = 50;

/** Takes the lock if it is free. Nothing else may open the file: closing any descriptor of it drops a POSIX lock. */
export function tryLock(path: string): Disposable | undefined {
  makeFolder(dirname(path));
  try {
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
    inheritOwner(path);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
  let database: DatabaseSync | undefined;
  try {
    database = new DatabaseSync(path);
    // With the journal in memory nothing is ever written, so locking works on a full disk.
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return database;
  } catch (error) {
    database?.close();
    if (error instanceof Error && "errcode" in error && error.errcode === SQLITE_BUSY) return undefined;
    // A lock file is empty, so any content is damage. It is emptied in place: a new file would be another lock.
    if (statSync(path).isFile() && statSync(path).size > 0) {
      truncateSync(path);
      return tryLock(path);
    }
    throw new OperatorError(`cannot lock ${path}: ${messageOf(error)}`, {
      reason: "LockFailed",
      remedy: "Run as the user who owns stateDir, and keep stateDir on a local file system.",
      cause: error,
    });
  }
}

/** Waits for the lock, telling `onWait` once if somebody holds it. */
export async function lock(path: string, signal: AbortSignal, onWait?: () => void): Promise<Disposable> {
  for (let tries = 0; ; tries++) {
    signal.throwIfAborted();
    const held = tryLock(path);
    if (held) return held;
    if (tries === 0) onWait?.();
    await sleep(POLL_MS * (0.5 + Math.random()), signal);
  }
}

export function isLocked(path: string): boolean {
  using held = tryLock(path);
  return held === undefined;
}
