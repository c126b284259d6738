import { type Copy, iso, type ListedSnapshot, secondsInName } from "@etcdward/contracts";
import { findLineages } from "./lineage.ts";
import { flawOf, isDescribed } from "./soundness.ts";

function lineageIds(copies: readonly Copy[], nowMs: number): Map<Copy, string> {
  const ids = new Map<Copy, string>();
  for (const ofCluster of Map.groupBy(copies.filter(isDescribed), ({ manifest }) => manifest.cluster).values()) {
    for (const lineage of findLineages(ofCluster, nowMs)) for (const copy of lineage.copies) ids.set(copy, lineage.id);
  }
  return ids;
}

/** Copies of one name are one snapshot, unless their manifests show two different files. */
function groupCopies(copies: readonly Copy[]): Copy[][] {
  return [...Map.groupBy(copies, ({ name }) => name).values()].flatMap((named) => {
    const digest = named.find(isDescribed)?.manifest.sha256;
    return [...Map.groupBy(named, ({ manifest }) => manifest?.sha256 ?? digest).values()];
  });
}

/** A name can be split only by someone who knows the node. */
function seriesInName(name: string, node: string | undefined): string | null {
  const stem = name.slice(0, name.lastIndexOf("-"));
  return node && stem.endsWith(`-${node}`) ? stem.slice(0, -node.length - 1) : null;
}

/** Of one snapshot's copies. Without a manifest it is unknown, unless a drill found every copy damaged. */
function soundnessOf(copies: readonly Copy[], nowMs: number): boolean | null {
  const flaws = copies.filter(isDescribed).map((copy) => flawOf(copy, nowMs));
  if (flaws.length === 0) return copies.every(({ proof }) => proof?.result === "damaged") ? false : null;
  // A node's own disk shares its wrong clock, so the bucket's word on the date decides.
  return flaws.includes(undefined) && !flaws.includes("FutureDated");
}

function lastProvenAt(copies: readonly Copy[]): string | null {
  const times = copies.flatMap(({ proof }) => (proof?.result === "passed" ? proof.at : []));
  return times.sort().at(-1) ?? null;
}

const compareText = (a: string, b: string) => (a < b ? -1 : a > b ? 1 : 0);

/** Joins copies into the snapshots that `list` shows, oldest first. */
export function buildCatalog(
  copies: readonly Copy[],
  isReachable: (copy: Copy) => boolean,
  nowMs: number,
): ListedSnapshot[] {
  const bucketFirst = copies.toSorted((a, b) => compareText(a.holder ?? "", b.holder ?? ""));
  const groups = groupCopies(bucketFirst).map((all) => ({ all, described: all.find(isDescribed) }));
  const lineages = lineageIds(
    groups.flatMap(({ described }) => described ?? []),
    nowMs,
  );
  const snapshots = groups.flatMap(({ all, described }): ListedSnapshot[] => {
    const [first] = all;
    if (!first) return [];
    const manifest = described?.manifest;
    const claim = manifest ?? all.find(({ adoption }) => adoption)?.adoption;
    const provenance = manifest?.provenance ?? all.find((copy) => copy.provenance)?.provenance;
    const seconds = secondsInName(first.name);
    return [
      {
        name: first.name,
        cluster: claim?.cluster ?? null,
        node: claim?.node ?? provenance?.node ?? all.find(({ holder }) => holder !== null)?.holder ?? null,
        series: claim?.series ?? seriesInName(first.name, provenance?.node),
        restorePoint: claim?.restorePoint ?? null,
        lineage: (described && lineages.get(described)) ?? null,
        createdAt: manifest?.createdAt ?? (seconds === undefined ? first.storedAt : iso(seconds * 1000)),
        size: first.size,
        revision: manifest?.etcd.revision ?? null,
        etcdVersion: manifest?.etcd.version ?? null,
        origin: manifest ? "etcdward" : provenance ? "k3s" : "unknown",
        ...(provenance?.tokenHash && { tokenHash: provenance.tokenHash }),
        encrypted: manifest?.encrypted ?? (first.name.endsWith(".age") || null),
        sound: soundnessOf(all, nowMs),
        pinned: all.some(({ pinned }) => pinned),
        provenAt: lastProvenAt(all),
        copies: all.map((copy) => ({
          location: copy.location,
          state: isReachable(copy) ? "available" : "unreachable",
          ...(flawOf(copy, nowMs) === "Damaged" && { damaged: true as const }),
        })),
      },
    ];
  });
  return snapshots
    .map((snapshot) => ({ snapshot, atMs: Date.parse(snapshot.createdAt) }))
    .sort((a, b) => a.atMs - b.atMs || compareText(a.snapshot.name, b.snapshot.name))
    .map(({ snapshot }) => snapshot);
}
