import { type Failure, toFailure } from "@etcdward/contracts";
import type { Log } from "./log.ts";
import { Bell } from "./waiting.ts";

/** Logs a lasting fault when it starts, changes and ends, instead of on every try. */
export class FaultLog {
  failure: Failure | undefined;
  readonly #log: Log;
  readonly #what: string;

  constructor(log: Log, what: string) {
    this.#log = log;
    this.#what = what;
  }

  failed(error: unknown) {
    const { message, ...details } = toFailure(error);
    if (details.reason !== this.failure?.reason) this.#log.error(details, `${this.#what} failed: ${message}`);
    this.#log.debug({ err: error }, `${this.#what} failed`);
    this.failure = { message, ...details };
  }

  passed() {
    if (this.failure) this.#log.info({}, `${this.#what} works again`);
    this.failure = undefined;
  }
}

interface Rounds {
  what: string;
  log: Log;
  /** The pause after a round, unless the round returns another. */
  everyMs: number;
  afterFailureMs?: () => number;
  bell?: Bell;
}

/** Runs rounds until the signal aborts. A failed round is logged and never ends the loop. */
export async function repeat(signal: AbortSignal, rounds: Rounds, round: () => Promise<number | void>) {
  const { everyMs, afterFailureMs = () => everyMs, bell = new Bell() } = rounds;
  const faults = new FaultLog(rounds.log, rounds.what);
  while (!signal.aborted) {
    let pauseMs: number;
    try {
      pauseMs = (await round()) ?? everyMs;
      faults.passed();
    } catch (error) {
      if (!signal.aborted) faults.failed(error);
      pauseMs = afterFailureMs();
    }
    await bell.wait(pauseMs, signal);
  }
}
