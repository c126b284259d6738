// What one member's own figures say about defragmenting it.
import { type Alarm, type Failure, formatSize, type Impasse } from "@etcdward/contracts";
import { isVersionAtLeast } from "../versions.ts";

/** A database above this share of its quota would raise NOSPACE again within moments. */
const ROOM_SHARE = 0.9;
/** From this share of its quota, a database is a problem. */
const NEAR_SHARE = 0.8;
/** Near the quota, an agent starts a defragmentation by itself only to gain this share of it. */
const WORTHWHILE_SHARE = 0.05;
/** Under a standing NOSPACE, deletes still make history that compaction could free. It is tried this rarely. */
const RECOMPACT_AFTER_MS = 600_000;
/** etcd keeps two log files of 64 MB allocated, and needs room for the next while the copy is made. */
const MOST_DISK_MARGIN_BYTES = 128 * 1024 ** 2;
const SLOWEST_COMPACTION_BYTES_PER_S = 2 * 1024 ** 2;

export interface Figures {
  memberId: string;
  revision: number;
  dbSize: number;
  dbSizeInUse: number;
  quota: number | null;
  alarms: readonly Alarm[];
}

export const hasOwnNoSpace = ({ alarms, memberId }: Pick<Figures, "alarms" | "memberId">) =>
  alarms.some((each) => each.alarm === "NOSPACE" && each.memberId === memberId);
export const isCorrupt = ({ alarms }: Pick<Figures, "alarms">) => alarms.some(({ alarm }) => alarm === "CORRUPT");
export const hasRoom = (bytes: number, quota: number) => bytes < quota * ROOM_SHARE;
export const isNearQuota = (bytes: number, quota: number | null) => quota !== null && bytes >= quota * NEAR_SHARE;

/** Also a member without an alarm of its own, if it would raise one soon after writes resumed. */
export const isOutOfSpace = (figures: Figures) =>
  hasOwnNoSpace(figures) ||
  (figures.alarms.some(({ alarm }) => alarm === "NOSPACE") && isNearQuota(figures.dbSize, figures.quota));

export type Filler = "FreeSpace" | "History" | "LiveData";

/** Of a database near its quota: the least that has to go. Undefined if history and live data cannot be told apart. */
export function whatFills(sizes: {
  dbSizeInUse: number;
  liveBytes?: number | undefined;
  quota: number | null;
}): Filler | undefined {
  const { dbSizeInUse, liveBytes, quota } = sizes;
  if (!isNearQuota(dbSizeInUse, quota)) return "FreeSpace";
  if (liveBytes === undefined) return undefined;
  return isNearQuota(liveBytes, quota) ? "LiveData" : "History";
}

/** What to say of a database that a defragmentation has left near its quota. */
export function stillFull(dbSize: number, quota: number, liveBytes: number | undefined): Omit<Failure, "reason"> {
  const message = `after defragmenting, the database still takes ${formatSize(dbSize)} of its quota of ${formatSize(quota)}`;
  const deleteOrRaise =
    "delete keys and then run `etcdward defrag --compact`, or raise etcd's --quota-backend-bytes on every member";
  const filler = whatFills({ dbSizeInUse: dbSize, liveBytes, quota });
  if (filler === "LiveData")
    return { message: `${message}, and live data fills it`, remedy: `Only two things help: ${deleteOrRaise}.` };
  const compact = "`etcdward defrag --compact`, which discards all history";
  if (filler === "History")
    return {
      message: `${message}, and about ${formatSize(dbSize - (liveBytes ?? 0))} of that is history`,
      remedy: `Run ${compact}.`,
    };
  return { message, remedy: `If that is history, run ${compact}. If it is live data, ${deleteOrRaise}.` };
}

interface Thresholds {
  minFreeRatio: number;
  minSize: number;
}

