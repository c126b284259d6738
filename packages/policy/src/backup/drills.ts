import type { Copy } from "@etcdward/contracts";
import { buildCatalog } from "./catalog.ts";
import { type Described, flawOf, isDescribed } from "./soundness.ts";

/**
 * A copy of the newest of this cluster's snapshots that is not known to be flawed: the one that a restore would reach
 * for. `turn` is any whole number that varies, so that each destination gets its share.
 */
export function chooseDrillCopy(
  copies: readonly Copy[],
  cluster: string,
  nowMs: number,
  turn = 0,
): Described | undefined {
  const usable = copies
    .filter(isDescribed)
    .filter((copy) => copy.manifest.cluster === cluster && !flawOf(copy, nowMs) && !copy.archived);
  const newest = buildCatalog(usable, () => true, nowMs).at(-1);
  const ofNewest = usable.filter(({ name }) => name === newest?.name);
  return ofNewest[turn % ofNewest.length];
}
