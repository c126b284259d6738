import { type Copy, iso, type ListedSnapshot, placeOf, secondsInName } from "@etcdward/contracts";
import { atOnce, mapInSteps, type Steps } from "../steps.ts";
import { byRevision } from "./dating.ts";
import { groupCopies, lineagesOfSnapshots, sharedFacts } from "./snapshots.ts";
import { flawOf, isDamaged, isDescribed } from "./soundness.ts";

/** A name can be split only by someone who knows the node. */
function seriesInName(name: string, node: string | undefined): string | null {
  const stem = name.slice(0, name.lastIndexOf("-"));
  return node && stem.endsWith(`-${node}`) ? stem.slice(0, -node.length - 1) : null;
}

/** Of one snapshot's copies. Without a manifest it is unknown, unless every copy was found damaged. */
function soundnessOf(copies: readonly Copy[], nowMs: number): boolean | null {
  const flaws = copies.filter(isDescribed).map((copy) => flawOf(copy, nowMs));
  if (flaws.length === 0) return copies.every(({ proof }) => proof?.result === "damaged") ? false : null;
  // A node's own disk shares its wrong clock, so the bucket's word on the date decides.
  return flaws.includes(undefined) && !flaws.includes("FutureDated");
}

const compareText = (a: string, b: string) => (a < b ? -1 : a > b ? 1 : 0);

function describe(
  all: readonly Copy[],
  lineage: string | null,
  isReachable: (copy: Copy) => boolean,
  nowMs: number,
): ListedSnapshot {
  const [first] = all as [Copy];
  const manifest = all.find(isDescribed)?.manifest;
  const claim = manifest ?? all.find(({ adoption }) => adoption)?.adoption;
  const provenance = manifest?.provenance ?? all.find((copy) => copy.provenance)?.provenance;
  const seconds = secondsInName(first.name);
  const { pinned, pin, proof } = sharedFacts(all);
  return {
    name: first.name,
    cluster: claim?.cluster ?? null,
    node: claim?.node ?? provenance?.node ?? all.find(({ holder }) => holder !== null)?.holder ?? null,
    series: claim?.series ?? seriesInName(first.name, provenance?.node),
    restorePoint: claim?.restorePoint ?? null,
    lineage,
    createdAt: manifest?.createdAt ?? (seconds === undefined ? first.storedAt : iso(seconds * 1000)),
    size: (all.find((copy) => !isDamaged(copy)) ?? first).size,
    revision: manifest?.etcd.revision ?? null,
    etcdVersion: manifest?.etcd.version ?? null,
    origin: manifest ? "etcdward" : provenance ? "k3s" : "unknown",
    ...(provenance?.tokenHash && { tokenHash: provenance.tokenHash }),
    encrypted: manifest?.encrypted ?? (first.name.endsWith(".age") || null),
    sound: soundnessOf(all, nowMs),
    pinned,
    ...(pin && { pin: { at: pin.at, by: pin.by, ...(pin.reason && { reason: pin.reason }) } }),
    provenAt: proof?.at ?? null,
    copies: all.map((copy) => ({
      location: copy.location,
      destination: placeOf(copy),
      state: isReachable(copy) ? "available" : "unreachable",
      ...(isDamaged(copy) && { damaged: true as const }),
      ...(copy.archived && { archived: true as const }),
    })),
  };
}

/** Joins copies into the snapshots that `list` shows, oldest first: within a lineage, by revision. */
export const buildCatalog = (...given: Parameters<typeof buildingCatalog>) => atOnce(buildingCatalog(...given));

export function* buildingCatalog(
  copies: readonly Copy[],
  isReachable: (copy: Copy) => boolean,
  nowMs: number,
): Steps<ListedSnapshot[]> {
  const destinationsFirst = copies.toSorted(
    (a, b) => compareText(a.holder ?? "", b.holder ?? "") || compareText(a.destination ?? "", b.destination ?? ""),
  );
  const groups = groupCopies(destinationsFirst);
  const placed = new Map<Copy[], { lineage: string; atMs: number }>();
  for (const { id, snapshots } of yield* lineagesOfSnapshots(groups, nowMs)) {
    yield;
    // Each takes the turn that its revision gives it, among the times of its lineage.
    const inOrder = byRevision(snapshots, ({ group }) => group.find(isDescribed)?.manifest.etcd.revision);
    inOrder.forEach(({ group }, turn) => placed.set(group, { lineage: id, atMs: snapshots[turn]?.atMs ?? 0 }));
  }
  const described = yield* mapInSteps(groups, (group) => {
    const snapshot = describe(group, placed.get(group)?.lineage ?? null, isReachable, nowMs);
    return { snapshot, atMs: placed.get(group)?.atMs ?? Date.parse(snapshot.createdAt) };
  });
  return described
    .sort(
      ({ snapshot: a, atMs: aMs }, { snapshot: b, atMs: bMs }) =>
        aMs - bMs || (a.revision ?? 0) - (b.revision ?? 0) || compareText(a.name, b.name),
    )
    .map(({ snapshot }) => snapshot);
}

export interface ListFilter {
  series?: string | undefined;
  nodes?: readonly string[] | undefined;
  sinceMs?: number | undefined;
  beforeMs?: number | undefined;
  pinned?: boolean | undefined;
}

export const filterSnapshots = (snapshots: readonly ListedSnapshot[], filter: ListFilter) =>
  snapshots.filter(
    ({ series, node, createdAt, pinned }) =>
      (filter.series ?? series) === series &&
      (filter.nodes?.includes(node ?? "") ?? true) &&
      Date.parse(createdAt) >= (filter.sinceMs ?? -Infinity) &&
      Date.parse(createdAt) < (filter.beforeMs ?? Infinity) &&
      (pinned || !filter.pinned),
  );

/** The names given, and those of the other snapshots of their restore points. */
export function namesOfPoints(snapshots: readonly ListedSnapshot[], names: readonly string[]): string[] {
  const pointOf = ({ cluster, series, restorePoint }: ListedSnapshot) =>
    JSON.stringify([cluster, series, restorePoint]);
  const points = new Set(snapshots.filter((each) => each.restorePoint && names.includes(each.name)).map(pointOf));
  return [...new Set([...names, ...snapshots.filter((each) => points.has(pointOf(each))).map(({ name }) => name)])];
}
