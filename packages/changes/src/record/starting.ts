// Where a recorder goes on from: the end of the timeline so far, or the start of a new one.
import { randomBytes } from "node:crypto";
import { askEach } from "@etcdward/backups";
import { iso, NO_DIGEST, type RecorderState, timelineId } from "@etcdward/contracts";
import type { EtcdClient } from "@etcdward/etcd";
import type { NodeContext } from "@etcdward/node";
import { LONGEST_CATCH_UP, numberOfTimeline } from "@etcdward/policy";
import { listSegments } from "@etcdward/store";
import type { Mark } from "./follow.ts";
import type { Position } from "./segment-file.ts";
import type { Spool } from "./spool.ts";

export interface Sighting {
  mark: Mark;
  clusterId: string;
  raftIndex: number;
}

export async function sight(etcd: EtcdClient, signal: AbortSignal): Promise<Sighting> {
  const atMs = Date.now();
  const revision = await etcd.read("linearizable", signal);
  const mark = { atMs, answeredAtMs: Date.now(), revision };
  // Only after that read is this member known to have caught up.
  const { clusterId, raftIndex } = await etcd.status(signal);
  return { mark, clusterId, raftIndex };
}

export const byRevision = (a: Position, b: Position) => a.last - b.last || a.untilMs - b.untilMs;

export const positionOf = ({ timeline, last, digest, until }: RecorderState): Position => ({
  timeline,
  last,
  digest,
  untilMs: Date.parse(until),
});

/** Each revision takes an entry of the raft log, which a restore starts afresh. */
export const canFollow = (state: RecorderState, { last }: Position, { mark, clusterId, raftIndex }: Sighting) =>
  clusterId === state.clusterId &&
  raftIndex >= state.raftIndex &&
  mark.revision >= last &&
  mark.revision - last <= raftIndex;

/** How far each destination has the timeline, the furthest last. The state is only a hint, and some seconds old. */
export async function endsOf(context: NodeContext, spool: Spool, state: RecorderState, signal: AbortSignal) {
  const { config, destinations } = context;
  const { timeline } = state;
  const { answers } = await askEach(
    destinations,
    (each, asking) => listSegments(each, [config.continuous.folder], { timeline }, asking),
    signal,
    { haveOne: true },
  );
  const spooled = [spool.endOf(timeline) ?? []].flat();
  const ends = answers.flatMap(
    ({ value }) => [...value.filter(({ damaged }) => !damaged), ...spooled].sort(byRevision).at(-1) ?? [],
  );
  const stated = positionOf(state);
  const known: Position[] = ends.length > 0 ? ends : [[stated, ...spooled].sort(byRevision).at(-1) ?? stated];
  return known.map((end) => ({ timeline, last: end.last, digest: end.digest, untilMs: end.untilMs })).sort(byRevision);
}

/** Goes back for a destination that is behind, if that is cheap. Undefined if etcd has discarded even the furthest. */
export async function chooseEnd(etcd: EtcdClient, ends: readonly Position[], { mark }: Sighting, signal: AbortSignal) {
  for (const end of ends) {
    const isFar = end !== ends.at(-1) && mark.revision - end.last > LONGEST_CATCH_UP;
    if (!isFar && (await etcd.hasRevision(end.last, signal))) return end;
  }
  return undefined;
}

/** Its id sorts after its predecessor's, whatever this node's clock says. */
export function newTimeline(cluster: string, before: string | undefined, { mark }: Sighting): Position {
  const startedAt = iso(Math.max(mark.atMs, numberOfTimeline(before ?? "") + 1000));
  const timeline = timelineId(cluster, startedAt, randomBytes(2).toString("hex"));
  return { timeline, last: mark.revision, digest: NO_DIGEST, untilMs: mark.atMs - 1 };
}
