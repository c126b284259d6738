/** About a day, at the default reconcile.interval. */
const LONGEST_REST_SWEEPS = 128;

/**
 * Says when a record that somebody else deleted may come back: at the next sweep the first time, then after twice
 * as many each time. k3s deletes local records outside its own folder at each of its reconciles, and Rancher
 * follows every creation and deletion, so writing them back promptly would be a fight without end.
 */
export class Comebacks {
  #existing = new Set<string>();
  #sweep = 0;
  readonly #deleted = new Map<string, { times: number; dueSweep: number }>();

  /** Takes in a listing. `contested` are the names that it shows to have been deleted yet again. */
  observe(wanted: ReadonlySet<string>, present: ReadonlySet<string>, isSweep: boolean) {
    const contested: string[] = [];
    for (const name of this.#deleted.keys()) if (!wanted.has(name)) this.#deleted.delete(name);
    for (const name of this.#existing) {
      if (present.has(name) || !wanted.has(name)) continue;
      const times = (this.#deleted.get(name)?.times ?? 0) + 1;
      this.#deleted.set(name, { times, dueSweep: this.#sweep + Math.min(2 ** (times - 1), LONGEST_REST_SWEEPS) });
      if (times > 1) contested.push(name);
    }
    this.#existing = new Set(present);
    if (isSweep) this.#sweep++;
    const resting = new Set([...this.#deleted].flatMap(([name, { dueSweep }]) => (dueSweep > this.#sweep ? name : [])));
    return { resting, contested };
  }

  created(name: string) {
    this.#existing.add(name);
  }

  removed(name: string) {
    this.#existing.delete(name);
  }
}
