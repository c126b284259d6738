// The one planner for each destination and each disk. Its unit is the restore point: all nodes' snapshots of one
// request or schedule slot.
import { type Copy, secondsInName } from "@etcdward/contracts";
import { periodsIn, type Tier, TIERS } from "../schedule/calendar.ts";
import { byRevision, type Dated } from "./dating.ts";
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
  | "OrderInDoubt"
  | "NewestProven"
  | "NewestReadable"
  | "WithinGrace"
  | "WithinWindow"
  | "ClockSetBack";
export type DeleteReason = "BeyondRetention" | "BeyondWindow" | "LineageExpired" | "BeyondUnsoundCount";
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
  /** Undefined for adopted snapshots. */
  revision: number | undefined;
  /** False once a deletion of every copy has begun. Such a point may stay, but takes no other's place. */
  counts: boolean;
}

const newestFirst = (a: Point, b: Point) => b.atMs - a.atMs || (a.id < b.id ? 1 : -1);

/** A point's time is the median of its copies' capture times, which one skewed clock among three cannot move. */
function toPoints(copies: readonly Claimed[], timeOf: (copy: Claimed) => number = createdAtMs): Point[] {
  return [...Map.groupBy(copies, (copy) => claimOf(copy).restorePoint)]
    .map(([id, members]) => {
      const times = members.map(timeOf).sort((a, b) => a - b);
      const revisions = members.flatMap(({ manifest }) => manifest?.etcd.revision ?? []);
      return {
        id,
        copies: members,
        atMs: times[times.length >> 1] ?? 0,
        revision: revisions.length > 0 ? Math.max(...revisions) : undefined,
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
  dates: ReadonlyMap<Copy, Dated>;
  endedAtMs: number | undefined;
}

/** An adopted copy has no revision on record, so it counts with the first lineage that had not ended by its time. */
function withAdopted(lineages: readonly Lineage[], adopted: readonly Claimed[]): History[] {
  const histories = lineages
    .map(({ copies, endedAtMs }): History => ({
      copies: copies.map(({ copy }) => copy),
      dates: new Map(copies.map((dated) => [dated.copy, dated])),
      endedAtMs,
    }))
    .concat({ copies: [], dates: new Map(), endedAtMs: undefined })
    .sort((a, b) => (a.endedAtMs ?? Number.MAX_VALUE) - (b.endedAtMs ?? Number.MAX_VALUE));
  for (const copy of adopted)
    histories.find(({ endedAtMs = Infinity }) => createdAtMs(copy) < endedAtMs)?.copies.push(copy);
  return histories;
}

/** Where revisions, the nodes' clocks and the store's disagree about which points are the newest, each one's stay. */
function newestByAnyWitness(points: readonly Point[], count: number, dates: History["dates"]): Point[] {
  const byClock = points.toSorted(
    (a, b) => Math.max(...b.copies.map(createdAtMs)) - Math.max(...a.copies.map(createdAtMs)),
  );
  // Only a manifest with a raft index says how long it waited, without which a late upload looks like a slow clock.
  const arrivedLast = points.filter(({ copies }) =>
    copies.some(
      (copy) => copy.manifest?.etcd.raftIndex && (dates.get(copy)?.disputedAtMs ?? 0) > (points[0]?.atMs ?? 0),
    ),
  );
  const isCorrected = points.some(({ copies }) =>
    copies.some((copy) => (dates.get(copy)?.atMs ?? 0) > createdAtMs(copy)),
  );
  return [
    ...newest(points, count),
    ...(isCorrected ? newest(byClock, Math.min(count, 1)) : []),
    ...(arrivedLast.length < points.length ? newest(arrivedLast, Math.min(count, 1)) : []),
  ];
}

/** A node's names only count up, so what it named after this point may be of a later lineage that the dates have hidden. */
function namedAfter(point: Point | undefined, points: readonly Point[]): Point[] {
  const secondsOf = ({ name }: Claimed) => secondsInName(name) ?? 0;
  const isLater = (copy: Claimed) =>
    point?.copies.some(
      (each) => each.manifest && each.manifest.node === copy.manifest?.node && secondsOf(each) < secondsOf(copy),
    );
  const lastName = ({ copies }: Point) => Math.max(...copies.map(secondsOf));
  return points.filter((each) => each !== point && each.copies.some(isLater)).sort((a, b) => lastName(b) - lastName(a));
}

/** Each lineage has its own count, so a wiped cluster cannot push out the backups that would mend it. */
function judgeSound(
  lineages: readonly History[],
  rules: RetentionRules & { keep: number },
  nowMs: number,
): Map<Point, Verdict> {
  const periods = periodsIn(rules.timezone);
  const histories = lineages.map(({ copies, dates, endedAtMs }) => ({
    endedAtMs,
    dates,
    points: toPoints(
      copies.filter((copy) => claimOf(copy).series === rules.series),
      (copy) => dates.get(copy)?.atMs ?? createdAtMs(copy),
    ),
  }));
  const acrossLineages = selectByTiers(histories.flatMap(({ points }) => points).sort(newestFirst), rules, periods);
  const verdicts = new Map<Point, Verdict>();
  for (const { points, dates, endedAtMs } of histories) {
    const expired = endedAtMs !== undefined && nowMs - endedAtMs >= rules.formerLineagesMs;
    const tiers = expired ? acrossLineages : selectByTiers(points, rules, periods);
    const count = expired ? 1 : rules.keep;
    const highestFirst = byRevision(points.toReversed(), ({ revision }) => revision).reverse();
    const counted = new Set(newest(highestFirst, count));
    // Tiers go by time, so without a count nothing else would keep the highest revision.
    const inDoubt = new Set([
      ...newest(highestFirst, 1),
      ...newestByAnyWitness(points, count, dates),
      ...newest(namedAfter(highestFirst[0], points), Math.max(count, 1)),
    ]);
    // Nobody has looked inside an adopted file, so it never displaces the last one that is known to be whole.
    const newestChecked =
      points.some(({ copies }) => !copies.every(isDescribed)) && points.find(({ copies }) => copies.some(isDescribed));
    // An archived copy counts, but takes hours to get back, so it never displaces the last one that is at hand.
    const newestReadable = highestFirst.find(
      ({ copies, counts }) => counts && copies.some(({ archived }) => !archived),
    );
    const countReason = expired ? "NewestOfLineage" : endedAtMs === undefined ? "WithinCount" : "FormerLineage";
    for (const point of points) {
      const reason = counted.has(point)
        ? countReason
        : (tiers.get(point) ??
          (point === newestChecked ? "NewestOfLineage" : inDoubt.has(point) ? "OrderInDoubt" : undefined) ??
          (point === newestReadable && !expired ? "NewestReadable" : undefined));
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
    const lastOfSeries = new Map(copies.map(({ copy }) => [copy.manifest.series, copy]));
    return [...lastOfSeries.values()]
      .filter(({ lineageEndedAt }) => !lineageEndedAt)
      .map((copy) => ({ copy, endedAtMs }));
  });
}

/**
 * Decides the fate of every copy in one place; give them their snapshots' pins and proofs with `withSharedFacts`.
 * The rules are a union: what any of them keeps, stays. `nowMs` is that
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
    ours.filter(
      (copy) =>
        claimOf(copy).series === rules.series && copy.proof?.result === "passed" && flawOf(copy, nowMs) !== "Damaged",
    ),
  );

  const verdictOf = (copy: Copy): Verdict => {
    const kept = (reason: KeepReason): Verdict => ({ action: "keep", reason });
    if (!isClaimed(copy)) return kept(copy.provenance ? "NotAdopted" : "NoManifest");
    const claim = claimOf(copy);
    if (claim.cluster !== rules.cluster) return kept("OtherCluster");
    // Bases follow the window of continuous backup, and no count.
    if (copy.manifest?.base && copy.holder === null) return kept(copy.pinned ? "Pinned" : "WithinWindow");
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
