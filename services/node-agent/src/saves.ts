import type { Progress, SaveRequest, SaveResult } from "@etcdward/contracts";
import { type NodeContext, saveSnapshot } from "@etcdward/node";

interface Running {
  result: Promise<SaveResult | undefined>;
  watchers: Set<(progress: Progress) => void>;
}

/** The saves under way. They outlive a lost bus connection, and a repeat of one joins it. */
export class Saves {
  readonly #running = new Map<string, Running>();
  readonly #context: NodeContext;
  readonly #stop: AbortSignal;
  readonly #onDone: (result: SaveResult, seconds: number) => void;

  constructor(context: NodeContext, stop: AbortSignal, onDone: (result: SaveResult, seconds: number) => void) {
    this.#context = context;
    this.#stop = stop;
    this.#onDone = onDone;
  }

  /** Undefined when the agent stops first: the request then stays on the bus for its next start. */
  handle = ({ requestId: id, series, force }: SaveRequest, onProgress: (progress: Progress) => void) => {
    let running = this.#running.get(id);
    if (!running) {
      const watchers: Running["watchers"] = new Set();
      const startedAt = performance.now();
      const save = {
        id,
        series,
        force,
        onProgress: (progress: Progress) => watchers.forEach((watcher) => watcher(progress)),
      };
      const result = saveSnapshot(this.#context, save, this.#stop)
        .then((answer) => {
          this.#onDone(answer, (performance.now() - startedAt) / 1000);
          return answer;
        })
        .catch((error: unknown) => (this.#stop.aborted ? undefined : Promise.reject(error)))
        .finally(() => this.#running.delete(id));
      this.#running.set(id, (running = { result, watchers }));
    }
    running.watchers.add(onProgress);
    return running.result;
  };

  async settled() {
    await Promise.allSettled([...this.#running.values()].map(({ result }) => result));
  }
}
