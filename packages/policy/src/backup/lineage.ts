// A lineage is one unbroken history of an etcd cluster. A wipe or a restore starts another, often with the same ids.
import { secondsInName } from "@etcdward/contracts";
import { atOnce, mapInSteps, type Steps } from "../steps.ts";
import { type Dated, dateCopies, inEachNodesOrder } from "./dating.ts";
import { type Described, flawOf } from "./soundness.ts";

/** Where the applied index is not on record: twice as far as etcd lets it fall behind the raft index. */
const UNAPPLIED_ENTRIES = 10_000;
/** Where the raft index is not on record: faster than any etcd writes for long, or nearly the usual bump. */
const MOST_WRITES_PER_MS = 10;
const [SMALLEST_JUMP, CERTAIN_JUMP] = [1_000_000, 900_000_000];

export interface Lineage {
  /** The etcd cluster id and `number`, as in `cdf818194e3a8c32.1`. */
  id: string;
  number: number;
  /** Its sound copies, oldest first. */
  copies: Dated[];
  /** When the next lineage was first seen; undefined for the current one. */
  endedAtMs: number | undefined;
  /** It ended although the cluster id stayed. */
  rewound: boolean;
}

/** Within one history the revision and the raft index only rise, and each revision takes an entry of the log. */
function canFollow(earlier: Dated, later: Dated): boolean {
  const [a, b] = [earlier.copy.manifest.etcd, later.copy.manifest.etcd];
  const writes = b.revision - a.revision;
  if (writes < 0) return false;
  if (a.raftIndex !== undefined && b.raftIndex !== undefined)
    return b.raftIndex >= a.raftIndex && writes <= b.raftIndex - (a.appliedIndex ?? a.raftIndex - UNAPPLIED_ENTRIES);
  return writes < Math.min(CERTAIN_JUMP, Math.max(SMALLEST_JUMP, (later.atMs - earlier.atMs) * MOST_WRITES_PER_MS));
}

/**
 * Was `earlier` surely taken first? One node's names only count up, whatever its clock does. Between nodes, clocks
 * differ, so the order counts only if the store saw the same order.
 */
function cameFirst(earlier: Dated, later: Dated): boolean {
  const [a, b] = [earlier.copy, later.copy];
  if (a.manifest.node === b.manifest.node) return (secondsInName(a.name) ?? 0) <= (secondsInName(b.name) ?? Infinity);
  return (
    a.manifest.restorePoint !== b.manifest.restorePoint &&
    earlier.atMs + Date.parse(a.manifest.finishedAt) - Date.parse(a.manifest.createdAt) < later.atMs &&
    Date.parse(a.witnessedAt ?? a.storedAt) < Date.parse(b.witnessedAt ?? b.storedAt)
  );
}

const isBreak = (earlier: Dated | undefined, later: Dated) =>
  earlier !== undefined && !canFollow(earlier, later) && cameFirst(earlier, later);

interface Run {
  number: number;
  copies: Dated[];
  recordedEndMs: number;
}

/** Splits one etcd cluster id's snapshots wherever history breaks, or an earlier pass recorded that it did. */
function splitAtBreaks(copies: readonly Dated[]): Run[] {
  const runs: Run[] = [];
  const latestOfNode = new Map<string, Dated>();
  let highest: Dated | undefined;
  for (const dated of copies) {
    const { manifest, lineageEndedAt, lineageNumber = 0 } = dated.copy;
    let run = runs.at(-1);
    if (
      !run ||
      dated.atMs >= run.recordedEndMs ||
      isBreak(latestOfNode.get(manifest.node), dated) ||
      isBreak(highest, dated)
    ) {
      run = { number: (run?.number ?? 0) + 1, copies: [], recordedEndMs: Infinity };
      runs.push(run);
      latestOfNode.clear();
      highest = undefined;
    }
    run.copies.push(dated);
    run.number = Math.max(run.number, lineageNumber);
    latestOfNode.set(manifest.node, dated);
    if (!highest || manifest.etcd.revision > highest.copy.manifest.etcd.revision) highest = dated;
    if (lineageEndedAt) run.recordedEndMs = Date.parse(lineageEndedAt);
  }
  return runs;
}

const inOrder = (a: Dated, b: Dated) =>
  a.atMs - b.atMs || a.copy.manifest.etcd.revision - b.copy.manifest.etcd.revision;

/** The lineages among one cluster's copies, of all series together. Unsound copies belong to none. */
export const findLineages = (copies: readonly Described[], nowMs: number) => atOnce(findingLineages(copies, nowMs));

export function* findingLineages(copies: readonly Described[], nowMs: number): Steps<Lineage[]> {
  const sound = (yield* mapInSteps(copies, (copy) => (flawOf(copy, nowMs) ? [] : copy))).flat();
  const idOf = ({ manifest }: Described) => manifest.etcd.clusterId;
  const dates = [...Map.groupBy(sound, idOf).values()].flatMap((sameId) => dateCopies(sameId, nowMs));
  yield;
  const all = inEachNodesOrder(dates).sort(inOrder);
  yield;
  // By id first: a wiped member that answers as its own cluster must not start a lineage at every slot.
  const byId = [...Map.groupBy(all, ({ copy }) => idOf(copy))];
  const position = new Map(all.map((dated, index) => [dated, index]));
  const newestPoint = all.at(-1)?.copy.manifest.restorePoint;
  yield;
  return byId.flatMap(([clusterId, sameId]) =>
    splitAtBreaks(sameId).map((run, index, runs) => {
      const last = run.copies.at(-1);
      const current = index === runs.length - 1 && last?.copy.manifest.restorePoint === newestPoint;
      const successor = last && all[(position.get(last) ?? 0) + 1];
      return {
        id: `${clusterId}.${run.number}`,
        number: run.number,
        copies: run.copies,
        endedAtMs: current ? undefined : Math.min(run.recordedEndMs, successor?.atMs ?? Infinity),
        rewound: index < runs.length - 1,
      };
    }),
  );
}
