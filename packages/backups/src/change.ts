// Delete, pin and unpin: each acts on every copy of the snapshots named, and reports each copy.
import {
  type ChangeOutput,
  type ChangeRequest,
  type Copy,
  type CopyResult,
  type Failure,
  iso,
  PINNED,
  placeOf,
} from "@etcdward/contracts";
import { endsOf, pinOf } from "@etcdward/node";
import { isBase, sharedFacts } from "@etcdward/policy";
import {
  type Destination,
  pinSnapshot,
  removeSnapshot,
  resultIn,
  unpinSnapshot,
  verdictOfError,
} from "@etcdward/store";
import type { Unanswered } from "./asking.ts";
import { objectionsOfWindow } from "./change-log.ts";
import { recordChange } from "./history/changes.ts";
import { noteLineages, spreadNotes } from "./notes.ts";
import { claim, clusterOf, notOurs } from "./ownership.ts";
import { lookUpCopies, type Places, readPlaces } from "./places.ts";

interface Named {
  name: string;
  own: Copy[];
  others: Copy[];
}

interface Change {
  places: Places;
  request: ChangeRequest;
  /** The destinations that could not be asked. Nothing is tried there. */
  failures: Unanswered[];
  signal: AbortSignal;
}

export const resultFor = (copy: Copy, verdict: Omit<CopyResult, "snapshot" | "location">): CopyResult => ({
  snapshot: copy.name,
  location: copy.location,
  destination: placeOf(copy),
  ...verdict,
});

export const notFound = (snapshot: string): CopyResult => ({
  snapshot,
  location: null,
  outcome: "not-found",
  reason: "NotFound",
  message: `there is no snapshot named ${snapshot}`,
  remedy: "Give a name exactly as `etcdward list` shows it.",
});

const isLocal = ({ holder }: Copy) => holder !== null;

const answering = ({ places, failures }: Change) =>
  places.destinations.filter((each) => !failures.some(({ destination }) => destination === each));

async function inDestinations(
  change: Change,
  snapshots: readonly Named[],
  act: (destination: Destination, snapshot: Named) => Promise<CopyResult>,
): Promise<CopyResult[]> {
  const actIn = async (destination: Destination) => {
    const results: CopyResult[] = [];
    for (const snapshot of snapshots) {
      if (snapshot.others.some((copy) => placeOf(copy) === destination.name)) continue;
      const last = results.at(-1);
      // A store that has just timed out is not waited for again for every name.
      results.push(
        last?.outcome === "unreachable"
          ? { ...last, snapshot: snapshot.name, location: destination.locationOf(snapshot.name) }
          : await act(destination, snapshot),
      );
    }
    return results;
  };
  return (await Promise.all(answering(change).map(actIn))).flat();
}

async function onDisks({ places, request, signal }: Change, snapshots: readonly Named[]): Promise<CopyResult[]> {
  const names = snapshots.filter(({ others }) => !others.some(isLocal)).map(({ name }) => name);
  return names.length > 0 ? places.disks.change({ ...request, names }, signal) : [];
}

/** Disks first, so that an upload which starts meanwhile takes the pin along. */
async function pin(change: Change, snapshots: readonly Named[]) {
  const { request, signal } = change;
  const local = await onDisks(change, snapshots);
  const stored = await inDestinations(change, snapshots, (destination, { name, own }) =>
    pinSnapshot(destination, pinOf(request, name), { dryRun: request.dryRun, mayStillArrive: own.length > 0 }, signal),
  );
  return [...stored, ...local];
}

async function unpin(asked: Change, snapshots: readonly Named[]) {
  const endsAmong = (own: Copy[]) => [
    ...new Set([...sharedFacts(own).endedPins, ...own.flatMap((copy) => copy.pin?.at ?? [])]),
  ];
  const request = {
    ...asked.request,
    ends: Object.fromEntries(snapshots.map(({ name, own }) => [name, endsAmong(own)])),
  };
  const change = { ...asked, request };
  const local = await onDisks(change, snapshots);
  const stored = await inDestinations(change, snapshots, (destination, { name }) =>
    unpinSnapshot(destination, name, { dryRun: request.dryRun, ends: endsOf(request, name) }, change.signal),
  );
  return [...stored, ...local];
}

const pinsUnknown = ([first]: Unanswered[]) =>
  ({
    outcome: "refused",
    reason: "PinsUnknown",
    message: `it may be pinned in destination ${first?.destination.name}, which cannot be read, so nothing was deleted`,
    remedy:
      "Run the command again when that destination is back, or add --force to delete the copies that can be reached.",
  }) as const;

const STAYS_ELSEWHERE = {
  outcome: "refused",
  reason: "StaysElsewhere",
  message: "a destination's copy could not be deleted, so this one stays too",
  remedy: "Mend that and run the command again, or add --force to delete this copy anyway.",
} as const;

