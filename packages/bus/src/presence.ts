import { Presence, toToken } from "@etcdward/contracts";
import { sleep } from "@etcdward/runtime";
import type { Bus } from "./connection.ts";
import { KeyValue } from "./key-value.ts";

const keyOf = (node: string) => `agent.${toToken(node)}`;

export interface Agent extends Presence {
  /** Since its last report was made, by the bus's clock. */
  ageMs: number;
  /** It has reported within `health.staleAfter`, and has not said goodbye. */
  fresh: boolean;
}

export interface Roster {
  /** Every node whose agent has reported, by name. */
  agents: Agent[];
  nowMs: number;
  /** How long the bus has had this cluster's state. After a wipe, agents need a moment to report again. */
  ageMs: number;
}

/** Reports one agent's presence over one connection. Each report says whether somebody else wrote since the last. */
export function presenceReporter(bus: Bus): (presence: Presence) => Promise<{ contested: boolean }> {
  const state = new KeyValue(bus, bus.names.stateBucket);
  let last: number | undefined;
  return async (report) => {
    // The bus's time, less the whole round trip: if it errs, the report reads older than it is.
    const askedAt = performance.now();
    const { nowMs } = await state.inspect();
    const presence = { ...report, madeAtMs: Math.floor(nowMs - (performance.now() - askedAt)) };
    const key = keyOf(presence.node);
    const unopposed = last === undefined ? undefined : await state.compareAndSet(key, presence, last);
    const contested =
      last !== undefined && unopposed === undefined && (await state.get(key, Presence))?.value !== undefined;
    last = unopposed ?? (await state.put(key, presence));
    return { contested };
  };
}

export async function readRoster(bus: Bus): Promise<Roster> {
  const state = new KeyValue(bus, bus.names.stateBucket);
  const { nowMs, createdAtMs, keys } = await state.inspect("agent.*");
  const entries = await Promise.all(keys.sort().map((key) => state.get(key, Presence)));
  const agents = entries.flatMap((entry) => {
    if (!entry?.value || entry.key !== keyOf(entry.value.node)) return [];
    const ageMs = Math.max(Math.abs(nowMs - entry.writtenAtMs), nowMs - (entry.value.madeAtMs ?? nowMs));
    return { ...entry.value, ageMs, fresh: !entry.value.stopped && ageMs < bus.config.health.staleAfter };
  });
  return { agents, nowMs, ageMs: nowMs - createdAtMs };
}

/** How long agents get to report again after the bus has come back empty, before "every node" is taken as known. */
export const ROLL_CALL_MS = 2000;

/** The roster, once it can be complete. */
export async function rollCall(bus: Bus, signal: AbortSignal): Promise<Roster> {
  const roster = await readRoster(bus);
  if (roster.ageMs >= ROLL_CALL_MS) return roster;
  await sleep(Math.min(ROLL_CALL_MS, ROLL_CALL_MS - roster.ageMs), signal);
  return readRoster(bus);
}

export const forgetAgent = (bus: Bus, node: string) => new KeyValue(bus, bus.names.stateBucket).remove(keyOf(node));
