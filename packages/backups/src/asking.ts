// Asks all destinations at once, so that a dead one holds up no answer that another can give.
import { OperatorError, toOperatorError } from "@etcdward/contracts";
import { Scope, sleep } from "@etcdward/runtime";
import type { Destination } from "@etcdward/store";

const HEAD_START_MS = 1000;
const SIGN_OF_LIFE_MS = 4000;

export interface Unanswered {
  destination: Destination;
  error: OperatorError;
}

export interface Answers<T> {
  /** In the order of the destinations. */
  answers: { destination: Destination; value: T }[];
  failures: Unanswered[];
}

/** A destination that is merely slow, as with a long listing, still answers a small request, or those ahead of it. */
async function giveUpIfSilent(destination: Destination, work: Scope) {
  await sleep(HEAD_START_MS, work.signal);
  const silent = new OperatorError(`destination ${destination.name}, ${destination.locationOf("")}, does not answer`, {
    reason: "StoreTimeout",
    remedy: "Check the store and the network on the way to it.",
    retryable: true,
  });
  using probe = new Scope(work.signal, SIGN_OF_LIFE_MS, () => silent);
  const { store, prefix } = destination;
  const answersBefore = store.answerCount?.();
  await store
    .list(prefix, probe.signal, { pageSize: 1 })
    .next()
    .catch(() => probe.signal.reason === silent && store.answerCount?.() === answersBefore && work.abort(silent));
}

/**
 * For reading only. Once one destination has answered, or from the start with `haveOne`, a silent one gets five
 * seconds. Until then each gets all of its own timeout, since it may be the only hope.
 */
export async function askEach<T>(
  destinations: readonly Destination[],
  ask: (destination: Destination, signal: AbortSignal) => Promise<T>,
  signal: AbortSignal,
  { haveOne = false } = {},
): Promise<Answers<T>> {
  const answered = Promise.withResolvers<void>();
  if (haveOne) answered.resolve();
  const askOne = async (destination: Destination) => {
    using scope = new Scope(signal);
    void answered.promise.then(() => giveUpIfSilent(destination, scope));
    try {
      const value = await ask(destination, scope.signal);
      answered.resolve();
      return { destination, value };
    } catch (error) {
      signal.throwIfAborted();
      return { destination, error: toOperatorError(scope.signal.aborted ? scope.signal.reason : error) };
    }
  };
  const all = await Promise.all(destinations.map(askOne));
  return {
    answers: all.flatMap((each) => (each.error ? [] : each)),
    failures: all.flatMap((each) => (each.error ? each : [])),
  };
}
