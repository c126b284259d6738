// The verdict without the bus: this node's member, and every member that it names, are asked at first hand.
import { findBackups, ownPlaces, type View } from "@etcdward/backups";
import {
  type Failure,
  Identity,
  type NodeFacts,
  ScheduleState,
  type StatusOutput,
  toFailure,
} from "@etcdward/contracts";
import { observeMembers } from "@etcdward/etcd";
import {
  backlogFacts,
  diskFacts,
  drillPlan,
  HighWaterMark,
  markOf,
  type NodeContext,
  positionOf,
  recordedFacts,
} from "@etcdward/node";
import {
  flawOf,
  isBase,
  judgeStatus,
  NO_PROBLEMS,
  type Report,
  type Situation,
  summariseBackups,
} from "@etcdward/policy";
import { readDocument } from "@etcdward/runtime";

async function observeAll({ config, layout }: NodeContext, signal: AbortSignal): Promise<Report[]> {
  const remembered = (await readDocument(layout.identity, Identity).catch(() => undefined)) ?? null;
  const seen = await observeMembers(config, remembered, signal);
  return seen.map((each) => ({ ...each, defragmenting: false, ageMs: 0, stopped: false }));
}

const marksAmong = ({ copies, nowMs }: View, cluster: string) =>
  copies.flatMap((copy) => (copy.manifest?.cluster === cluster && !flawOf(copy, nowMs) ? markOf(copy.manifest) : []));

async function ownFacts(context: NodeContext): Promise<NodeFacts> {
  const uploads: NodeFacts["uploads"] = {};
  for (const backlog of context.backlogs) {
    const { waiting, failure } = backlogFacts(await backlog.read().catch(() => []));
    if (backlog.destination)
      uploads[backlog.destination.name] = { waiting, failure: failure && { ...failure, forMs: 0 } };
  }
  return { disk: await diskFacts(context), uploads, drills: drillPlan(context.config, Date.now()) };
}

export async function readStatusDirectly(
  context: NodeContext,
  isClusterStated: boolean,
  busFailure: Failure | undefined,
  signal: AbortSignal,
): Promise<StatusOutput> {
  const { config, layout, destinations } = context;
  const highWater = new HighWaterMark(layout, config.etcd.endpoint);
  const hasMark = await highWater.load();
  const listing = findBackups(ownPlaces(context, isClusterStated), signal);
  // Snapshots then serve as the mark, and one taken after the look would be ahead of it.
  if (!hasMark) await listing;
  const [reports, found] = await Promise.all([observeAll(context, signal), listing]);
  const { view, cluster, snapshots, error, warnings: unread = [] } = found;
  if (!hasMark) highWater.expect(marksAmong(view, cluster));
  const [own, ...others] = reports as [Report, ...Report[]];
  const positions = reports.flatMap(({ observation }) => (observation && positionOf(observation)) ?? []);
  highWater.see(positions.sort((a, b) => b.revision - a.revision)[0], 0, true);
  const isRecorded = config.continuous.enabled || view.copies.some(isBase);
  const recording = isRecorded ? await recordedFacts(context, cluster, positions[0]?.revision, signal) : undefined;
  const facts = { ...highWater.facts, ...(await ownFacts(context)), recording };

  const { schedule, timezone, overdueAfter: overdueAfterMs } = config.snapshot;
  // Where no agent has run, the schedule is known to have been in force only since the oldest snapshot.
  const started = await readDocument(layout.schedule, ScheduleState).catch(() => undefined);
  const oldest = snapshots.find((each) => each.cluster === cluster);
  const sinceMs = started?.sinceMs ?? (oldest ? Date.parse(oldest.createdAt) : view.nowMs);
  const plan = { schedule, timezone, overdueAfterMs, sinceMs, destination: destinations[0]?.locationOf("") ?? null };
  const situation: Situation = {
    evidence: {
      reports: [{ ...own, facts }, ...others],
      selected: [],
      lastIds: new Map(),
      staleAfterMs: Infinity,
      nowMs: Date.now(),
    },
    backups: summariseBackups(snapshots, cluster, [plan], view.nowMs),
    destinations: destinations.map((destination) => {
      const failed = view.failures.find((each) => each.destination.name === destination.name);
      return {
        name: destination.name,
        location: destination.locationOf(""),
        failure: failed && toFailure(failed.error),
        clockAheadMs: destination.store.nowMs() - Date.now(),
      };
    }),
    services: null,
    busFailure,
  };
  const instead = "Asking etcd and the bucket directly instead. Nodes that have no member are not shown.";
  const warnings = [...(busFailure ? [{ ...busFailure, remedy: instead }] : []), ...unread, ...(error ? [error] : [])];
  return judgeStatus(situation, NO_PROBLEMS, warnings).status;
}
