// The one planner for the bucket and for each disk. Its unit is the restore point: all nodes' snapshots of one
// request or schedule slot.
import type { Copy } from "@etcdward/contracts";
import { periodsIn, type Tier, TIERS } from "./calendar.ts";
import { findLineages, type Lineage } from "./lineage.ts";
import { type Claimed, claimOf, CLOCK_TOLERANCE_MS, createdAtMs, flawOf, isClaimed, isDescribed } from "./soundness.ts";

export interface RetentionRules extends Record<Tier, number> {
  cluster: string;
  series: string;
  keep: number | "all";
  formerLineagesMs: number;
  graceMs: number;
  timezone: string;
}

export type KeepReason =
  | "NoManifest"
  | "NotAdopted"
  | "OtherCluster"
  | "OtherSeries"
  | "Pinned"
  | "KeepAll"
  | "WithinCount"
  | Capitalize<Tier>
  | "FormerLineage"
  | "NewestOfLineage"
  | "WithinUnsoundCount"
  | "NewestProven"
  | "WithinGrace"
  | "ClockSetBack";
export type DeleteReason = "BeyondRetention" | "LineageExpired" | "BeyondUnsoundCount";
export type Verdict = { action: "keep"; reason: KeepReason } | { action: "delete"; reason: DeleteReason };

export interface RetentionPlan {
  /** One for every copy given, oldest first. */
  fates: (Verdict & { copy: Copy })[];
  /** Lineage ends to store before anything is deleted, since deleting removes what showed them. */
  marks: { copy: Copy; endedAtMs: number }[];
}

/** How many unsound points stay when only tiers are set. */
const DEFAULT_UNSOUND_COUNT = 5;
const TIER_REASONS = { hourly: "Hourly", daily: "Daily", weekly: "Weekly", monthly: "Monthly" } as const;

interface Point {
  id: string;
  copies: Claimed[];
  atMs: number;
  /** False once a deletion of every copy has begun. Such a point may stay, but takes no other's place. */
  counts: boolean;
}

const newestFirst = (a: Point, b: Point) => b.atMs - a.atMs || (a.id < b.id ? 1 : -1);

/** A point's time is the median of its copies' capture times, which one skewed clock among three cannot move. */
function toPoints(copies: readonly Claimed[]): Point[] {
  return [...Map.groupBy(copies, (copy) => claimOf(copy).restorePoint)]
    .map(([id, members]) => {
      const times = members.map(createdAtMs).sort((a, b) => a - b);
      return {
        id,
        copies: members,
        atMs: times[times.length >> 1] ?? 0,
        counts: members.some(({ tombstoned }) => !tombstoned),
      };
    })
    .sort(newestFirst);
}

/** The newest point of each of the last `count` periods that have any. */
function newestPerPeriod(points: readonly Point[], count: number, periodOf: (point: Point) => unknown): Point[] {
  const filled = new Set<unknown>();
  const selected: Point[] = [];
  for (const point of points) {
    if (filled.size >= count) break;
    const period = periodOf(point);
    if (filled.has(period)) continue;
    selected.push(point);
    if (point.counts) filled.add(period);
  }
  return selected;
}

const newest = (points: readonly Point[], count: number) => newestPerPeriod(points, count, (point) => point);

function selectByTiers(points: readonly Point[], rules: RetentionRules, periods: ReturnType<typeof periodsIn>) {
  const selected = new Map<Point, KeepReason>();
  for (const tier of TIERS) {
    for (const point of newestPerPeriod(points, rules[tier], ({ atMs }) => periods[tier](atMs))) {
      if (!selected.has(point)) selected.set(point, TIER_REASONS[tier]);
    }
  }
  return selected;
}

interface History {
  copies: Claimed[];
  endedAtMs: number | undefined;
}

/** An adopted copy has no revision on record, so it counts with the first lineage that had not ended by its time. */
function withAdopted(lineages: readonly Lineage[], adopted: readonly Claimed[]): History[] {
  const histories = lineages
    .map(({ copies, endedAtMs }): History => ({ copies: [...copies], endedAtMs }))
    .concat({ copies: [], endedAtMs: undefined })
    .sort((a, b) => (a.endedAtMs ?? Number.MAX_VALUE) - (b.endedAtMs ?? Number.MAX_VALUE));
  for (const copy of adopted)
    histories.find(({ endedAtMs = Infinity }) => createdAtMs(copy) < endedAtMs)?.copies.push(copy);
  return histories;
}

/** Each lineage has its own count, so a wiped cluster cannot push out the backups that would mend it. */
function judgeSound(
  lineages: readonly History[],
  rules: RetentionRules & { keep: number },
  nowMs: number,
): Map<Point, Verdict> {
  const periods = periodsIn(rules.timezone);
  const histories = lineages.map(({ copies, endedAtMs }) => ({
    endedAtMs,
    points: toPoints(copies.filter((copy) => claimOf(copy).series === rules.series)),
  }));
  const acrossLineages = selectByTiers(histories.flatMap(({ points }) => points).sort(newestFirst), rules, periods);
  const verdicts = new Map<Point, Verdict>();
  for (const { points, endedAtMs } of histories) {
    const expired = endedAtMs !== undefined && nowMs - endedAtMs >= rules.formerLineagesMs;
    const tiers = expired ? acrossLineages : selectByTiers(points, rules, periods);
    const counted = new Set(newest(points, expired ? 1 : rules.keep));
    // Nobody has looked inside an adopted file, so it never displaces the last one that is known to be whole.
    const newestChecked =
      points.some(({ copies }) => !copies.every(isDescribed)) && points.find(({ copies }) => copies.some(isDescribed));
    const countReason = expired ? "NewestOfLineage" : endedAtMs === undefined ? "WithinCount" : "FormerLineage";
    for (const point of points) {
      const reason = counted.has(point)
        ? countReason
        : (tiers.get(point) ?? (point === newestChecked ? "NewestOfLineage" : undefined));
      verdicts.set(
        point,
        reason
          ? { action: "keep", reason }
          : { action: "delete", reason: expired ? "LineageExpired" : "BeyondRetention" },
      );
    }
  }
  return verdicts;
}

