// Which backup to restore. It follows docs/disaster-recovery.md.
import { DATA_LOST, type ListedSnapshot, type StatusOutput } from "@etcdward/contracts";
import { FLAWED } from "./copies.ts";
import type { Inventory, Source } from "./inventory.ts";

/** An agent that starts on a wiped member may take a snapshot in the moment in which it notices the wipe. */
const NOTICING_MS = 60_000;

export type Choice = Source & { why: "Newest" | "Survivor" | "BeforeTheLoss" };

export interface Circumstances {
  /** False also when nobody can tell, as once every member has been stopped for the restore. */
  hasQuorum: boolean;
  /** When a wipe was noticed that nobody has acknowledged. */
  lostAtMs: number | undefined;
}

export function circumstancesOf(status: StatusOutput | undefined): Circumstances {
  const loss = status?.problems.find(({ id, severity }) => id === DATA_LOST && severity === "critical");
  return { hasQuorum: status?.quorum === true, lostAtMs: loss && Date.parse(loss.since) };
}

function beforeTheLoss({ snapshots, isStored, furtherAlong }: Inventory, lostAtMs: number) {
  const before = snapshots.findLast((each) => Date.parse(each.createdAt) < lostAtMs && isStored(each));
  if (!before || !furtherAlong || furtherAlong.lineage === before.lineage) return before;
  const first = snapshots.find(({ lineage }) => lineage === before.lineage) ?? before;
  return Date.parse(first.createdAt) > lostAtMs - NOTICING_MS ? furtherAlong : before;
}

/** Of those saved without quorum since `sound`, the one that got furthest. A member that was cut off earlier has less. */
function survivorAfter({ snapshots, copiesOf }: Inventory, sound: ListedSnapshot | undefined) {
  return snapshots
    .slice(sound ? snapshots.lastIndexOf(sound) + 1 : 0)
    .filter((each) => each.sound === false && (each.revision ?? 0) >= (sound?.revision ?? 0))
    .filter((each) => copiesOf(each).some(({ state }) => state === FLAWED.NoQuorum))
    .sort((a, b) => (a.revision ?? 0) - (b.revision ?? 0))
    .at(-1);
}

export function chooseRestore(inventory: Inventory, { hasQuorum, lostAtMs }: Circumstances): Choice | undefined {
  const { snapshots, isStored } = inventory;
  const choose = (why: Choice["why"], among: ListedSnapshot[]) => {
    const source = inventory.sourceAmong(among);
    return source && { ...source, why };
  };
  const withSiblings = (snapshot: ListedSnapshot) =>
    inventory.pointOf(snapshot).snapshots.filter(({ lineage }) => lineage === snapshot.lineage);

  // With the store out of reach, the newest that was seen there or on a disk is still the one to go for.
  const newestSound = snapshots.findLast(({ sound }) => sound);
  const newest = snapshots.findLast(isStored) ?? newestSound;
  if (lostAtMs !== undefined) {
    const before =
      beforeTheLoss(inventory, lostAtMs) ??
      snapshots.findLast(({ sound, createdAt }) => sound && Date.parse(createdAt) < lostAtMs);
    return before && choose("BeforeTheLoss", withSiblings(before));
  }
  const survivor = hasQuorum ? undefined : survivorAfter(inventory, newestSound);
  if (survivor) return choose("Survivor", [survivor]);
  return newest && choose("Newest", withSiblings(newest));
}
