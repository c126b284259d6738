import type { BackupPlan, ListedSnapshot } from "@etcdward/contracts";
import { judgeFreshness } from "../backup/freshness.ts";

export interface DamagedCopy {
  snapshot: string;
  /** A destination's name, or `local`. */
  place: string;
  location: string;
  /** The node that took the snapshot. */
  node: string | null;
  /** Where it is whole: in some destination, only on that node's disk, or nowhere. */
  whole: "stored" | "local" | null;
  pinned: boolean;
}

/** The little that problems need of an inventory, which may be large. */
export interface BackupSummary {
  lastStoredAt: string | null;
  overdue: boolean;
  firstStoredAt: string | null;
  lastProvenAt: string | null;
  /** Newest first. */
  damaged: DamagedCopy[];
}

function damageOf({ name, node, pinned, copies }: ListedSnapshot): DamagedCopy[] {
  const others = copies.filter(({ damaged, archived }) => !damaged && !archived);
  const whole = others.some(({ destination }) => destination !== "local") ? "stored" : others[0] ? "local" : null;
  return copies.flatMap(({ damaged, destination: place = "s3", location }) =>
    damaged ? { snapshot: name, place, location, node, whole, pinned } : [],
  );
}

/** `snapshots` are oldest first. */
export function summariseBackups(
  snapshots: readonly ListedSnapshot[],
  cluster: string,
  plans: readonly Omit<BackupPlan, "series">[],
  nowMs: number,
): BackupSummary {
  const ours = snapshots.filter((each) => each.cluster === cluster);
  return {
    ...judgeFreshness(ours, cluster, plans, nowMs),
    firstStoredAt: ours.find(({ sound }) => sound)?.createdAt ?? null,
    lastProvenAt: ours.reduce<string | null>(
      (last, { provenAt }) => (provenAt && provenAt > (last ?? "") ? provenAt : last),
      null,
    ),
    damaged: ours
      .filter(({ copies }) => copies.some(({ damaged }) => damaged))
      .reverse()
      .flatMap(damageOf),
  };
}
