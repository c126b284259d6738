import { randomUUID } from "node:crypto";
import {
  admitSubscribers,
  applyHistory,
  type Bus,
  BusLink,
  consumeEvents,
  holdLease,
  serve,
  type StoredEvent,
} from "@etcdward/bus";
import { CALLS, configError } from "@etcdward/contracts";
import { RecordMirror } from "@etcdward/distribution";
import { together } from "@etcdward/runtime";
import type { Service, ServiceContext } from "@etcdward/service";
import { Folder } from "@etcdward/store";
import { applyEvent } from "./apply-event.ts";
import { changeEverywhere } from "./changes.ts";
import { Passes } from "./passes.ts";
import { runRota } from "./rota.ts";
import { mirrorRecords } from "./snapshot-records.ts";
import { beginTerm, type Term } from "./term.ts";

/** `holder` names this replica in the lease. Only a process that is sure to be the only one may reuse a name. */
export function createReconciler(
  { config, log, metrics }: ServiceContext,
  holder = `${config.node}/${randomUUID()}`,
): Service {
  if (config.nats.servers.length === 0)
    throw configError(
      "the reconciler needs a bus, and nats.servers is not set",
      "Set nats.servers, or run `etcdward serve standalone`.",
    );
  const link = new BusLink(config, "reconciler", log);
  const folder = Folder.open(config.s3);
  let acting: Term | undefined;
  let lastPassAtMs: number | undefined;
  let retentionWorks = true;
  let mirror: RecordMirror | undefined;

  const events = metrics.counter("reconciler_events_total", "Events that the reconciler has read.", ["result"]);
  const passSeconds = metrics.seconds("reconcile_duration_seconds", "How long full passes take.", ["result"]);
  metrics.gauge("reconciler_leader", "1 on the replica that holds the lease.", [], () => Number(acting !== undefined));
  metrics.gauge(
    "reconcile_last_success_timestamp_seconds",
    "When this replica last finished a full pass.",
    [],
    () => lastPassAtMs && lastPassAtMs / 1000,
  );
  metrics.gauge("inventory_copies", "Copies in the inventory.", ["location"], () => {
    const byPlace = Object.groupBy(acting?.inventory.records() ?? [], ({ copy }) =>
      copy.holder === null ? "s3" : "local",
    );
    return acting && (["s3", "local"] as const).map((location) => [{ location }, byPlace[location]?.length ?? 0]);
  });
  metrics.gauge(
    "drill_last_timestamp_seconds",
    "When a drill of a snapshot that still exists last had this result.",
    ["result"],
    () => {
      const newest = new Map<string, number>();
      for (const {
        copy: { proof, manifest },
      } of acting?.inventory.records() ?? []) {
        if (proof && (manifest?.cluster ?? config.cluster) === config.cluster)
          newest.set(proof.result, Math.max(newest.get(proof.result) ?? 0, Date.parse(proof.at) / 1000));
      }
      return [...newest].map(([result, seconds]) => [{ result }, seconds]);
    },
  );
  metrics.gauge(
    "retention_blocked",
    "1 when the last run of retention could not delete all that it should.",
    [],
    () => acting && Number(!retentionWorks),
  );
  metrics.gauge(
    "snapshot_records_blocked",
    "1 when the last attempt to bring the ETCDSnapshotFile records up to date failed.",
    [],
    () => (mirror?.works === undefined ? undefined : Number(!mirror.works)),
  );
  const onPass = (succeeded: boolean, seconds: number) => {
    passSeconds.observe({ result: succeeded ? "ok" : "failed" }, seconds);
    if (succeeded) lastPassAtMs = Date.now();
  };

  async function act(bus: Bus, leased: AbortSignal) {
    await applyHistory(bus);
    const term = await beginTerm(bus, log, folder, leased);
    const passes = new Passes(term, { onPass, onRetention: (succeeded) => (retentionWorks = succeeded) });
    const apply = async (event: StoredEvent) => {
      const applied = await applyEvent(term, event);
      events.inc({ result: applied === "set-aside" ? applied : "applied" });
      if (
        typeof applied === "object" &&
        applied.type === "snapshot.uploaded" &&
        applied.data.manifest.series === config.snapshot.series
      )
        passes.soon();
    };
    const reconcile = async (dryRun: boolean, signal: AbortSignal) => {
      const report = await passes.reconcile(dryRun, signal);
      if (!dryRun) mirror?.sweepSoon();
      return report;
    };
    const subject = bus.names.reconcilerCall;
    log.info({ holder }, "this replica now holds the lease");
    acting = term;
    try {
      await together(leased, [
        (signal) => consumeEvents(bus, signal, apply),
        (signal) => passes.run(signal),
        (signal) => passes.followDisks(signal),
        (signal) => runRota(term, signal),
        ...(mirror ? [mirrorRecords.bind(undefined, term, mirror)] : []),
        (signal) =>
          serve(bus, subject("reconcile"), CALLS.reconcile, signal, ({ dryRun }) => reconcile(dryRun, signal)),
        (signal) => serve(bus, subject("prune"), CALLS.prune, signal, (request) => passes.prune(request, signal)),
        (signal) => serve(bus, subject("adopt"), CALLS.adopt, signal, (request) => passes.adopt(request, signal)),
        (signal) =>
          serve(bus, subject("change"), CALLS.change, signal, (request) => changeEverywhere(term, request, signal)),
      ]);
    } finally {
      acting = undefined;
      log.info({ holder }, "this replica no longer holds the lease");
    }
  }

  return {
    // A standby is ready too: it is doing its job, and a rollout must be able to proceed.
    readiness: { bus: () => link.problem },
    async run(stop) {
      using _ = folder;
      if (config.kubernetes.snapshotRecords) mirror = await RecordMirror.open(config, folder, log);
      await link.run(stop, (bus, connected) =>
        together(connected, [
          (signal) => admitSubscribers(bus, signal),
          async (signal) => {
            while (!signal.aborted) await holdLease(bus, holder, signal, (leased) => act(bus, leased));
          },
        ]),
      );
    },
  };
}
