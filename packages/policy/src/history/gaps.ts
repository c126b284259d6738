// The times without a backup. A report has no schedule to go by, so what is usual is read from the snapshots.
import { iso, type ReportOutput } from "@etcdward/contracts";

/** A gap is this much longer than usual: more than a slow save, and less than one slot left out. */
const UNUSUAL = 1.5;
/** What counts as usual until there are two snapshots to compare. */
const DAY_MS = 86_400_000;

export interface Moment {
  atMs: number;
  /** The same for one node's snapshots of one series. */
  line: string;
}

const intervalsOf = (sorted: readonly number[]) => sorted.slice(1).map((atMs, index) => atMs - (sorted[index] ?? atMs));
const ascending = (a: number, b: number) => a - b;
const toSeconds = (ms: number) => Math.round(ms / 1000);

/**
 * Takes the sound stored snapshots, earlier ones too. The time since the last one counts. That before the first counts
 * only if there was one before the period, or none at all: otherwise the cluster may not have existed yet.
 */
export function findGaps(moments: readonly Moment[], fromMs: number, toMs: number) {
  const within = moments.filter(({ atMs }) => atMs >= fromMs);
  const intervals = [...Map.groupBy(within.length > 1 ? within : moments, ({ line }) => line).values()]
    .flatMap((line) => intervalsOf(line.map(({ atMs }) => atMs).sort(ascending)))
    .sort(ascending);
  const usualMs = intervals[Math.floor((intervals.length - 1) / 2)];
  const isCoveredBefore = within.length < moments.length || within.length === 0;
  const edges = [...(isCoveredBefore ? [fromMs] : []), ...within.map(({ atMs }) => Math.min(atMs, toMs)), toMs];
  edges.sort(ascending);
  const spans = intervalsOf(edges).map((ms, index) => ({ ms, startMs: edges[index] ?? fromMs }));
  const gaps: ReportOutput["gaps"] = spans
    .filter(({ ms }) => moments.length === 0 || ms > UNUSUAL * Math.max(usualMs ?? DAY_MS, 1000))
    .map(({ ms, startMs }) => ({
      from: iso(startMs),
      to: iso(startMs + ms),
      seconds: toSeconds(ms),
      open: startMs + ms === toMs,
    }));
  return {
    gaps,
    longestGapSeconds: toSeconds(spans.reduce((longest, { ms }) => Math.max(longest, ms), 0)),
    usualIntervalSeconds: usualMs === undefined ? null : toSeconds(usualMs),
  };
}
