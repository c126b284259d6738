import { addAbortListener } from "node:events";

/** Node fires a longer timer at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Resolves after `ms`, however long, or as soon as the signal aborts. It never rejects. */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  for (let leftMs = ms; leftMs > 0 && !signal?.aborted; leftMs -= MAX_TIMER_MS) {
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, Math.min(leftMs, MAX_TIMER_MS));
    using _ = signal && addAbortListener(signal, () => resolve());
    await promise;
    clearTimeout(timer);
  }
}

/**
 * A signal that aborts with its parent, on `abort()`, after `timeoutMs` or when disposed.
 * Unlike AbortSignal.any, it leaves nothing attached to a parent that lives for months.
 */
export class Scope extends AbortController implements Disposable {
  constructor(parent: AbortSignal, timeoutMs?: number, timeoutError?: () => Error) {
    super();
    if (parent.aborted) this.abort(parent.reason);
    else parent.addEventListener("abort", () => this.abort(parent.reason), { signal: this.signal });
    if (timeoutMs === undefined) return;
    void sleep(timeoutMs, this.signal).then(() => this.signal.aborted || this.abort(timeoutError?.()));
  }

  [Symbol.dispose]() {
    this.abort(SCOPE_ENDED);
  }
}

const SCOPE_ENDED = new Error("the operation has ended");

/** Waits for work that cannot be cancelled, but no longer than the signal allows. */
export async function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  const aborted = Promise.withResolvers<never>();
  using _ = addAbortListener(signal, () => aborted.reject(signal.reason));
  return await Promise.race([work, aborted.promise]);
}

/** Lets a loop sleep until its next round or until there is work. A ring before the wait is not lost. */
export class Bell {
  #rung = false;
  #waiting: AbortController | undefined;

  ring() {
    this.#rung = true;
    this.#waiting?.abort();
  }

  async wait(ms: number, signal: AbortSignal) {
    if (!this.#rung) {
      using waiting = new Scope(signal);
      this.#waiting = waiting;
      await sleep(ms, waiting.signal);
    }
    this.#rung = false;
  }
}

/** Runs jobs one at a time, in the order given. */
export class Serial {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(job: () => Promise<T>): Promise<T> {
    const result = this.#last.then(job);
    this.#last = result.catch(() => {});
    return result;
  }
}

/** Runs loops side by side. When one ends or fails, the others are stopped and awaited; the first failure is thrown. */
export async function together(signal: AbortSignal, loops: ((signal: AbortSignal) => Promise<unknown>)[]) {
  using scope = new Scope(signal);
  const running = loops.map((loop) => loop(scope.signal));
  try {
    await Promise.race(running);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    scope.abort();
    await Promise.allSettled(running);
  }
}
