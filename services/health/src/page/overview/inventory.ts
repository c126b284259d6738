// The inventory as restore points, and which copy of one to restore from.
import type { Copy, CopyView, ListedSnapshot } from "@etcdward/contracts";
import { chooseLatest } from "@etcdward/policy";
import { COPY_STATES, describeCopies, FLAWED, isInDestination, isUsable } from "./copies.ts";

export interface Holdings {
  cluster: string;
  /** Oldest first, as `buildCatalog` gives them. That order is by revision, and holds even where a clock was wrong. */
  snapshots: readonly ListedSnapshot[];
  copies: readonly Copy[];
  /** The names of those that agents upload to. With any, a copy on a disk does not count as stored. */
  destinations: readonly string[];
}

export interface Point {
  id: string;
  /** 0 for the newest. */
  rank: number;
  /** Newest first. */
  snapshots: [ListedSnapshot, ...ListedSnapshot[]];
}

export interface Source {
  snapshot: ListedSnapshot;
  copy: CopyView;
}

const idOf = ({ series, restorePoint, name }: ListedSnapshot) =>
  restorePoint ? `point ${series} ${restorePoint}` : `file ${name}`;

/** The best first. A copy in a state that is not listed has a flaw, and is the last resort. */
const READINESS: CopyView["state"][] = [
  COPY_STATES.available,
  COPY_STATES.unchecked,
  COPY_STATES.archived,
  COPY_STATES.unreachable,
];
const rankOf = ({ state }: CopyView) => (READINESS.includes(state) ? READINESS.indexOf(state) : READINESS.length);

/** Built once for each change of the inventory, so that a request need not walk it. */
export class Inventory {
  readonly destinations: readonly string[];
  /** This cluster's, oldest first. */
  readonly snapshots: readonly ListedSnapshot[];
  readonly ofOtherClusters: number;
  /** Newest first. */
  readonly points: Point[];
  readonly pinned: Point[];
  readonly newestProven: Point | undefined;
  /** The newest snapshot, from before a wipe or restore, that holds a higher revision than the newest of all. */
  readonly furtherAlong: ListedSnapshot | undefined;
  readonly #byId: Map<string, Point>;
  readonly #records: Map<string, Copy[]>;
  /** By destination: the rank of the newest sound point that it holds. */
  readonly #newestIn: Map<string, number>;
  readonly #nowMs: number;

  constructor({ cluster, snapshots, copies, destinations }: Holdings, nowMs: number) {
    this.#nowMs = nowMs;
    this.#records = Map.groupBy(copies, ({ name }) => name);
    this.destinations = destinations;
    this.snapshots = snapshots.filter((each) => each.cluster === cluster || each.cluster === null);
    this.ofOtherClusters = snapshots.length - this.snapshots.length;
    this.points = [...Map.groupBy(this.snapshots.toReversed(), idOf)].map(([id, members], rank) => ({
      id,
      rank,
      snapshots: members as Point["snapshots"],
    }));
    this.#byId = new Map(this.points.map((point) => [point.id, point]));
    const having = (test: (snapshot: ListedSnapshot) => unknown) => (point: Point) => point.snapshots.some(test);
    this.pinned = this.points.filter(having(({ pinned }) => pinned));
    this.newestProven = this.points.find(having(({ provenAt, sound }) => provenAt && sound !== false));
    const isIn = (name: string) =>
      having((each) => each.sound && each.copies.some(({ destination, damaged }) => destination === name && !damaged));
    this.#newestIn = new Map(destinations.map((name) => [name, this.points.find(isIn(name))?.rank ?? Infinity]));
    const latest = chooseLatest(this.snapshots);
    this.furtherAlong = latest.kind === "ambiguous" ? latest.candidates.at(-2) : undefined;
  }

  point = (id: string) => this.#byId.get(id);
  pointOf = (snapshot: ListedSnapshot) => this.#byId.get(idOf(snapshot)) as Point;
  recordsOf = ({ name }: ListedSnapshot) => this.#records.get(name) ?? [];
  copiesOf = (snapshot: ListedSnapshot) => describeCopies(snapshot, this.#records, this.#nowMs);

  /** Each destination has its own retention, so a gap is a fault only where nothing newer has arrived either. */
  awaitedBy = ({ rank }: Point) => this.destinations.filter((name) => (this.#newestIn.get(name) ?? 0) > rank);

  /** It is sound and can be read now, and where agents upload, from a destination. */
  isStored = (snapshot: ListedSnapshot) =>
    snapshot.sound === true &&
    this.copiesOf(snapshot).some((copy) => isUsable(copy) && (isInDestination(copy) || this.destinations.length === 0));

  /** The copy to restore, among these snapshots of one moment. Undefined if every copy is damaged. */
  sourceAmong(snapshots: readonly ListedSnapshot[], avoiding: readonly string[] = []): Source | undefined {
    const sources = snapshots
      .flatMap((snapshot) => this.copiesOf(snapshot).map((copy) => ({ snapshot, copy })))
      .filter(({ copy }) => copy.state !== FLAWED.Damaged && !avoiding.includes(copy.destination))
      .sort((a, b) => rankOf(a.copy) - rankOf(b.copy) || +isInDestination(b.copy) - +isInDestination(a.copy));
    const [first] = sources;
    if (!first) return undefined;
    // A drill passes on a wiped member's snapshot too, so a proof decides only within one history.
    const equals = sources.filter(
      ({ snapshot, copy }) =>
        copy.state === first.copy.state &&
        isInDestination(copy) === isInDestination(first.copy) &&
        snapshot.lineage === first.snapshot.lineage,
    );
    return equals.find(({ copy }) => copy.provenAt) ?? equals.find(({ snapshot }) => snapshot.provenAt) ?? first;
  }
}
