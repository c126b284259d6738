import { abortable, Serial } from "@etcdward/runtime";

/**
 * Runs one directory's file operations, one at a time. An operation on a hung mount cannot be cancelled, and holds one
 * of the four threads that all files, compression and name lookups share. This way a directory holds at most one.
 */
export class FileQueue {
  readonly #serial = new Serial();
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #idleMs: number;
  readonly #stalled: () => Error;
  #isHung = false;
  /** How many operations have ended, well or not. */
  ended = 0;

  constructor(idleMs: number, stalled: () => Error) {
    this.#idleMs = idleMs;
    this.#stalled = stalled;
  }

  /**
   * Fails once this operation, or one ahead of it, has taken `idleMs`. One that was given up before its turn never
   * starts. If it had started, its late result goes to `discard`.
   */
  async run<T>(operation: () => Promise<T>, signal: AbortSignal, discard?: (late: T) => Promise<unknown>): Promise<T> {
    signal.throwIfAborted();
    if (this.#isHung) throw this.#stalled();
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    this.#waiting.add(reject);
    this.#inTurn(async () => {
      if (!this.#waiting.has(reject)) return;
      const result = await operation();
      if (this.#waiting.has(reject)) resolve(result);
      else await discard?.(result);
    }).catch(reject);
    try {
      return await abortable(promise, signal);
    } finally {
      this.#waiting.delete(reject);
    }
  }

  /** Runs in its turn, however late that is. Says whether it succeeded before the directory hung. */
  async cleanUp(operation: () => Promise<unknown>): Promise<boolean> {
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const fail = () => resolve(false);
    this.#inTurn(operation).then(() => resolve(true), fail);
    if (this.#isHung) return false;
    this.#waiting.add(fail);
    return await promise.finally(() => this.#waiting.delete(fail));
  }

  #inTurn(operation: () => Promise<unknown>) {
    return this.#serial.run(async () => {
      // After a pause of this process, the timer fires before the operation's end is noticed. Hence the second look.
      let secondLook: NodeJS.Immediate | undefined;
      const timer = setTimeout(() => (secondLook = setImmediate(() => this.#giveUp())), this.#idleMs);
      try {
        await operation();
      } finally {
        clearTimeout(timer);
        clearImmediate(secondLook);
        this.#isHung = false;
        this.ended++;
      }
    });
  }

  #giveUp() {
    this.#isHung = true;
    for (const fail of this.#waiting) fail(this.#stalled());
    this.#waiting.clear();
  }
}
