// Time for the model test. It moves only when told to, or when the product does nothing but wait for a timer.

/** `skewMs` is how far the clock of the host that is acting is out. */
export const clock = { trueMs: 0, skewMs: 0 };
const timers = new Set();

export function useModelClock() {
  Date.now = () => clock.trueMs + clock.skewMs;
  performance.now = () => clock.trueMs;
  Math.random = () => 0.5;
  globalThis.setTimeout = (action, ms, ...given) => {
    const timer = { atMs: clock.trueMs + Math.ceil(ms), fire: () => action(...given) };
    timers.add(timer);
    return timer;
  };
  globalThis.clearTimeout = (timer) => timers.delete(timer);
}

/** Runs a command to its end, and gives `{ output }` or `{ error }`. Its timers end with it, as a process's do. */
export async function runToEnd(command) {
  let ending;
  command().then(
    (output) => (ending = { output }),
    (error) => (ending = { error }),
  );
  // With no real I/O, all that can happen without a timer has happened by the event loop's next turn.
  for (await new Promise(setImmediate); !ending; await new Promise(setImmediate)) {
    // The reader of the database yields now and then.
    if (process.getActiveResourcesInfo().includes("Immediate")) continue;
    const [next] = [...timers].sort((a, b) => a.atMs - b.atMs);
    if (!next) return { error: new Error("the command waits for something that never comes") };
    timers.delete(next);
    clock.trueMs = Math.max(clock.trueMs, next.atMs);
    next.fire();
  }
  timers.clear();
  return ending;
}
