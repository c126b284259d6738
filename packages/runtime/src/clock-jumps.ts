/** Smaller steps are what time synchronisation does to a clock that was nearly right. */
const LEAST_JUMP_MS = 60_000;

/** Notices the wall clock being set ahead while this process runs, by comparing it with a clock that cannot be set. */
export class ClockJumps {
  #offsetMs = Date.now() - performance.now();
  #noticedAt = -Infinity;

  /** How long ago the last jump was noticed. Infinity if there was none. */
  get lastAgoMs(): number {
    const at = performance.now();
    const offsetMs = Date.now() - at;
    if (offsetMs - this.#offsetMs > LEAST_JUMP_MS) this.#noticedAt = at;
    this.#offsetMs = offsetMs;
    return at - this.#noticedAt;
  }
}
