// What can be restored, as the names of segments and the manifests of bases show it.
import {
  type BaseFacts,
  type ChangeLogSummary,
  clusterOfTimeline,
  type Copy,
  iso,
  type Manifest,
  type RecordedTimeline,
  type SegmentName,
  type Window,
} from "@etcdward/contracts";
import { flawOf } from "../backup/soundness.ts";

export interface Segment extends SegmentName {
  /** By the clock of the store that holds it. */
  storedAtMs: number;
  damaged: boolean;
}

export type Base = Copy & { manifest: Manifest & { base: BaseFacts } };

export const isBase = (copy: Copy): copy is Base => copy.manifest?.base !== undefined;

/** A wrong clock does not spoil a base: revisions tie it to its timeline. */
export const isUsableBase = (copy: Base, nowMs: number) =>
  [undefined, "FutureDated"].includes(flawOf(copy, nowMs)) && !copy.archived && !copy.tombstoned;

/** Segments that join up, with the bases that they can be added to. */
export interface Run<S extends Segment = Segment> {
  timeline: string;
  after: number;
  last: number;
  untilMs: number;
  segments: S[];
  /** Oldest first. Without one, nothing in the run can be restored. */
  bases: Base[];
}

const baseTimeMs = ({ manifest }: Base) => Date.parse(manifest.finishedAt);
export const byBaseOrder = (a: Base, b: Base) =>
  a.manifest.base.untilRevision - b.manifest.base.untilRevision || baseTimeMs(a) - baseTimeMs(b);

function runsOfTimeline<S extends Segment>(timeline: string, segments: readonly S[], bases: readonly Base[]): Run<S>[] {
  const runs: Run<S>[] = [];
  for (const segment of segments.toSorted((a, b) => a.after - b.after || a.untilMs - b.untilMs)) {
    const { after, last, untilMs } = segment;
    const run = runs.at(-1);
    if (!run || after > run.last) runs.push({ timeline, after, last, untilMs, segments: [segment], bases: [] });
    else {
      run.segments.push(segment);
      [run.last, run.untilMs] = [Math.max(run.last, last), Math.max(run.untilMs, untilMs)];
    }
  }
  // The file's own revision is only known to lie between these two, so the run must hold them both.
  for (const base of bases.toSorted(byBaseOrder)) {
    const { etcd, base: facts } = base.manifest;
    runs.find(({ after, last }) => after <= etcd.revision && facts.untilRevision <= last)?.bases.push(base);
  }
  return runs;
}

/** Timelines in the order in which they began, and each one's runs in the order of their revisions. */
export function findRuns<S extends Segment>(segments: readonly S[], copies: readonly Copy[], nowMs: number): Run<S>[] {
  const usable = copies.filter(isBase).filter((base) => isUsableBase(base, nowMs));
  const bases = Map.groupBy(usable, ({ manifest }) => manifest.base.timeline);
  const whole = segments.filter(({ damaged }) => !damaged);
  return [...Map.groupBy(whole, ({ timeline }) => timeline)]
    .sort(([a], [b]) => numberOfTimeline(a) - numberOfTimeline(b) || (a < b ? -1 : 1))
    .flatMap(([timeline, own]) => runsOfTimeline(timeline, own, bases.get(timeline) ?? []));
}

/** The time in a timeline's id. A recorder makes it later than its predecessor's, whatever its own clock says. */
export function numberOfTimeline(id: string): number {
  const stamp = /(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)-\w{4}$/.exec(id);
  return stamp ? Date.parse(`${stamp.slice(1, 4).join("-")}T${stamp.slice(4).join(":")}Z`) || 0 : 0;
}

/** Undefined for a run without a base. */
export function windowOf({ bases: [first], last, untilMs }: Run): Window | undefined {
  if (!first) return undefined;
  const from = iso(Math.min(baseTimeMs(first), untilMs));
  return { from, to: iso(untilMs), fromRevision: first.manifest.base.untilRevision, toRevision: last };
}

export const toTimelines = (runs: readonly Run[]): RecordedTimeline[] =>
  [...Map.groupBy(runs, ({ timeline }) => timeline)]
    .map(([id, own]) => ({ id, cluster: clusterOfTimeline(id), windows: own.flatMap((run) => windowOf(run) ?? []) }))
    .filter(({ windows }) => windows.length > 0);

/**
 * The fewest segments that hold the revisions above `after` up to `until`: always the one that reaches furthest.
 * It stops short where none goes on.
 */
export function chainOf<S extends Segment>(segments: readonly S[], after: number, until: number): S[] {
  const sorted = segments.filter(({ damaged }) => !damaged).sort((a, b) => a.after - b.after);
  const chain: S[] = [];
  // Past the target, the shorter of two is the less to download.
  const isBetter = (a: S, b: S) => (Math.min(a.last, b.last) >= until ? a.last < b.last : a.last > b.last);
  for (let [position, index] = [after, 0]; position < until;) {
    let best: S | undefined;
    for (let next; (next = sorted[index]) && next.after <= position; index++)
      if (next.last > position && (!best || isBetter(next, best))) best = next;
    if (!best) break;
    chain.push(best);
    position = best.last;
  }
  return chain;
}

const MOST_PERIODS = 240;
const MOST_TIMELINES = 50;

export function summariseChanges(runs: readonly Run[]): ChangeLogSummary {
  const restorable = runs.filter(({ bases }) => bases.length > 0);
  const startMs = Math.min(...restorable.map((run) => Date.parse(windowOf(run)?.from ?? "")));
  const periodMs = Math.max(1000, (Math.max(...restorable.map(({ untilMs }) => untilMs)) - startMs) / MOST_PERIODS);
  const activity = restorable.flatMap((run) => {
    const periods: ChangeLogSummary["activity"] = [];
    let [position, fromMs] = [run.bases[0]?.manifest.base.untilRevision ?? 0, Date.parse(windowOf(run)?.from ?? "")];
    const inOrder = run.segments.toSorted((a, b) => a.untilMs - b.untilMs);
    for (const { last, untilMs: toMs } of inOrder) {
      if (toMs - fromMs < periodMs && (toMs < run.untilMs || toMs <= fromMs)) continue;
      periods.push({ fromMs, toMs, revisions: Math.max(0, last - position) });
      [position, fromMs] = [Math.max(position, last), toMs];
    }
    return periods;
  });
  const timelines = toTimelines(runs).map((each) => ({ ...each, windows: each.windows.slice(-MOST_PERIODS) }));
  return { timelines: timelines.slice(-MOST_TIMELINES), activity: activity.slice(-2 * MOST_PERIODS) };
}