function judgeSeries(
  ours: readonly Claimed[],
  lineages: readonly Lineage[],
  rules: RetentionRules & { keep: number },
  nowMs: number,
) {
  const verdicts = new Map<Copy, Verdict>();
  const ofPoint = new Map<string, Verdict>();
  const adopted = ours.filter((copy) => !copy.manifest && !flawOf(copy, nowMs));
  for (const [point, verdict] of judgeSound(withAdopted(lineages, adopted), rules, nowMs)) {
    for (const copy of point.copies) verdicts.set(copy, verdict);
    if (ofPoint.get(point.id)?.action !== "keep") ofPoint.set(point.id, verdict);
  }
  // A flawed copy of a sound point goes when the point does.
  const unsound: Claimed[] = [];
  for (const copy of ours.filter((each) => claimOf(each).series === rules.series && !verdicts.has(each))) {
    const verdict = ofPoint.get(claimOf(copy).restorePoint);
    if (verdict) verdicts.set(copy, verdict);
    else unsound.push(copy);
  }
  // Points dated in the future would always be the newest, so they are counted apart from the other unsound ones.
  const isFuture = (point: Point) => point.copies.every((copy) => flawOf(copy, nowMs) === "FutureDated");
  for (const points of Map.groupBy(toPoints(unsound), isFuture).values()) {
    const kept = new Set(newest(points, rules.keep || DEFAULT_UNSOUND_COUNT));
    for (const point of points) {
      const verdict: Verdict = kept.has(point)
        ? { action: "keep", reason: "WithinUnsoundCount" }
        : { action: "delete", reason: "BeyondUnsoundCount" };
      for (const copy of point.copies) verdicts.set(copy, verdict);
    }
  }
  return verdicts;
}

/** The last copy of each series in an ended lineage: those are the ones that are never pruned. */
function marksOf(lineages: readonly Lineage[], newestDeletedAtMs: number): RetentionPlan["marks"] {
  return lineages.flatMap(({ copies, endedAtMs, rewound }) => {
    // A change of cluster id stays visible, so only its date needs storing, and only when that is about to be lost.
    if (endedAtMs === undefined || (!rewound && newestDeletedAtMs < endedAtMs)) return [];
    const lastOfSeries = new Map(copies.map((copy) => [copy.manifest.series, copy]));
    return [...lastOfSeries.values()]
      .filter(({ lineageEndedAt }) => !lineageEndedAt)
      .map((copy) => ({ copy, endedAtMs }));
  });
}

/**
 * Decides the fate of every copy in one place. The rules are a union: what any of them keeps, stays. `nowMs` is that
 * place's own clock, and `ageOf` says how long a copy has been stored.
 */
export function planRetention(
  copies: readonly Copy[],
  rules: RetentionRules,
  nowMs: number,
  ageOf = (copy: Copy) => nowMs - Date.parse(copy.storedAt),
): RetentionPlan {
  const { keep } = rules;
  const ours = copies.filter(isClaimed).filter((copy) => claimOf(copy).cluster === rules.cluster);
  const lineages = findLineages(ours.filter(isDescribed), nowMs);
  const verdicts = keep === "all" ? undefined : judgeSeries(ours, lineages, { ...rules, keep }, nowMs);

  const [proven] = toPoints(
    ours.filter((copy) => claimOf(copy).series === rules.series && copy.proof?.result === "passed"),
  );

  const verdictOf = (copy: Copy): Verdict => {
    const kept = (reason: KeepReason): Verdict => ({ action: "keep", reason });
    if (!isClaimed(copy)) return kept(copy.provenance ? "NotAdopted" : "NoManifest");
    const claim = claimOf(copy);
    if (claim.cluster !== rules.cluster) return kept("OtherCluster");
    if (claim.series !== rules.series) return kept("OtherSeries");
    if (copy.pinned) return kept("Pinned");
    // Stored later than now: the clock is in doubt, and with it this copy's soundness and lineage.
    if (Date.parse(copy.storedAt) > nowMs + CLOCK_TOLERANCE_MS) return kept("ClockSetBack");
    const verdict = verdicts?.get(copy) ?? kept("KeepAll");
    if (verdict.action === "delete" && claim.restorePoint === proven?.id) return kept("NewestProven");
    return verdict.action === "delete" && Math.max(0, ageOf(copy)) < rules.graceMs ? kept("WithinGrace") : verdict;
  };
  const fates = copies
    .map((copy) => ({ copy, atMs: createdAtMs(copy) }))
    .sort((a, b) => a.atMs - b.atMs)
    .map(({ copy }) => ({ copy, ...verdictOf(copy) }));
  const newestDeleted = fates.findLast(({ action }) => action === "delete");
  return { fates, marks: marksOf(lineages, newestDeleted ? createdAtMs(newestDeleted.copy) : -Infinity) };
}
