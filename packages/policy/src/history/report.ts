// Makes a report of one cluster's records. One fact may be there several times: from each destination, from a repeat
// after a crash, and from a manifest or tombstone. It counts once.
import { type HistoryRecord, iso, type ReportOutput, secondsInName } from "@etcdward/contracts";
import { CLOCK_TOLERANCE_MS } from "../backup/soundness.ts";
import { findGaps } from "./gaps.ts";
import { judgeKeys } from "./keys.ts";

/** The copies that one request or one round of retention deletes go within this time of each other. */
export const ONE_DELETION_MS = 600_000;

/** A record, or what a document beside a snapshot says in its place. */
export type Fact = HistoryRecord & { fromMetadata?: true };
type Of<Kind extends Fact["kind"]> = Extract<Fact, { kind: Kind }>;
type Facts = <Kind extends Fact["kind"]>(...kinds: Kind[]) => Of<Kind>[];

export interface ReportInput {
  fromMs: number;
  toMs: number;
  facts: readonly Fact[];
  copies: ReportOutput["copies"];
  configuredRecipients: readonly string[];
  /** Whether every destination was read. */
  isComplete: boolean;
}

/** A snapshot that was encrypted later, for its upload, is still the one save. */
const saveOf = (snapshot: string) => snapshot.replace(/\.age$/, "");
const byTime = (a: { at: string }, b: { at: string }) => (a.at < b.at ? -1 : Number(a.at > b.at));
const origin = ({ fromMetadata }: Fact) => fromMetadata && { fromMetadata };

/** The first of each key, a record before any metadata. */
function distinct<T extends Fact>(facts: readonly T[], keyOf: (fact: T) => unknown[]): T[] {
  const alike = Map.groupBy(facts, (fact) => JSON.stringify(keyOf(fact)));
  return [...alike.values()].map((each) => each.find(({ fromMetadata }) => !fromMetadata) ?? (each[0] as T));
}

function savesIn(of: Facts, copies: ReportInput["copies"]): ReportOutput["saves"] {
  const kept = new Set(copies.map(({ snapshot }) => saveOf(snapshot)));
  const groups = Map.groupBy(of("saved", "stored", "deleted"), ({ snapshot }) => saveOf(snapshot));
  const saves = [...groups].flatMap(([name, all]) => {
    const stored = all.filter((fact) => fact.kind === "stored");
    const saved = all.find((fact) => fact.kind === "saved");
    // What was deleted from a destination had been there. But a tombstone also stops an upload that is yet to come.
    const deleted = all
      .filter((fact) => fact.kind === "deleted")
      .filter(({ destination, fromMetadata }) => destination !== "local" && !(saved && fromMetadata));
    const best = stored.find(({ fromMetadata }) => !fromMetadata) ?? stored[0] ?? saved;
    const seconds = deleted[0] && secondsInName(deleted[0].snapshot);
    const at = best?.at ?? (seconds && iso(seconds * 1000));
    if (!at) return [];
    return {
      snapshot: (best ?? deleted[0])?.snapshot ?? name,
      at,
      destinations: [...new Set((stored.length > 0 ? stored : deleted).map(({ destination }) => destination))].sort(),
      kept: kept.has(name),
      ...(best?.flaw && { flaw: best.flaw }),
      ...(best ? origin(best) : { fromMetadata: true as const }),
    };
  });
  return saves.sort(byTime);
}

function deletionsIn(of: Facts): ReportOutput["deletions"] {
  const rounds: Of<"deleted">[][] = [];
  const open = new Map<string, Of<"deleted">[]>();
  for (const fact of of("deleted")) {
    const key = JSON.stringify([fact.snapshot, fact.by, fact.reason]);
    const round = open.get(key);
    // A node dates the deletion of its own copy by its own clock, which may be far off.
    const isNear = (other: Of<"deleted">) =>
      [other, fact].some(({ destination }) => destination === "local") ||
      Date.parse(fact.at) - Date.parse(other.at) < ONE_DELETION_MS;
    if (round?.slice(-1).some(isNear)) round.push(fact);
    else open.set(key, rounds[rounds.push([fact]) - 1] ?? []);
  }
  return rounds.map((round) => {
    const [{ snapshot, at, by, reason }] = round as [Of<"deleted">];
    // A tombstone has this host's name for its destination, which may not be the one in the records.
    const recorded = round.filter(({ fromMetadata }) => !fromMetadata);
    const destinations = [...new Set((recorded.length > 0 ? recorded : round).map((each) => each.destination))].sort();
    return { snapshot, at, by, reason, destinations, ...(recorded.length === 0 && { fromMetadata: true as const }) };
  });
}

