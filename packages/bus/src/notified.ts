import { NotificationState } from "@etcdward/contracts";
import type { Bus } from "./connection.ts";
import { KeyValue } from "./key-value.ts";

const KEY = "notified";

/** What the health service's replicas have sent, how long ago that was written, and a way to write over just that. */
export async function readNotified(bus: Bus) {
  const bucket = new KeyValue(bus, bus.names.stateBucket);
  const [{ nowMs }, entry] = await Promise.all([bucket.inspect(), bucket.get(KEY, NotificationState)]);
  return {
    state: entry?.value,
    ageMs: entry ? Math.abs(nowMs - entry.writtenAtMs) : Infinity,
    /** False if another replica wrote first. */
    replace: async (state: NotificationState) =>
      (await bucket.compareAndSet(KEY, state, entry?.revision ?? 0)) !== undefined,
  };
}
