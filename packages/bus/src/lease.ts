import { type Lasting, LeaseRecord } from "@etcdward/contracts";
import { Scope, sleep, together } from "@etcdward/runtime";
import type { Bus } from "./connection.ts";
import { KeyValue } from "./key-value.ts";

export const LEASE_MS = 8000;
const RENEW_MS = 1500;
const POLL_MS = 500;
const RECONCILER = "lease";

/** Who holds a lease now, by default the reconciler's. Expiry is judged by the bus's clock alone. */
export async function readLease(bus: Bus, key = RECONCILER) {
  const state = new KeyValue(bus, bus.names.stateBucket);
  const { nowMs } = await state.inspect();
  const entry = await state.get(key, LeaseRecord);
  // The absolute value lets a lease expire after the bus's clock has stepped back.
  const live = entry !== undefined && Math.abs(nowMs - entry.writtenAtMs) < LEASE_MS;
  const refusal = live ? entry.value?.refusal : undefined;
  return {
    holder: live ? (entry.value?.holder ?? null) : null,
    revision: entry?.revision ?? 0,
    writtenAtMs: entry?.writtenAtMs,
    refusal: refusal && { ...refusal, sinceMs: (entry?.writtenAtMs ?? nowMs) - refusal.forMs },
  };
}

/**
 * Waits for the lease, and runs `term` while it holds. The term's signal aborts before anybody else can take over,
 * unless this process is paused; that is why every inventory write is also compare-and-set.
 */
export async function holdLease(
  bus: Bus,
  holder: string,
  signal: AbortSignal,
  term: (signal: AbortSignal) => Promise<void>,
  key = RECONCILER,
  refusal?: () => Lasting | undefined,
) {
  const state = new KeyValue(bus, bus.names.stateBucket);
  const write = (by: string | null, over: number) =>
    state.compareAndSet(key, { version: 1, holder: by, refusal: refusal?.() }, over);
  let revision: number | undefined;
  // The bus starts the lease when it stores the write. That is after the request, but may be long before the reply.
  let requestedAt = 0;
  const claim = async (over: number) => {
    requestedAt = performance.now();
    revision = await write(holder, over);
  };
  while (revision === undefined) {
    if (signal.aborted) return;
    const lease = await readLease(bus, key);
    if (lease.holder === null || lease.holder === holder) await claim(lease.revision);
    if (revision === undefined) await sleep(POLL_MS, signal);
  }

  using held = new Scope(signal);
  const msUntil = (sinceRequestMs: number) => requestedAt + sinceRequestMs - performance.now();
  const startExpiry = () => setTimeout(() => held.abort(), Math.max(0, msUntil(LEASE_MS - RENEW_MS)));
  let expiry = startExpiry();
  const renew = async (renewing: AbortSignal) => {
    for (await sleep(msUntil(RENEW_MS), renewing); !renewing.aborted; await sleep(msUntil(RENEW_MS), renewing)) {
      await claim(revision ?? 0);
      if (revision === undefined) return;
      clearTimeout(expiry);
      expiry = startExpiry();
    }
  };
  try {
    await together(held.signal, [renew, term]);
  } finally {
    clearTimeout(expiry);
    // Handing it back spares the next reconciler the wait.
    if (revision !== undefined) await write(null, revision).catch(() => {});
  }
}
