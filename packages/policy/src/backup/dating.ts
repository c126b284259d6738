// When a snapshot was taken. Revisions order snapshots and clocks only label them, so a label can be overruled.
import { secondsInName } from "@etcdward/contracts";
import { CLOCK_TOLERANCE_MS, type Described } from "./soundness.ts";

/** A second witness that is later than this speaks against the node's clock. */
const WITNESS_TOLERANCE_MS = 30_000;

export interface Dated {
  copy: Described;
  atMs: number;
  /** The second witness's time, where it contradicts the node's clock. */
  disputedAtMs?: number;
}

/** The store's clock; or on a disk the name, since a node never names a snapshot earlier than its last. */
function secondWitnessMs({ witnessedAt, holder, storedAt, name }: Described, nowMs: number): number {
  if (witnessedAt ?? holder === null) return Date.parse(witnessedAt ?? storedAt);
  const namedMs = (secondsInName(name) ?? 0) * 1000;
  return namedMs > nowMs + CLOCK_TOLERANCE_MS ? 0 : namedMs;
}

/** How many of the list, which is oldest first, are no later than this. */
function countUntil(list: readonly Dated[], atMs: number): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((list[middle]?.atMs ?? 0) <= atMs) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Dates copies of one etcd cluster id by their nodes' clocks. The exception is a snapshot that the store received
 * long after, and that holds more than those taken meanwhile: its node's clock was behind, and the store's stands in.
 */
export function dateCopies(copies: readonly Described[], nowMs: number): Dated[] {
  const dated = copies.map((copy): Dated => {
    const witnessMs = secondWitnessMs(copy, nowMs);
    const isDisputed = witnessMs - Date.parse(copy.manifest.finishedAt) > WITNESS_TOLERANCE_MS;
    return { copy, atMs: Date.parse(copy.manifest.createdAt), ...(isDisputed && { disputedAtMs: witnessMs }) };
  });
  const agreed = dated.filter(({ disputedAtMs }) => disputedAtMs === undefined).sort((a, b) => a.atMs - b.atMs);
  const revisionAt = (index: number) => agreed[index]?.copy.manifest.etcd.revision;
  return dated.map((each) => {
    const { copy, atMs, disputedAtMs } = each;
    if (disputedAtMs === undefined) return each;
    // A name has only whole seconds, and so may a store.
    const [byClock, byWitness] = [countUntil(agreed, atMs), countUntil(agreed, disputedAtMs + 1000)];
    const { revision } = copy.manifest.etcd;
    const [before = 0, after = Infinity] = [revisionAt(byClock - 1), revisionAt(byClock)];
    const fitsByClock = before <= revision && (revision <= after || after < before);
    const fitsByWitness = byWitness > byClock && (revisionAt(countUntil(agreed, disputedAtMs) - 1) ?? 0) <= revision;
    return !fitsByClock && fitsByWitness ? { ...each, atMs: disputedAtMs } : each;
  });
}

/**
 * A node's names only count up, whatever its clock does, so no snapshot is earlier than one that its node named before
 * it. Revisions cannot show that after a wipe, when the low revision seems to confirm a date that is too early.
 */
export function inEachNodesOrder(all: readonly Dated[]): Dated[] {
  return [...Map.groupBy(all, ({ copy }) => copy.manifest.node).values()].flatMap((ofNode) => {
    let previousMs = -Infinity;
    return ofNode
      .map((dated) => ({ dated, seconds: secondsInName(dated.copy.name) ?? 0 }))
      .sort((a, b) => a.seconds - b.seconds || a.dated.atMs - b.dated.atMs)
      .map(({ dated }) => {
        const { holder, storedAt } = dated.copy;
        // A node that has lost its stateDir starts counting again. What a store already had was not taken later.
        const wasStoredBefore = holder === null && Date.parse(storedAt) + CLOCK_TOLERANCE_MS < previousMs;
        if (dated.atMs < previousMs && !wasStoredBefore) return { ...dated, atMs: ++previousMs };
        previousMs = Math.max(previousMs, dated.atMs);
        return dated;
      });
  });
}

/** Puts the items that have a revision in its order, among themselves. The others keep their places. */
export function byRevision<T>(oldestFirst: readonly T[], revisionOf: (item: T) => number | undefined): T[] {
  const known = oldestFirst.filter((item) => revisionOf(item) !== undefined);
  const sorted = known.sort((a, b) => (revisionOf(a) ?? 0) - (revisionOf(b) ?? 0)).values();
  return oldestFirst.map((item) => (revisionOf(item) === undefined ? item : (sorted.next().value as T)));
}
