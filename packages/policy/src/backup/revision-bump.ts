/** etcd's own example: about a week of 1,500 writes a second. */
export const USUAL_BUMP = 1_000_000_000;

/**
 * How far to raise a restored revision, so that it lands at least half the usual bump above the highest one known.
 * It is a whole number of usual bumps, so that members which know of different snapshots nearly always agree.
 */
export const bumpAbove = (revision: number, highestKnown: number) =>
  USUAL_BUMP * (1 + Math.round(Math.max(0, highestKnown - revision) / USUAL_BUMP));
