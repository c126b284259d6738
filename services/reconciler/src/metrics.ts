import type { Config } from "@etcdward/config";
import { type Copy, placeOf } from "@etcdward/contracts";
import type { RecordMirror } from "@etcdward/distribution";
import { isDamaged } from "@etcdward/policy";
import type { Metrics } from "@etcdward/service";
import type { LeaderSession } from "./leader-session.ts";
import type { PassObserver } from "./passes.ts";

/** What the gauges read at each scrape. */
export interface ReplicaState {
  /** Set while this replica holds the lease. */
  session: LeaderSession | undefined;
  mirror: RecordMirror | undefined;
}

const stateOf = (copy: Copy) => (isDamaged(copy) ? "damaged" : copy.archived ? "archived" : "whole");

/** By the drill's result. */
function lastDrillSeconds(records: Iterable<{ copy: Copy }>, cluster: string): Map<string, number> {
  const newest = new Map<string, number>();
  for (const { copy } of records) {
    const { proof, manifest } = copy;
    if (proof && (manifest?.cluster ?? cluster) === cluster)
      newest.set(proof.result, Math.max(newest.get(proof.result) ?? 0, Date.parse(proof.at) / 1000));
  }
  return newest;
}

export function registerMetrics(metrics: Metrics, { cluster, destinations }: Config, state: Readonly<ReplicaState>) {
  const [isUp, isBlocked] = [new Map<string, boolean>(), new Map<string, boolean>()];
  let lastPassAtMs: number | undefined;
  const events = metrics.counter("reconciler_events_total", "Events that the reconciler has read.", ["result"]);
  const passSeconds = metrics.seconds("reconcile_duration_seconds", "How long full passes take.", ["result"]);
  metrics.gauge("reconciler_leader", "1 on the replica that holds the lease.", [], () =>
    Number(state.session !== undefined),
  );
  metrics.gauge(
    "reconcile_last_success_timestamp_seconds",
    "When this replica last finished a full pass.",
    [],
    () => lastPassAtMs && lastPassAtMs / 1000,
  );
  metrics.gauge("inventory_copies", "Copies in the inventory.", ["location"], () => {
    const byPlace = Object.groupBy(state.session?.inventory.records() ?? [], ({ copy }) =>
      copy.holder === null ? "s3" : "local",
    );
    return (
      state.session && (["s3", "local"] as const).map((location) => [{ location }, byPlace[location]?.length ?? 0])
    );
  });
  metrics.gauge(
    "drill_last_timestamp_seconds",
    "When a drill of a snapshot that still exists last had this result.",
    ["result"],
    () =>
      [...lastDrillSeconds(state.session?.inventory.records() ?? [], cluster)].map(([result, seconds]) => [
        { result },
        seconds,
      ]),
  );
  metrics.gauge(
    "retention_blocked",
    "1 when the last run of retention could not delete all that it should.",
    [],
    () => state.session && Number([...isBlocked.values()].includes(true)),
  );
  const byDestination = (flags: Map<string, boolean>) => () =>
    [...(state.session ? flags : [])].map(([destination, flag]): [{ destination: string }, number] => [
      { destination },
      Number(flag),
    ]);
  metrics.gauge("destination_up", "1 when the last pass could read all of it.", ["destination"], byDestination(isUp));
  metrics.gauge(
    "destination_retention_blocked",
    "1 when the last run of retention could not delete there all that it should.",
    ["destination"],
    byDestination(isBlocked),
  );
  metrics.gauge("destination_copies", "Copies there, by the inventory.", ["destination", "state"], () => {
    const counts = Map.groupBy(
      state.session?.inventory.records() ?? [],
      ({ copy }) => `${placeOf(copy)} ${stateOf(copy)}`,
    );
    return (state.session ? destinations : []).flatMap(({ name: destination }) =>
      ["whole", "damaged", "archived"].map((each): [Record<string, string>, number] => [
        { destination, state: each },
        counts.get(`${destination} ${each}`)?.length ?? 0,
      ]),
    );
  });
  metrics.gauge(
    "snapshot_records_blocked",
    "1 when the last attempt to bring the ETCDSnapshotFile records up to date failed.",
    [],
    () => (state.mirror?.works === undefined ? undefined : Number(!state.mirror.works)),
  );
  const observer: PassObserver = {
    onPass(succeeded, seconds) {
      passSeconds.observe({ result: succeeded ? "ok" : "failed" }, seconds);
      if (succeeded) lastPassAtMs = Date.now();
    },
    onScan: (destination, succeeded) => isUp.set(destination, succeeded),
    onRetention: (destination, succeeded) => isBlocked.set(destination, !succeeded),
  };
  return { events, observer };
}
