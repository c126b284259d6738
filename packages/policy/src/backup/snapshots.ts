// A snapshot is known by its cluster, name and digest. Its pins and proofs are its own, whichever copy holds them;
// damage is one copy's.
import type { Copy, Note } from "@etcdward/contracts";
import { atOnce, mapInSteps, type Steps } from "../steps.ts";
import { findingLineages, type Lineage } from "./lineage.ts";
import { createdAtMs, flawOf, isDescribed } from "./soundness.ts";

/** Copies of one name are one snapshot, unless their manifests show two different ones. */
export function groupCopies(copies: readonly Copy[]): Copy[][] {
  const identityOf = (copy: Copy | undefined) => copy?.manifest && `${copy.manifest.sha256} ${copy.manifest.cluster}`;
  return [...Map.groupBy(copies, ({ name }) => name).values()].flatMap((named) => {
    if (named.length === 1) return [named];
    const usual = identityOf(named.find(isDescribed));
    return [...Map.groupBy(named, (copy) => identityOf(copy) ?? usual).values()];
  });
}

/** The names of the snapshots that would be lost with this node's disk, oldest first. */
export function heldOnlyBy(node: string, copies: readonly Copy[], nowMs: number): string[] {
  const isWhole = (copy: Copy) => !copy.tombstoned && flawOf(copy, nowMs) !== "Damaged";
  return groupCopies(copies.filter(isWhole))
    .flatMap((group) => (group.every(({ holder }) => holder === node) ? group : []))
    .sort((a, b) => createdAtMs(a) - createdAtMs(b))
    .map(({ name }) => name);
}

const latest = <T extends { at: string }>(all: T[]) => all.sort((a, b) => (a.at < b.at ? 1 : -1))[0];

/** What the copies of one snapshot say of it together. */
export function sharedFacts(copies: readonly Copy[]) {
  const endedPins = [...new Set(copies.flatMap((copy) => copy.endedPins ?? []))];
  // A pin that cannot be read cannot be known to have ended.
  const pinned = copies.filter((copy) => copy.pinned && !endedPins.includes(copy.pin?.at ?? ""));
  return {
    pinned: pinned.length > 0,
    pin: latest(pinned.flatMap(({ pin }) => pin ?? [])),
    endedPins,
    proof: latest(copies.flatMap(({ proof }) => (proof?.result === "passed" ? proof : []))),
    witnessedAt: copies.flatMap(({ witnessedAt }) => witnessedAt ?? []).sort()[0],
  };
}

/** The same copies, each with its snapshot's pin and proof. */
export const withSharedFacts = (copies: readonly Copy[]): Copy[] =>
  groupCopies(copies).flatMap((group) => {
    if (group.length === 1) return group;
    const { proof, ...facts } = sharedFacts(group);
    return group.map((copy) => ({ ...copy, ...facts, proof: copy.proof?.result === "damaged" ? copy.proof : proof }));
  });

/** The lineages of each cluster, from one copy of each snapshot, a sound one if there is any. */
export function* lineagesOfSnapshots(
  groups: readonly Copy[][],
  nowMs: number,
): Steps<{ id: string; number: number; snapshots: { group: Copy[]; atMs: number }[] }[]> {
  const groupOf = new Map<Copy, Copy[]>();
  const standIns = yield* mapInSteps(groups, (group) => {
    const whole = group.filter(isDescribed).find((copy) => !flawOf(copy, nowMs));
    if (!whole) return [];
    const standIn =
      group.length === 1
        ? whole
        : {
            ...whole,
            witnessedAt: sharedFacts(group).witnessedAt,
            lineageEndedAt: group.find(({ lineageEndedAt }) => lineageEndedAt)?.lineageEndedAt ?? null,
            lineageNumber: Math.max(...group.map(({ lineageNumber = 0 }) => lineageNumber)),
          };
    groupOf.set(standIn, group);
    return standIn;
  });
  const lineages: Lineage[][] = [];
  for (const ofCluster of Map.groupBy(standIns.flat(), ({ manifest }) => manifest.cluster).values())
    lineages.push(yield* findingLineages(ofCluster, nowMs));
  return lineages.flat().map(({ id, number, copies }) => ({
    id,
    number,
    snapshots: copies.map(({ copy, atMs }) => ({ group: groupOf.get(copy) ?? [], atMs })),
  }));
}

export interface Spreading {
  cluster: string;
  nowMs: number;
  /** An older proof is due to expire, and would otherwise be handed back and forth for ever. */
  historyMs: number;
}

/** What a copy has to be told, for it to hold its snapshot's pin and proof. Undefined if it knows all. */
export function noteFor(
  copy: Copy,
  group: readonly Copy[],
  { cluster, nowMs, historyMs }: Spreading,
): Note | undefined {
  const { pin, endedPins, proof } = sharedFacts(group);
  const isEnded = copy.pin !== undefined && endedPins.includes(copy.pin.at);
  const lacksPin = pin && (!copy.pinned || isEnded);
  const isProofNews = proof && !copy.proof && nowMs - Date.parse(proof.at) < historyMs;
  if (!lacksPin && !isEnded && !isProofNews) return undefined;
  return {
    snapshot: copy.name,
    ...(isEnded && { endedPins }),
    ...(lacksPin && { pin }),
    ...(isProofNews && { proof: { version: 1, snapshot: copy.name, cluster, by: "", ...proof } }),
  };
}

const isOurs = (group: readonly Copy[], cluster: string) =>
  group.every(({ manifest, adoption }) => ((manifest ?? adoption)?.cluster ?? cluster) === cluster);

/** The notes that bring each of this cluster's pins, unpins and proofs to every copy of its snapshot. */
export const planNotes = (copies: readonly Copy[], spreading: Spreading): { copy: Copy; note: Note }[] =>
  groupCopies(copies)
    .filter((group) => group.length > 1 && isOurs(group, spreading.cluster))
    .flatMap((group) =>
      group.flatMap((copy) => {
        const note = copy.tombstoned ? undefined : noteFor(copy, group, spreading);
        return note ? { copy, note } : [];
      }),
    );

/**
 * A lineage's number counts those before it, whose snapshots will not be there for ever. So the newest snapshot of
 * each later lineage carries it, unless that one is `leaving`.
 */
export function planLineageNotes(
  copies: readonly Copy[],
  { cluster, nowMs }: Spreading,
  leaving: readonly string[] = [],
): { copy: Copy; note: Note }[] {
  const groups = groupCopies(copies.filter(({ manifest }) => manifest?.cluster === cluster));
  return atOnce(lineagesOfSnapshots(groups, nowMs)).flatMap(({ number, snapshots }) => {
    const newest = snapshots.findLast(({ group }) => !group.some(({ name }) => leaving.includes(name)));
    const untold = number > 1 ? newest?.group.filter(({ lineageNumber = 0 }) => lineageNumber < number) : [];
    return (untold ?? []).map((copy) => ({ copy, note: { snapshot: copy.name, lineageNumber: number } }));
  });
}
