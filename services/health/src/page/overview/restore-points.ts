// The list of restore points. An answer is small whatever the inventory holds.
import {
  type Badge,
  type CopyView,
  formatSize,
  type ListedSnapshot,
  type PointView,
  type Timeline,
} from "@etcdward/contracts";
import type { Choice } from "./choice.ts";
import { COPY_STATES, FLAWED, isFlawed, isInDestination, isUsable } from "./copies.ts";
import type { Inventory, Point, Source } from "./inventory.ts";
import { type Access, restoreCommand } from "./restore-command.ts";
import { count, facts, shorten } from "./wording.ts";

const POINTS_SHOWN = 12;
const PINS_SHOWN = 24;
export const MOST_HELD = 8;
const SNAPSHOTS_SHOWN = 9;
/** Room for a disk and every destination that the settings allow. */
const COPIES_SHOWN = 34;

/** The part of the list that a viewer is looking at. */
export interface Position {
  /** Only the points that this text describes. */
  find: string;
  /** Start at the point with this id, or if it has been deleted, at the first that is not newer than `atMs`. */
  from: { id: string; atMs: number } | undefined;
  /** The ids of the rows that are open or have the focus. Newer points must not push them out of view. */
  held: string[];
  /** The recorded moment that has been chosen. */
  momentMs?: number | undefined;
}

export const POINT_STATES = {
  stored: { tone: "good", label: "Stored" },
  partlyStored: { tone: "warning", label: "Partly stored" },
  onDisk: { tone: "good", label: "On disk" },
  localOnly: { tone: "warning", label: "Local only" },
  archived: COPY_STATES.archived,
  unreachable: COPY_STATES.unreachable,
  unchecked: { tone: "unknown", label: "No manifest" },
  noQuorum: { tone: "warning", label: "Without quorum" },
  unsound: COPY_STATES.unsound,
} as const satisfies Record<string, Badge>;

export function stateOfPoint(inventory: Inventory, point: Point): Badge {
  const all = point.snapshots.flatMap(inventory.copiesOf);
  const stored = all.filter(isInDestination);
  const has = (copies: CopyView[], wanted: Badge) => copies.some(({ state }) => state === wanted);
  if (stored.some(isUsable))
    return inventory.awaitedBy(point).length > 0 ? POINT_STATES.partlyStored : POINT_STATES.stored;
  if (has(stored, COPY_STATES.unreachable)) return POINT_STATES.unreachable;
  if (has(stored, COPY_STATES.archived)) return POINT_STATES.archived;
  if (all.some(isUsable)) return inventory.destinations.length > 0 ? POINT_STATES.localOnly : POINT_STATES.onDisk;
  if (all.every(isFlawed)) return has(all, FLAWED.NoQuorum) ? POINT_STATES.noQuorum : POINT_STATES.unsound;
  return has(all, COPY_STATES.unreachable) ? POINT_STATES.unreachable : POINT_STATES.unchecked;
}

function tally(all: CopyView[]): string[] {
  const stored = Map.groupBy(all.filter(isInDestination), ({ destination }) => destination);
  const some = (what: string, matches: (copy: CopyView) => boolean) =>
    all.some(matches) && `${all.filter(matches).length} ${what}`;
  return facts(
    ...[...stored].sort(([a], [b]) => a.localeCompare(b)).map(([name, copies]) => `${copies.length} in ${name}`),
    some("on disk", (copy) => !isInDestination(copy)),
    some("unreachable", ({ state }) => state === COPY_STATES.unreachable),
    some("archived", ({ state }) => state === COPY_STATES.archived),
    // The point's state says that already, and a survivor's may be the one to restore.
    some("unsound", (copy) => isFlawed(copy) && copy.state !== FLAWED.NoQuorum),
  );
}

function snapshotFacts({ size, revision, encrypted, pinned, pin, origin, copies }: ListedSnapshot): string[] {
  return facts(
    formatSize(size),
    revision !== null && `revision ${revision}`,
    encrypted && "encrypted",
    pinned && (pin ? shorten(`pinned by ${pin.by}${pin.reason ? `: ${pin.reason}` : ""}`) : "pinned"),
    origin === "k3s" && "from k3s",
    copies.length > COPIES_SHOWN && count(copies.length, "location"),
  );
}

export function commandFor(inventory: Inventory, { snapshot, copy }: Source, access: Access) {
  return restoreCommand(snapshot, copy, inventory.recordsOf(snapshot), access);
}

