// Which bases and segments one destination needs, so that every moment of the window can be restored from it alone.
import type { Copy, Window } from "@etcdward/contracts";
import { type Base, byBaseOrder, findRuns, isBase, type Segment, toTimelines } from "./timelines.ts";

export interface WindowRules {
  windowMs: number;
  /** How long the last moments of a timeline that has ended stay: after a wipe, they are the ones that matter. */
  formerLineagesMs: number;
  graceMs: number;
}

/** A base may be this late, as after an outage, and still find its segments. */
const LATE_BASE_MS = 86_400_000;

export interface WindowPlan<S> {
  /** Oldest first, and to go before the segments, so that no base is ever left without them. */
  expiredBases: Base[];
  expiredSegments: S[];
}

/** Each small segment whose revisions and time a merged one holds too. */
function coveredAmong<S extends Segment>(segments: readonly S[], settledBeforeMs: number): S[] {
  const inOrder = segments
    .filter(({ level, damaged, storedAtMs }) => level === 0 || (!damaged && storedAtMs <= settledBeforeMs))
    .sort((a, b) => a.after - b.after || b.level - a.level);
  let furthest = { last: -1, untilMs: 0 };
  return inOrder.filter((each) => {
    if (each.level === 0) return furthest.last >= each.last && furthest.untilMs >= each.untilMs;
    if ((each.last - furthest.last || each.untilMs - furthest.untilMs) > 0) furthest = each;
    return false;
  });
}

/**
 * Ages go by the store's clock, from when each file arrived, which is never earlier than the truth. `segments` and
 * `copies` are one cluster's, in one destination.
 */
export function planWindow<S extends Segment>(
  segments: readonly S[],
  copies: readonly Copy[],
  { windowMs, formerLineagesMs, graceMs }: WindowRules,
  nowMs: number,
): WindowPlan<S> {
  const startMs = nowMs - Math.max(windowMs, graceMs);
  const runs = findRuns(segments, copies, nowMs);
  const current = runs.findLast(({ bases }) => bases.length > 0)?.timeline;
  const basesOf = Map.groupBy(copies.filter(isBase), ({ manifest }) => manifest.base.timeline);
  const segmentsOf = Map.groupBy(segments, ({ timeline }) => timeline);
  const storedAtMs = ({ storedAt }: Base) => Date.parse(storedAt);
  const plan: WindowPlan<S> = { expiredBases: [], expiredSegments: [] };

  for (const timeline of new Set([...segmentsOf.keys(), ...basesOf.keys()])) {
    const [own, bases] = [segmentsOf.get(timeline) ?? [], (basesOf.get(timeline) ?? []).sort(byBaseOrder)];
    const usable = runs.filter((run) => run.timeline === timeline).flatMap((run) => run.bases);
    const times = [...own.map((each) => each.storedAtMs), ...bases.map(storedAtMs)];
    const endedAtMs = times.reduce((latest, each) => Math.max(latest, each), 0);
    const isOver =
      current !== undefined && timeline !== current && endedAtMs < Math.min(startMs, nowMs - formerLineagesMs);
    // The newest base at or before the window's start, and everything after it.
    const anchor = usable.findLast((base) => storedAtMs(base) <= startMs);
    const isBefore = (segment: S) =>
      anchor
        ? segment.last <= anchor.manifest.etcd.revision &&
          segment.untilMs < Date.parse(anchor.manifest.createdAt) &&
          segment.storedAtMs <= startMs
        : bases.length === 0 && segment.storedAtMs < startMs - LATE_BASE_MS;
    // A base with no change after it yet still needs one segment, to show how long nothing changed.
    const anchored = anchor && runs.find((run) => run.bases.includes(anchor));
    const isNeeded = ({ untilMs, last }: S) => untilMs === anchored?.untilMs && last >= anchored.after;
    // An idle cluster gets no new base, and its merged segments, which hold nothing, would pile up.
    const isEmpty = ({ level, after, last, untilMs, storedAtMs: atMs }: S) =>
      level > 0 && after === last && last === anchored?.last && untilMs < anchored.untilMs && atMs <= startMs;
    const expired = own.filter((each) => isOver || isEmpty(each) || (isBefore(each) && !isNeeded(each)));
    plan.expiredBases.push(...bases.filter((base) => isOver || (anchor && byBaseOrder(base, anchor) < 0)));
    const left = [...new Set(own).difference(new Set(expired))];
    for (const segment of [...expired, ...coveredAmong(left, nowMs - graceMs)]) plan.expiredSegments.push(segment);
  }
  plan.expiredSegments.sort((a, b) => a.untilMs - b.untilMs);
  return plan;
}

/** The moments that could no longer be restored without the snapshots of this name, if there are any. */
export function windowLostWithout(
  name: string,
  segments: readonly Segment[],
  copies: readonly Copy[],
  nowMs: number,
): Window | undefined {
  const windowsOf = (among: readonly Copy[]) =>
    toTimelines(findRuns(segments, among, nowMs)).flatMap(({ id, windows }) =>
      windows.map((each) => ({ id, ...each })),
    );
  const left = windowsOf(copies.filter((copy) => copy.name !== name));
  for (const { id, ...window } of windowsOf(copies)) {
    const rest = left.find((each) => each.id === id && each.toRevision === window.toRevision);
    if (!rest) return window;
    if (rest.fromRevision > window.fromRevision) return { ...window, to: rest.from, toRevision: rest.fromRevision - 1 };
  }
  return undefined;
}
