/** A store's time, to within a second, as of its last answer. No node's wrong clock can move it. */
export class StoreClock {
  #offsetMs = Date.now() - performance.now();

  nowMs = () => Math.round(performance.now() + this.#offsetMs);

  /** Takes an answer's Date header. That is cut to whole seconds, so the middle of its second is the best guess. */
  set(date: string | undefined) {
    const epochMs = Date.parse(date ?? "");
    if (!Number.isNaN(epochMs)) this.setTo(epochMs + 500);
  }

  setTo(epochMs: number) {
    this.#offsetMs = epochMs - performance.now();
  }
}
