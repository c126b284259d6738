// A lineage is one unbroken history of an etcd cluster. A wipe or a restore starts another, often with the same ids.
import { type Described, flawOf } from "./soundness.ts";

export interface Lineage {
  /** The etcd cluster id and a count, as in `cdf818194e3a8c32.1`. */
  id: string;
  /** Its sound copies, oldest first. */
  copies: Described[];
  /** When the next lineage was first seen; undefined for the current one. */
  endedAtMs: number | undefined;
  /** It ended because the revision fell, under the same cluster id. */
  rewound: boolean;
}

interface Mark {
  copy: Described;
  createdAtMs: number;
  revision: number;
}

/**
 * Does `later` show that history went backwards since `earlier`? One node's clock orders its own snapshots. Between
 * nodes, clocks differ, so the order counts only if the store saw the same order.
 */
function wentBack(earlier: Mark | undefined, later: Mark): boolean {
  if (!earlier || earlier.revision <= later.revision) return false;
  const [a, b] = [earlier.copy, later.copy];
  if (a.manifest.node === b.manifest.node) return true;
  return (
    a.manifest.restorePoint !== b.manifest.restorePoint &&
    Date.parse(a.manifest.finishedAt) < later.createdAtMs &&
    Date.parse(a.storedAt) < Date.parse(b.storedAt)
  );
}

interface Run {
  id: string;
  marks: Mark[];
  recordedEndMs: number;
}

/** Splits one etcd cluster id's snapshots wherever the revision falls, or an earlier pass recorded that it did. */
function splitAtBreaks(clusterId: string, marks: readonly Mark[]): Run[] {
  const runs: Run[] = [];
  const latestOfNode = new Map<string, Mark>();
  let highest: Mark | undefined;
  for (const mark of marks) {
    const { node } = mark.copy.manifest;
    let run = runs.at(-1);
    if (
      !run ||
      mark.createdAtMs >= run.recordedEndMs ||
      wentBack(latestOfNode.get(node), mark) ||
      wentBack(highest, mark)
    ) {
      run = { id: `${clusterId}.${runs.length + 1}`, marks: [], recordedEndMs: Infinity };
      runs.push(run);
      latestOfNode.clear();
      highest = undefined;
    }
    run.marks.push(mark);
    latestOfNode.set(node, mark);
    if (!highest || mark.revision > highest.revision) highest = mark;
    if (mark.copy.lineageEndedAt) run.recordedEndMs = Date.parse(mark.copy.lineageEndedAt);
  }
  return runs;
}

/** The lineages among one cluster's copies, of all series together. Unsound copies belong to none. */
export function findLineages(copies: readonly Described[], nowMs: number): Lineage[] {
  const marks = copies
    .filter((copy) => !flawOf(copy, nowMs))
    .map((copy) => ({ copy, createdAtMs: Date.parse(copy.manifest.createdAt), revision: copy.manifest.etcd.revision }))
    .sort((a, b) => a.createdAtMs - b.createdAtMs || a.revision - b.revision);
  const position = new Map(marks.map((mark, index) => [mark, index]));
  const newestPoint = marks.at(-1)?.copy.manifest.restorePoint;
  // By id first: a wiped member that answers as its own cluster must not start a lineage at every slot.
  const byId = Map.groupBy(marks, ({ copy }) => copy.manifest.etcd.clusterId);
  return [...byId].flatMap(([clusterId, sameId]) =>
    splitAtBreaks(clusterId, sameId).map((run, index, runs) => {
      const last = run.marks.at(-1);
      const current = index === runs.length - 1 && last?.copy.manifest.restorePoint === newestPoint;
      const successor = last && marks[(position.get(last) ?? 0) + 1];
      const endMs = Math.min(run.recordedEndMs, successor?.createdAtMs ?? Infinity);
      return {
        id: run.id,
        copies: run.marks.map(({ copy }) => copy),
        endedAtMs: current ? undefined : endMs,
        rewound: index < runs.length - 1,
      };
    }),
  );
}
