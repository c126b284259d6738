// What one member's own figures say about defragmenting it.
import { type Alarm, type Failure, formatSize, type Impasse } from "@etcdward/contracts";
import { isVersionAtLeast } from "./versions.ts";

/** A database above this share of its quota would raise NOSPACE again within moments. */
const ROOM_SHARE = 0.9;
/** Under a standing NOSPACE, deletes still make history that compaction could free. It is tried this rarely. */
const RECOMPACT_AFTER_MS = 600_000;
/** etcd keeps two log files of 64 MB allocated, and needs room for the next while the copy is made. */
const MOST_DISK_MARGIN_BYTES = 128 * 1024 ** 2;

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
export const hasRoom = (bytes: number, quota: number) => bytes < quota * ROOM_SHARE;

/** Also a member without an alarm of its own, if it would raise one as soon as writes resumed. */
export const isOutOfSpace = (figures: Figures) =>
  hasOwnNoSpace(figures) ||
  (figures.alarms.some(({ alarm }) => alarm === "NOSPACE") &&
    figures.quota !== null &&
    !hasRoom(figures.dbSize, figures.quota));

/** Why it is not worth defragmenting, or undefined if it is. Before a compaction, the free share says nothing. */
export function belowThresholds(
  figures: Figures,
  limits: { minFreeRatio: number; minSize: number },
  compacting = false,
): Failure | undefined {
  const { dbSize, dbSizeInUse } = figures;
  const freeRatio = 1 - dbSizeInUse / dbSize;
  if (isOutOfSpace(figures) || (dbSize >= limits.minSize && (compacting || freeRatio >= limits.minFreeRatio)))
    return undefined;
  return {
    reason: "BelowThreshold",
    message: `${Math.round(freeRatio * 100)}% of ${formatSize(dbSize)} is free, and the thresholds are ${Math.round(limits.minFreeRatio * 100)}% and ${formatSize(limits.minSize)}`,
    remedy: "Nothing, or use --force.",
  };
}

/** Whether to try the cure for NOSPACE. After one that did not help, only a change is worth another. */
export function wantsCure(
  figures: Figures,
  mode: "defrag" | "compact" | "off",
  impasse: Impasse | null,
  nowMs: number,
): boolean {
  if (mode === "off" || !isOutOfSpace(figures)) return false;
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