function describePoint(inventory: Inventory, point: Point, choice: Choice | undefined, access: Access): PointView {
  const { destinations, copiesOf, furtherAlong } = inventory;
  const { id, snapshots } = point;
  const all = snapshots.flatMap(copiesOf);
  const holders = new Set(all.filter((copy) => !isFlawed(copy)).map(({ destination }) => destination));
  const lacking = destinations.filter((name) => !holders.has(name));
  const best = choice !== undefined && snapshots.includes(choice.snapshot);
  const source = best ? choice : inventory.sourceAmong(snapshots);
  return {
    id,
    createdAt: snapshots[0].createdAt,
    series: snapshots[0].series,
    state: stateOfPoint(inventory, point),
    facts: facts(
      ...tally(all),
      lacking.length > 0 && lacking.length < destinations.length && `missing from ${lacking.join(", ")}`,
      furtherAlong && snapshots.includes(furtherAlong) && "the last before etcd was wiped or restored",
    ),
    awaitedBy: inventory.awaitedBy(point),
    proven: all.some(({ provenAt }) => provenAt),
    pinned: snapshots.some(({ pinned }) => pinned),
    best,
    restore: source ? commandFor(inventory, source, access) : null,
    snapshots: snapshots
      .slice(0, SNAPSHOTS_SHOWN)
      .sort((a, b) => a.name.localeCompare(b.name))
      .map((snapshot) => ({
        name: snapshot.name,
        facts: snapshotFacts(snapshot),
        copies: copiesOf(snapshot).slice(0, COPIES_SHOWN),
      })),
    snapshotsLeftOut: Math.max(0, snapshots.length - SNAPSHOTS_SHOWN),
  };
}

/** The last search, since its viewer asks again every two seconds. */
const searches = new WeakMap<Inventory, { find: string; points: Point[] }>();

function matching(inventory: Inventory, find: string): Point[] {
  const wanted = find.trim().toLowerCase();
  if (wanted === "") return inventory.points;
  const last = searches.get(inventory);
  if (last?.find === wanted) return last.points;
  const describes = ({ name, createdAt, pinned, pin, provenAt }: ListedSnapshot) =>
    [name, createdAt, createdAt.replace("T", " "), pinned && "pinned", pin?.reason, provenAt && "proven"].some(
      (text) => text && text.toLowerCase().includes(wanted),
    );
  const points = inventory.points.filter(({ snapshots }) => snapshots.some(describes));
  searches.set(inventory, { find: wanted, points });
  return points;
}

export function describeTimeline(
  inventory: Inventory,
  choice: Choice | undefined,
  { find, from, held }: Position,
  access: Access,
): Omit<Timeline, "doubt"> {
  const found = matching(inventory, find);
  const timeOf = ({ snapshots }: Point) => snapshots[0].createdAt;
  const named = from && inventory.point(from.id);
  const index = from
    ? found.findIndex((point) => (named ? point.rank >= named.rank : Date.parse(timeOf(point)) <= from.atMs))
    : 0;
  const start = index < 0 ? Math.max(0, found.length - POINTS_SHOWN) : index;
  const page = found.slice(start, start + POINTS_SHOWN);

  const { pinned, newestProven, furtherAlong, pointOf } = inventory;
  const isFront = start === 0 && found === inventory.points;
  const landmarks = [
    choice && pointOf(choice.snapshot),
    newestProven,
    furtherAlong && pointOf(furtherAlong),
    ...pinned.slice(0, PINS_SHOWN),
  ];
  const shown = new Set([...page, ...(isFront ? landmarks : []), ...held.map(inventory.point)]);
  const cursor = (point: Point | undefined) => (point ? { from: point.id, at: timeOf(point) } : null);
  return {
    points: [...shown]
      .filter((point) => point !== undefined)
      .sort((a, b) => a.rank - b.rank)
      .map((point) => describePoint(inventory, point, choice, access)),
    first: start + 1,
    last: start + page.length,
    total: found.length,
    // The front has no cursor, so that new points appear in it.
    newer: start === 0 ? null : start <= POINTS_SHOWN ? {} : cursor(found[start - POINTS_SHOWN]),
    older: cursor(found[start + POINTS_SHOWN]),
    pinsLeftOut: isFront ? pinned.filter((point) => !shown.has(point)).length : 0,
    ofOtherClusters: inventory.ofOtherClusters,
  };
}