function failuresIn(of: Facts, isWithin: (fact: Fact) => boolean): ReportOutput["failures"] {
  const points = new Set(of("saved", "stored").map(({ node, restorePoint }) => `${node}/${restorePoint}`));
  const uploads = new Set(of("stored").map(({ destination, snapshot }) => `${destination}/${saveOf(snapshot)}`));
  const saves = distinct(of("save-failed").filter(isWithin), ({ node, restorePoint }) => [node, restorePoint]).map(
    ({ at, node, restorePoint, reason, message }) =>
      ({ kind: "save", at, node, reason, message, recovered: points.has(`${node}/${restorePoint}`) }) as const,
  );
  const others = distinct(of("upload-failed", "damaged", "missing").filter(isWithin), (fact) => [
    fact.kind,
    fact.snapshot,
    fact.destination,
  ]).map((fact) => {
    const { at, snapshot, destination } = fact;
    const subject = { at, snapshot, ...(destination && { destination }), recovered: false };
    if (fact.kind === "missing")
      return { kind: fact.kind, ...subject, reason: "NotFound", message: "it is gone, and etcdward did not delete it" };
    const { reason, message } = fact;
    if (fact.kind === "damaged") return { kind: fact.kind, ...subject, reason, message };
    const recovered = uploads.has(`${destination}/${saveOf(snapshot)}`);
    return { kind: "upload" as const, ...subject, node: fact.node, reason, message, recovered };
  });
  return [...saves, ...others].sort(byTime);
}

export function buildReport({ fromMs, toMs, facts, copies, configuredRecipients, isComplete }: ReportInput) {
  const sorted = facts.toSorted(byTime);
  const of: Facts = (...kinds) =>
    sorted.filter((fact): fact is Of<(typeof kinds)[number]> => (kinds as string[]).includes(fact.kind));
  // No upper bound: what a node with a fast clock did has happened all the same.
  const isWithin = ({ at }: { at: string }) => Date.parse(at) >= fromMs;

  const everSaved = savesIn(of, copies);
  const sound = everSaved
    .filter(({ destinations, flaw }) => destinations.length > 0 && !flaw)
    .map(({ at, snapshot }) => ({ atMs: Date.parse(at), line: snapshot.replace(/-\d+(\.\w+)*$/, "") }))
    .filter(({ atMs }) => atMs <= toMs + CLOCK_TOLERANCE_MS);
  const { gaps, longestGapSeconds, usualIntervalSeconds } = findGaps(sound, fromMs, toMs);
  const saves = everSaved.filter(isWithin);
  const stored = saves.filter(({ destinations }) => destinations.length > 0);
  const failures = failuresIn(of, isWithin);
  // Of two that start alike, the later is a repeat that may count more.
  const missed = distinct(of("missed").reverse(), ({ node, firstSlot }) => [node, firstSlot])
    .reverse()
    .filter(({ lastSlot }) => isWithin({ at: lastSlot }))
    .map(({ node, series, slots, firstSlot, lastSlot, atLeast }) => ({
      node,
      series,
      slots,
      firstSlot,
      lastSlot,
      atLeast,
    }));

  return {
    snapshots: {
      stored: stored.length,
      failed: failures.filter(({ kind, recovered }) => kind === "save" && !recovered).length,
      longestGapSeconds,
      localOnly: saves.length - stored.length,
      unsound: stored.filter(({ flaw }) => flaw).length,
      missedSlots: missed.reduce((sum, { slots }) => sum + slots, 0),
      usualIntervalSeconds,
    },
    drills: distinct(of("drill").filter(isWithin), ({ snapshot, at, by }) => [snapshot, at, by]).map((drill) => {
      const { snapshot, at, outcome, durationMs, by, reason, message, fromMetadata } = drill;
      const seconds = fromMetadata ? null : Math.round(durationMs / 100) / 10;
      const cause = reason === undefined ? {} : { reason, message };
      return { snapshot, at, ok: outcome === "passed", seconds, outcome, by, ...cause, ...origin(drill) };
    }),
    deletions: deletionsIn(of).filter(isWithin),
    gaps,
    missed,
    failures,
    pins: distinct(of("pinned", "unpinned").filter(isWithin), ({ kind, snapshot, at }) => [kind, snapshot, at]).map(
      (pin) => ({
        snapshot: pin.snapshot,
        at: pin.at,
        action: pin.kind,
        by: pin.by,
        ...(pin.kind === "pinned" && pin.reason && { reason: pin.reason }),
        ...origin(pin),
      }),
    ),
    saves,
    copies,
    keys: judgeKeys({ copies, uses: of("saved", "stored"), configured: configuredRecipients, isComplete }),
  } satisfies Partial<ReportOutput>;
}