/** By name, the moments that would go with each of these snapshots. */
async function neededBases(change: Change, snapshots: readonly Named[]) {
  const { places, signal } = change;
  const names = snapshots.filter(({ own }) => own.some(isBase)).map(({ name }) => name);
  const reachable = { ...places, destinations: answering(change) };
  if (names.length === 0 || reachable.destinations.length === 0) return new Map<string, Failure>();
  return objectionsOfWindow(places.config, await readPlaces(reachable, signal), names, signal);
}

/** A pin on any copy protects them all. Disks go last: if a destination refuses, the snapshot is still on its node. */
async function remove(change: Change, snapshots: readonly Named[]) {
  const { places, request, failures, signal } = change;
  const { by, dryRun, force } = request;
  const needed = await neededBases(change, snapshots);
  const objectionTo = ({ name, own }: Named) => {
    if (sharedFacts(own).pinned) return PINNED;
    if (force) return undefined;
    const need = needed.get(name);
    return failures.length > 0 ? pinsUnknown(failures) : need && ({ outcome: "refused", ...need } as const);
  };
  const refused = snapshots.flatMap((snapshot) => {
    const objection = objectionTo(snapshot);
    return objection ? snapshot.own.map((copy) => resultFor(copy, objection)) : [];
  });
  const doomed = snapshots.filter((snapshot) => !objectionTo(snapshot));
  if (!dryRun && doomed.some(({ own }) => own.length > 0)) {
    const reachable = { ...places, destinations: answering(change) };
    // A copy must not hold on to a pin that has ended elsewhere.
    const stale = doomed.filter(({ own }) => own.some(({ pinned }) => pinned));
    await spreadNotes(
      reachable,
      stale.flatMap(({ own }) => own),
      signal,
    );
    const all = places.remembered?.() ?? (await readPlaces(reachable, signal, { haveOne: true })).copies;
    await noteLineages(
      reachable,
      all,
      doomed.map(({ name }) => name),
      signal,
    );
  }

  const stored = await inDestinations(change, doomed, (destination, { name, own }) => {
    const cluster = clusterOf(own) ?? places.config.cluster;
    const removal = { cluster, by, reason: "Requested", dryRun, mayStillArrive: own.some(isLocal) };
    return removeSnapshot(destination, name, removal, signal);
  });
  const objectionOnDisk = ({ name }: Named) => {
    const results = stored.filter(({ snapshot }) => snapshot === name);
    if (results.some(({ reason }) => reason === PINNED.reason)) return PINNED;
    return (
      !force && results.some(({ outcome }) => outcome === "failed" || outcome === "unreachable") && STAYS_ELSEWHERE
    );
  };
  const spared = doomed.flatMap((snapshot) => {
    const objection = objectionOnDisk(snapshot);
    return objection ? snapshot.own.filter(isLocal).map((copy) => resultFor(copy, objection)) : [];
  });
  const local = await onDisks(
    change,
    doomed.filter((snapshot) => !objectionOnDisk(snapshot)),
  );
  const withCost = (result: CopyResult) => {
    const need = result.reason === undefined && needed.get(result.snapshot);
    return need ? { ...result, ...need, remedy: "The recorder takes a new base by itself, if it needs one." } : result;
  };
  return [...refused, ...[...stored, ...spared, ...local].map(withCost)];
}

export async function changeSnapshots(
  places: Places,
  asked: ChangeRequest,
  signal: AbortSignal,
): Promise<ChangeOutput> {
  const request = { at: iso(Date.now()), ...asked, names: [...new Set(asked.names)] };
  const { action, names, dryRun } = request;
  const local = (await places.disks.copies(signal)).filter(({ name }) => names.includes(name));
  const looking = { needsPin: action === "delete" };
  const { copies, failures } = await lookUpCopies(places.destinations, names, looking, signal);
  const byName = Map.groupBy([...copies, ...local], ({ name }) => name);
  const snapshots = names.map((name): Named => ({ name, ...claim(places, byName.get(name) ?? []) }));

  // With only a stranger's copy of a name, there is nothing of ours to look for.
  const meant = snapshots.filter(({ own, others }) => own.length > 0 || others.length === 0);
  const results = [
    ...failures.flatMap(({ destination, error }) =>
      names.map((name) => resultIn(destination, name, verdictOfError(error))),
    ),
    ...(await { delete: remove, pin, unpin }[action]({ places, request, failures, signal }, meant)),
    ...snapshots.flatMap(({ others }) =>
      others.map((copy) => resultFor(copy, { outcome: "refused", ...notOurs(places, copy) })),
    ),
  ];
  if (!dryRun) await recordChange(places, request, new Map(snapshots.map(({ name, own }) => [name, own])), results);
  const found = Map.groupBy(
    results.filter(({ outcome }) => outcome !== "not-found"),
    ({ snapshot }) => snapshot,
  );
  return { results: names.flatMap((name) => found.get(name) ?? notFound(name)), dryRun };
}