/** Why it is not worth defragmenting, or undefined if it is. Before a compaction, the free share says nothing. */
export function belowThresholds(figures: Figures, limits: Thresholds, compacting = false): Failure | undefined {
  const { dbSize, dbSizeInUse, quota } = figures;
  if (hasOwnNoSpace(figures) || isNearQuota(dbSize, quota)) return undefined;
  const skip = (message: string) => ({
    reason: "BelowThreshold",
    message,
    remedy: "Use --force to defragment it anyway.",
  });
  if (dbSize < limits.minSize)
    return skip(`the database is under ${formatSize(limits.minSize).replace(".0 ", " ")} (maintenance.minSize)`);
  const freeRatio = 1 - dbSizeInUse / dbSize;
  if (compacting || freeRatio >= limits.minFreeRatio) return undefined;
  return skip(
    `only ${Math.floor(freeRatio * 100)}% of the database is free space, which is under ${Math.round(limits.minFreeRatio * 100)}% (maintenance.minFreeRatio)`,
  );
}

/** Whether a start or a slot is to lead to one. A database full of data would be defragmented at each, for nothing. */
export function isWorthDefragmenting(figures: Figures, limits: Thresholds): boolean {
  const { dbSize, dbSizeInUse, quota } = figures;
  if (isNearQuota(dbSize, quota) && dbSize - dbSizeInUse >= (quota ?? 0) * WORTHWHILE_SHARE) return true;
  return belowThresholds({ ...figures, quota: null, alarms: [] }, limits) === undefined;
}

/** Why a request is answered without a defragmentation, if it is. Under CORRUPT it is deferred instead, whatever the sizes. */
export function reasonToSkip(
  member: { learner: boolean; figures: Figures | undefined },
  limits: Thresholds,
  { force, compact }: { force: boolean; compact: boolean },
): Failure | undefined {
  const { learner, figures } = member;
  if (learner)
    return {
      reason: "Learner",
      message: "its member is a learner, which cannot be defragmented",
      remedy: "Promote it first.",
    };
  return force || !figures || isCorrupt(figures) ? undefined : belowThresholds(figures, limits, compact);
}

/**
 * Whether to try the cure for NOSPACE. After one that did not help, only a change is worth another.
 * A member that `isWaiting` for its cure keeps wanting it when another's has cleared the alarm.
 */
export function wantsCure(
  figures: Figures,
  mode: "defrag" | "compact" | "off",
  impasse: Impasse | null,
  nowMs: number,
  isWaiting = false,
): boolean {
  const needsRoom = isOutOfSpace(figures) || (isWaiting && isNearQuota(figures.dbSize, figures.quota));
  if (mode === "off" || !needsRoom) return false;
  if (!impasse) return true;
  if (impasse.failure.reason === "Interrupted") return Math.abs(nowMs - impasse.atMs) > RECOMPACT_AFTER_MS;
  const quotaRose = figures.quota !== null && impasse.quota !== null && figures.quota > impasse.quota;
  const dataShrank = figures.dbSizeInUse < impasse.dbSizeInUse * ROOM_SHARE;
  return (
    quotaRose ||
    dataShrank ||
    (mode === "compact" && figures.revision !== impasse.revision && Math.abs(nowMs - impasse.atMs) > RECOMPACT_AFTER_MS)
  );
}

/** etcd writes a second copy of what is in use beside the first. */
export const diskNeed = (dbSizeInUse: number, reserveBytes: number) => ({
  workBytes: Math.ceil(dbSizeInUse * 1.1),
  reserveBytes: Math.min(reserveBytes, MOST_DISK_MARGIN_BYTES),
});

/** A compaction shows no progress, so it gets the patience for any silence, and more for the history it may have to walk. */
export const compactionDeadlineMs = (dbSizeInUse: number, idleTimeoutMs: number) =>
  idleTimeoutMs + Math.ceil((dbSizeInUse / SLOWEST_COMPACTION_BYTES_PER_S) * 1000);

/** The first release of each line in which a defragmentation cannot corrupt a member that is applying a raft snapshot. */
const FIXED_IN: Record<string, string> = { "3.4": "3.4.38", "3.5": "3.5.23", "3.6": "3.6.5" };

export function defragBugIn(version: string): string | undefined {
  const isBefore = (other: string) => !isVersionAtLeast(version, other);
  const fixed = FIXED_IN[version.split(".", 2).join(".")];
  if (!fixed || !isBefore(fixed)) return undefined;
  const crash =
    version.startsWith("3.5.") && isBefore("3.5.6") ? ", and lose track of its revision if it crashes during one" : "";
  return `etcd ${version} can corrupt a member whose defragmentation overlaps a raft snapshot${crash}; upgrade to ${fixed} or later`;
}
