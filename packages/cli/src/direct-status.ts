// The verdict without the bus: this node's member, and every member that it names, are asked at first hand.
import { type Failure, Identity, type StatusOutput, ScheduleState, toFailure } from "@etcdward/contracts";
import { Observer } from "@etcdward/etcd";
import type { Member } from "@etcdward/member";
import { buildCatalog, judgeCluster, judgeFreshness, type Report, toStatus } from "@etcdward/policy";
import { readDocument } from "@etcdward/runtime";
import { readOwnStorage } from "./reading-storage.ts";

async function lookAt(settings: Member["config"]["etcd"], remembered: Identity | null, signal: AbortSignal) {
  using observer = new Observer(settings, remembered);
  return await observer.look(signal);
}

async function observeAll({ config, layout }: Member, signal: AbortSignal): Promise<Report[]> {
  const remembered = (await readDocument(layout.identity, Identity).catch(() => undefined)) ?? null;
  const own = await lookAt(config.etcd, remembered, signal);
  const { identity } = own();
  const others = (identity?.members ?? []).flatMap(({ id, name, clientUrls: [endpoint] }) =>
    id !== identity?.memberId && endpoint ? { node: name || id, endpoint } : [],
  );
  const looks = await Promise.all(
    others.map(async ({ node, endpoint }) => ({
      node,
      look: await lookAt({ ...config.etcd, endpoint, httpUrl: undefined }, null, signal),
    })),
  );
  return [{ node: config.node, look: own }, ...looks].map(({ node, look }) => ({
    node,
    observation: look(),
    defragmenting: false,
    ageMs: 0,
    stopped: false,
  }));
}

export async function readStatusDirectly(
  member: Member,
  warnings: Failure[],
  signal: AbortSignal,
): Promise<StatusOutput> {
  const { config, layout, folder } = member;
  const [reports, { copies, nowMs, error }] = await Promise.all([
    observeAll(member, signal),
    readOwnStorage(member, signal),
  ]);
  const cluster = judgeCluster({
    reports,
    selected: [],
    lastIds: new Map(),
    staleAfterMs: Infinity,
    nowMs: Date.now(),
  });

  const snapshots = buildCatalog(copies, () => true, nowMs);
  const { schedule, timezone, overdueAfter: overdueAfterMs } = config.snapshot;
  // Where no agent has run, the schedule is known to have been in force only since the oldest snapshot.
  const started = await readDocument(layout.schedule, ScheduleState).catch(() => undefined);
  const oldest = snapshots.find((each) => each.cluster === config.cluster);
  const sinceMs = started?.sinceMs ?? (oldest ? Date.parse(oldest.createdAt) : nowMs);
  const backup = judgeFreshness(
    snapshots,
    config.cluster,
    [{ schedule, timezone, overdueAfterMs, sinceMs, destination: folder?.locationOf("") ?? null }],
    nowMs,
  );
  const status = toStatus(cluster, backup, [...warnings, ...(error ? [toFailure(error)] : [])]);
  return { ...status, healthy: status.healthy && !error };
}
