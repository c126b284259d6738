import { type Failure, VerdictRecord } from "@etcdward/contracts";
import { type ClusterVerdict, judgeCluster } from "@etcdward/policy";
import type { Bus } from "./connection.ts";
import { KeyValue } from "./key-value.ts";
import { readRoster, type Roster } from "./presence.ts";
import { Turns } from "./turns.ts";

const VERDICT_KEY = "verdict";

export function judgeRoster(
  { config }: Bus,
  { agents, nowMs }: Roster,
  memory?: Pick<VerdictRecord, "nodes" | "selected">,
): ClusterVerdict {
  return judgeCluster({
    reports: agents.map((agent) => ({ ...agent, defragmenting: agent.maintenance.phase === "defragmenting" })),
    selected: memory?.selected ?? [],
    lastIds: new Map(memory?.nodes.flatMap(({ node, lastId }) => (lastId ? [[node, lastId] as const] : []))),
    staleAfterMs: config.health.staleAfter,
    nowMs,
  });
}

/** Reads all that a verdict rests on. The last verdict comes first, so the new one is never the older of the two. */
export async function readEvidence(bus: Bus) {
  const state = new KeyValue(bus, bus.names.stateBucket);
  const last = await state.get(VERDICT_KEY, VerdictRecord);
  const [roster, deferral] = await Promise.all([readRoster(bus), new Turns(bus).readDeferral()]);
  const obstacles = roster.agents.flatMap(({ node, fresh, maintenance: { obstacle } }) =>
    fresh && obstacle ? { ...obstacle, message: `${node}: ${obstacle.message}` } : [],
  );
  const warnings: Failure[] = [
    ...obstacles,
    ...(deferral ? [{ ...deferral, message: `defragmentation is deferred: ${deferral.message}` }] : []),
  ];
  const revision = last?.revision ?? 0;
  return {
    roster,
    warnings,
    last: last?.value,
    revision,
    store: (record: VerdictRecord) => state.compareAndSet(VERDICT_KEY, record, revision),
  };
}
