import type { Copy } from "@etcdward/contracts";
import type { RecordMirror } from "@etcdward/distribution";
import type { Metrics } from "@etcdward/service";
import type { Term } from "./term.ts";

/** What the gauges read at each scrape. */
export interface ReplicaState {
  /** Set while this replica holds the lease. */
  term: Term | undefined;
  mirror: RecordMirror | undefined;
  retentionWorks: boolean;
}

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

export function registerMetrics(metrics: Metrics, cluster: string, state: Readonly<ReplicaState>) {
  let lastPassAtMs: number | undefined;
  const events = metrics.counter("reconciler_events_total", "Events that the reconciler has read.", ["result"]);
  const passSeconds = metrics.seconds("reconcile_duration_seconds", "How long full passes take.", ["result"]);
  metrics.gauge("reconciler_leader", "1 on the replica that holds the lease.", [], () =>
    Number(state.term !== undefined),
  );
  metrics.gauge(
    "reconcile_last_success_timestamp_seconds",
    "When this replica last finished a full pass.",
    [],
    () => lastPassAtMs && lastPassAtMs / 1000,
  );
  metrics.gauge("inventory_copies", "Copies in the inventory.", ["location"], () => {
    const byPlace = Object.groupBy(state.term?.inventory.records() ?? [], ({ copy }) =>
      copy.holder === null ? "s3" : "local",
    );
    return state.term && (["s3", "local"] as const).map((location) => [{ location }, byPlace[location]?.length ?? 0]);
  });
  metrics.gauge(
    "drill_last_timestamp_seconds",
    "When a drill of a snapshot that still exists last had this result.",
    ["result"],
    () =>
      [...lastDrillSeconds(state.term?.inventory.records() ?? [], cluster)].map(([result, seconds]) => [
        { result },
        seconds,
      ]),
  );
  metrics.gauge(
    "retention_blocked",
    "1 when the last run of retention could not delete all that it should.",
    [],
    () => state.term && Number(!state.retentionWorks),
  );
  metrics.gauge(
    "snapshot_records_blocked",
    "1 when the last attempt to bring the ETCDSnapshotFile records up to date failed.",
    [],
    () => (state.mirror?.works === undefined ? undefined : Number(!state.mirror.works)),
  );
  const onPass = (succeeded: boolean, seconds: number) => {
    passSeconds.observe({ result: succeeded ? "ok" : "failed" }, seconds);
    if (succeeded) lastPassAtMs = Date.now();
  };
  return { events, onPass };
}
