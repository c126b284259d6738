// What to suggest when a snapshot turns out to be damaged.
import { type Copy, secondsInName } from "@etcdward/contracts";
import { flawOf } from "./soundness.ts";

export interface Alternative {
  copy: Copy;
  reason: "SameMoment" | "Earlier" | "Later" | "Newest";
}

const timeOf = ({ manifest, storedAt }: Copy) => Date.parse(manifest?.createdAt ?? storedAt);

/**
 * At most one copy for each reason, of the same cluster and not known to be flawed. Another copy of the damaged one's
 * moment may share its fault, so its neighbours in time are named too.
 */
export function findAlternatives(
  damaged: Pick<Copy, "name" | "location" | "manifest">,
  copies: readonly Copy[],
  nowMs: number,
): Alternative[] {
  const isKin = ({ location, manifest }: Copy) =>
    location !== damaged.location && (!damaged.manifest || manifest?.cluster === damaged.manifest.cluster);
  const isSameMoment = ({ manifest, name }: Copy) =>
    name === damaged.name || (manifest !== null && manifest.restorePoint === damaged.manifest?.restorePoint);
  const damagedAtMs = damaged.manifest
    ? Date.parse(damaged.manifest.createdAt)
    : (secondsInName(damaged.name) ?? Infinity) * 1000;

  const newestFirst = copies
    .filter((copy) => isKin(copy) && !copy.archived && !flawOf(copy, nowMs))
    .sort((a, b) => timeOf(b) - timeOf(a));
  const others = newestFirst.filter((copy) => !isSameMoment(copy));
  const later = others.filter((copy) => timeOf(copy) >= damagedAtMs);
  const candidates = [
    ["SameMoment", newestFirst.find(isSameMoment)],
    ["Earlier", others.find((copy) => timeOf(copy) < damagedAtMs)],
    ["Later", later.at(-1)],
    ["Newest", later.length > 1 ? later[0] : undefined],
  ] as const;
  return candidates.flatMap(([reason, copy]) => (copy ? { copy, reason } : []));
}
