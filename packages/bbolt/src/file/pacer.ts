import { setImmediate } from "node:timers/promises";

const SLICE_MS = 15;

/** Cuts synchronous work into slices: `if (pacer.due) await pacer.rest()`. */
export class Pacer {
  readonly #signal: AbortSignal;
  #sliceEndMs = 0;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  get due(): boolean {
    return performance.now() >= this.#sliceEndMs;
  }

  /** Lets the event loop run, and throws the signal's reason once it is aborted. */
  async rest(): Promise<void> {
    await setImmediate();
    this.#signal.throwIfAborted();
    this.#sliceEndMs = performance.now() + SLICE_MS;
  }
}
