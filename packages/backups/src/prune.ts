// Retention and adoption, over every place.
import { retentionRules } from "@etcdward/config";
import {
  type AdoptRequest,
  type ChangeOutput,
  type Copy,
  type CopyResult,
  placeOf,
  type PruneRequest,
  toFailure,
} from "@etcdward/contracts";
import type { HistoryEntry } from "@etcdward/node";
import { planRetention, withSharedFacts } from "@etcdward/policy";
import {
  adoptInDestination,
  type Destination,
  expireSidecars,
  pruneDestination,
  resultIn,
  type Scan,
  verdictOfError,
} from "@etcdward/store";
import { withWindow } from "./change-log.ts";
import { deletionIn } from "./history/changes.ts";
import { keepUpHistory } from "./history/upkeep.ts";
import { notesByPlace } from "./notes.ts";
import type { Places, View } from "./places.ts";

export interface PruneHooks {
  /** How long a copy has been stored, where the caller knows better than the store's date. */
  ageOf?(copy: Copy, scan: Scan): number;
  /** Told of each attempted deletion as it ends, with the planner's reason. */
  onRemoval?(result: CopyResult, reason: string): Promise<void>;
  /** Told of each destination as its work ends, which may be long before another's. */
  onPruned?(pruned: Pruned): void;
}

export interface Pruned {
  destination: Destination;
  results: CopyResult[];
  /** What kept retention from seeing or tidying all that it should. */
  obstacle?: unknown;
}

/** The one line for a destination that could not be worked on at all. */
const wholeDestination = (destination: Destination, error: unknown) => resultIn(destination, "", verdictOfError(error));

/** Ages decide what goes, so they must not come from this host's clock. */
async function atStoresTime(scan: Scan, signal: AbortSignal): Promise<Scan> {
  const { store } = scan.destination;
  if (!store.askClock) return scan;
  // A share that is too full for the write needs its pruning most. Any other fault meets the deletions too.
  await store.askClock(signal).catch(() => signal.throwIfAborted());
  return { ...scan, nowMs: store.nowMs() };
}

/** Applies each destination's own policy to it, all at once. A pin or proof in any place counts in each. */
export async function pruneDestinations(
  places: Places,
  view: View,
  { series, by, dryRun }: Omit<PruneRequest, "version">,
  hooks: PruneHooks,
  signal: AbortSignal,
): Promise<Pruned[]> {
  const { config } = places;
  const deliverNotes = dryRun ? undefined : notesByPlace(places, view.copies);
  const byPlace = Map.groupBy(withSharedFacts(view.copies), placeOf);
  const pruneOne = async (scan: Scan): Promise<Pruned> => {
    const { destination, nowMs } = scan;
    await deliverNotes?.(destination.name, signal);
    const rules = retentionRules(config, destination.settings, series);
    const ageOf = hooks.ageOf && ((copy: Copy) => hooks.ageOf?.(copy, scan) ?? 0);
    const counted = planRetention(byPlace.get(destination.name) ?? [], rules, nowMs, ageOf);
    let results: CopyResult[] | undefined;
    // Recorded all at once. After a crash before that, the tombstones still tell of them.
    const deletions: HistoryEntry[] = [];
    const onRemoval = async (result: CopyResult, reason: string) => {
      deletions.push(...deletionIn(result, { by, reason }));
      await hooks.onRemoval?.(result, reason);
    };
    try {
      const pruning = { onRemoval, cluster: config.cluster, by, dryRun };
      // What keeps the changes from being listed must not keep the snapshots from being pruned.
      let obstacle: unknown = scan.refused;
      const { plan, expireSegments } = await withWindow(config, scan, counted, signal).catch((error: unknown) => {
        obstacle = error;
        return { plan: counted, expireSegments: undefined };
      });
      results = await pruneDestination(destination, plan, pruning, signal).finally(() => places.history.add(deletions));
      if (!dryRun) await expireSidecars(scan, config.cluster, config.history, signal);
      if (!dryRun) await expireSegments?.();
      return { destination, results, obstacle };
    } catch (error) {
      signal.throwIfAborted();
      return results
        ? { destination, results, obstacle: error }
        : { destination, results: [wholeDestination(destination, error)] };
    }
  };
  const pruneAndTell = async (listed: Scan) => {
    const scan = dryRun ? listed : await atStoresTime(listed, signal);
    const pruned = await pruneOne(scan);
    hooks.onPruned?.(pruned);
    return { scan, pruned };
  };
  const [all] = await Promise.all([Promise.all(view.scans.map(pruneAndTell)), deliverNotes?.("local", signal)]);
  const answered = all.flatMap(({ scan, pruned }) =>
    pruned.results.some(({ outcome }) => outcome === "unreachable") ? [] : scan,
  );
  if (!dryRun) await keepUpHistory(places, answered, signal);
  return all.map(({ pruned }) => pruned);
}

/** Nothing leaves a destination that cannot be listed whole. The others and the disks are pruned all the same. */
export async function prune(
  places: Places,
  view: View,
  request: PruneRequest,
  hooks: PruneHooks,
  signal: AbortSignal,
): Promise<ChangeOutput> {
  const pruned = await pruneDestinations(places, view, request, hooks, signal);
  for (const { obstacle } of pruned) {
    if (!obstacle) continue;
    const { message, reason, remedy } = toFailure(obstacle);
    places.log.warn({ reason, remedy, tell: true }, `${message}. ${remedy}`);
  }
  const results = [
    ...view.failures.map(({ destination, error }) => wholeDestination(destination, error)),
    ...pruned.flatMap((each) => each.results),
    ...(await places.disks.prune(request, signal)),
  ];
  const isIdle = view.scans.length === 0 && !results.some(({ outcome }) => outcome === "deleted");
  const [first] = isIdle ? view.failures : [];
  return { results, dryRun: request.dryRun, ...(first && { error: toFailure(first.error) }) };
}

/** Puts another tool's snapshots of a series under this cluster's retention, wherever they are. */
export async function adopt(
  places: Places,
  view: View,
  request: AdoptRequest,
  signal: AbortSignal,
): Promise<ChangeOutput> {
  const [first] = view.failures;
  if (first && view.scans.length === 0) throw first.error;
  const stored = await Promise.all(
    view.scans.map((scan) => adoptInDestination(scan, request, places.config.cluster, signal)),
  );
  const results = [
    ...view.failures.map(({ destination, error }) => wholeDestination(destination, error)),
    ...stored.flat(),
    ...(await places.disks.adopt(request, signal)),
  ];
  return { results, dryRun: request.dryRun };
}
