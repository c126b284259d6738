import { readEvents } from "@etcdward/bus";
import { isUnreadable } from "@etcdward/contracts";
import { Failures, type RecordMirror } from "@etcdward/distribution";
import { repeat, together } from "@etcdward/runtime";
import type { LeaderSession } from "./leader-session.ts";

const REREAD_AFTER_MS = 5000;

/** Feeds the mirror from this term's inventory and from the event stream. It ends only with the signal. */
export function mirrorRecords(
  { bus, log, inventory, coverage }: LeaderSession,
  mirror: RecordMirror,
  leased: AbortSignal,
) {
  const failures = new Failures();
  const cursor = {};
  // Halfway through the history, an upload that has long since succeeded would still look failed.
  let isCaughtUp = false;

  // The stream is the failures' memory, so it is read from a day back and not through the acknowledging consumer.
  async function readFailures(follow: boolean, signal: AbortSignal) {
    for await (const event of readEvents(bus, { sinceMs: Failures.LOOK_BACK_MS, follow, cursor }, signal)) {
      try {
        failures.note(event.read());
      } catch (error) {
        // The consumer reports these when it sets them aside.
        if (!isUnreadable(error)) throw error;
      }
    }
  }

  const source = {
    version: () => [inventory.changes, coverage.version, isCaughtUp && failures.changes].join(),
    view: () => ({
      // k3s knows of one bucket, which is the destination s3.
      copies: inventory.records().flatMap(({ copy }) => (copy.destination ? [] : copy)),
      failures: isCaughtUp ? failures.list() : [],
      isComplete: coverage.covers,
    }),
  };
  return together(leased, [
    (signal) => mirror.run(source, signal),
    (signal) =>
      repeat(signal, { what: "reading failures for snapshot records", log, everyMs: REREAD_AFTER_MS }, async () => {
        await readFailures(false, signal);
        isCaughtUp = true;
        await readFailures(true, signal);
      }),
  ]);
}
