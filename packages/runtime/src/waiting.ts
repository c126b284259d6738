import { addAbortListener } from "node:events";

/** Node fires a longer timer at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** A timer of any length. The result cancels it. */
function after(ms: number, action: () => void): () => void {
  if (ms <= 0) {
    let cancelled = false;
    queueMicrotask(() => cancelled || action());
    return () => void (cancelled = true);
  }
  let timer: NodeJS.Timeout;
  const start = (leftMs: number) => {
    timer = leftMs > MAX_TIMER_MS ? setTimeout(start, MAX_TIMER_MS, leftMs - MAX_TIMER_MS) : setTimeout(action, leftMs);
  };
  start(ms);
  return () => clearTimeout(timer);
}

/** Settles `wake` after `ms` or when the signal aborts, and returns once anybody has. */
async function sleepOn(wake: PromiseWithResolvers<void>, ms: number, signal?: AbortSignal) {
  if (!(ms > 0) || signal?.aborted) return;
  const cancelTimer = after(ms, wake.resolve);
  using _ = signal && addAbortListener(signal, () => wake.resolve());
  await wake.promise;
  cancelTimer();
}

/** Resolves after `ms`, however long, or as soon as the signal aborts. It never rejects. */
export const sleep = (ms: number, signal?: AbortSignal) => sleepOn(Promise.withResolvers(), ms, signal);

/**
 * A signal that aborts with its parent, on `abort()`, after `timeoutMs` or when disposed.
 * Unlike AbortSignal.any, it leaves nothing attached to a parent that lives for months.
 */
export class Scope extends AbortController implements Disposable {
  readonly #parent: AbortSignal;
  readonly #follow = () => this.abort(this.#parent.reason);
  readonly #cancelTimer: (() => void) | undefined;

  constructor(parent: AbortSignal, timeoutMs?: number, timeoutError?: () => Error) {
    super();
    this.#parent = parent;
    if (parent.aborted) {
      this.#follow();
      return;
    }
    // Removed by hand: the listener's `signal` option costs weak references, which only a full collection frees.
    parent.addEventListener("abort", this.#follow);
    if (timeoutMs !== undefined) this.#cancelTimer = after(timeoutMs, () => this.abort(timeoutError?.()));
  }

  override abort(reason?: unknown) {
    this.#parent.removeEventListener("abort", this.#follow);
    this.#cancelTimer?.();
    super.abort(reason);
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
  #waiting: PromiseWithResolvers<void> | undefined;

  ring() {
    this.#rung = true;
    this.#waiting?.resolve();
  }

  async wait(ms: number, signal: AbortSignal) {
    if (!this.#rung) await sleepOn((this.#waiting = Promise.withResolvers()), ms, signal);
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
