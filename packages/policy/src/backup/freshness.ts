import type { BackupPlan, ListedSnapshot } from "@etcdward/contracts";
import { parseSchedule } from "../schedule/schedule.ts";
import { isOverdue } from "../schedule/slots.ts";

const isAvailable = ({ copies }: ListedSnapshot, offNode = false) =>
  copies.some(
    ({ state, destination, damaged, archived }) =>
      state === "available" && !damaged && !archived && !(offNode && destination === "local"),
  );

export type Latest =
  | { kind: "found"; snapshot: ListedSnapshot }
  | { kind: "none" }
  | { kind: "ambiguous"; reason: "SeveralClusters" | "FormerLineage"; candidates: ListedSnapshot[] };

/**
 * The newest sound, reachable snapshot of any series, from a list that is oldest first. It refuses to guess between
 * clusters, or when a former lineage got further: the newest may then be a backup of the wiped cluster.
 */
export function chooseLatest(snapshots: readonly ListedSnapshot[]): Latest {
  const usable = snapshots.filter((snapshot) => snapshot.sound && isAvailable(snapshot));
  const snapshot = usable.at(-1);
  if (!snapshot) return { kind: "none" };
  const newestBy = (key: "cluster" | "lineage") => [...new Map(usable.map((each) => [each[key], each])).values()];
  const clusters = newestBy("cluster");
  if (clusters.length > 1) return { kind: "ambiguous", reason: "SeveralClusters", candidates: clusters };
  const further = newestBy("lineage").filter(({ revision }) => (revision ?? 0) > (snapshot.revision ?? 0));
  return further.length > 0
    ? { kind: "ambiguous", reason: "FormerLineage", candidates: [...further, snapshot] }
    : { kind: "found", snapshot };
}

/**
 * When the cluster was last backed up, and whether that is late by any agent's schedule. Only a sound copy that can
 * be reached counts, and where agents upload, only one in a destination.
 */
export function judgeFreshness(
  snapshots: readonly ListedSnapshot[],
  cluster: string,
  plans: readonly Omit<BackupPlan, "series">[],
  nowMs: number,
) {
  const offNode = plans.some(({ destination }) => destination);
  const stored = snapshots.filter((each) => each.cluster === cluster && each.sound && isAvailable(each, offNode));
  // Not the last of the list, whose clock may have been behind.
  const lastStoredAt = stored.reduce<string | null>(
    (newest, { createdAt }) => (newest && Date.parse(newest) > Date.parse(createdAt) ? newest : createdAt),
    null,
  );
  const lastStoredAtMs = lastStoredAt === null ? undefined : Date.parse(lastStoredAt);
  const overdue = plans.some((plan) => {
    try {
      return (
        plan.schedule !== "off" &&
        isOverdue(parseSchedule(plan.schedule, plan.timezone), { ...plan, lastStoredAtMs }, nowMs)
      );
    } catch {
      // A schedule from a later release.
      return false;
    }
  });
  return { lastStoredAt, overdue };
}
