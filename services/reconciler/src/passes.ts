import { recordPass } from "@etcdward/bus";
import { type ReconcileOutput, toFailure } from "@etcdward/contracts";
import { Bell, repeat, Serial, sleep, traced } from "@etcdward/runtime";
import { reconcileBucket } from "./bucket-pass.ts";
import { reconcileDisks } from "./disks-pass.ts";
import { noChanges } from "./report.ts";
import type { Term } from "./term.ts";

const FIRST_RETRY_MS = 1000;

/** The full passes of one term: at its start, on an interval and on request, one at a time. */
export class Passes {
  readonly bell = new Bell();
  readonly #serial = new Serial();
  readonly #term: Term;
  readonly #onPass: (succeeded: boolean, seconds: number) => void;
  #failuresInARow = 0;

  constructor(term: Term, onPass: (succeeded: boolean, seconds: number) => void) {
    this.#term = term;
    this.#onPass = onPass;
  }

  pass = (dryRun: boolean, signal: AbortSignal) =>
    this.#serial.run(() => traced("full pass", {}, () => this.#pass(dryRun, signal)));

  async #pass(dryRun: boolean, signal: AbortSignal): Promise<ReconcileOutput> {
    const term = this.#term;
    const { bus, folder, inventory, log } = term;
    const report = noChanges(dryRun);
    const startedAt = performance.now();
    await inventory.refresh(signal);
    // Neither waits for the other's faults: local copies matter most when the bucket is down.
    const outcomes = await Promise.allSettled([
      reconcileDisks(term, "all", report, signal),
      folder && reconcileBucket(term, folder, report, signal),
    ]);
    signal.throwIfAborted();
    const failed = outcomes.find((outcome) => outcome.status === "rejected");
    if (!dryRun) {
      const failure = failed ? toFailure(failed.reason) : (report.warnings[0] ?? null);
      this.#failuresInARow = failure ? this.#failuresInARow + 1 : 0;
      this.#onPass(!failure, (performance.now() - startedAt) / 1000);
      await recordPass(bus, failure);
    }
    if (failed) throw failed.reason;
    const counts = {
      seen: report.seen,
      added: report.added.length,
      updated: report.updated.length,
      dropped: report.dropped.length,
    };
    log[counts.added + counts.updated + counts.dropped > 0 && !dryRun ? "info" : "debug"](counts, "full pass done");
    return report;
  }

  /** A pass that fails, or cannot read everything, is tried again sooner than the interval. */
  run(signal: AbortSignal) {
    const { config, log } = this.#term;
    const everyMs = config.reconcile.interval;
    const pauseMs = () =>
      this.#failuresInARow === 0
        ? everyMs
        : Math.min(everyMs, 60_000, FIRST_RETRY_MS * 2 ** (this.#failuresInARow - 1));
    return repeat(
      signal,
      { what: "the full pass", log, everyMs, afterFailureMs: () => Math.min(pauseMs(), 60_000), bell: this.bell },
      async () => {
        await this.pass(false, signal);
        return pauseMs();
      },
    );
  }

  /** Between passes, picks up what changes on a disk without an event, such as a file removed by hand. */
  async followDisks(signal: AbortSignal) {
    for (; !signal.aborted; await sleep(this.#term.config.health.interval, signal)) {
      await reconcileDisks(this.#term, "changed", noChanges(false), signal);
    }
  }
}
