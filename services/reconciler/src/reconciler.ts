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
import { registerMetrics, type ReplicaState } from "./metrics.ts";
import { Passes } from "./passes.ts";
import { runRota } from "./rota.ts";
import { mirrorRecords } from "./snapshot-records.ts";
import { beginTerm } from "./term.ts";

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
  const state: ReplicaState = { term: undefined, mirror: undefined, retentionWorks: true };
  const { events, onPass } = registerMetrics(metrics, config.cluster, state);

  async function act(bus: Bus, leased: AbortSignal) {
    await applyHistory(bus);
    const term = await beginTerm(bus, log, folder, leased);
    const passes = new Passes(term, { onPass, onRetention: (succeeded) => (state.retentionWorks = succeeded) });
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
      if (!dryRun) state.mirror?.sweepSoon();
      return report;
    };
    const subject = bus.names.reconcilerCall;
    log.info({ holder }, "this replica now holds the lease");
    state.term = term;
    try {
      await together(leased, [
        (signal) => consumeEvents(bus, signal, apply),
        (signal) => passes.run(signal),
        (signal) => passes.followDisks(signal),
        (signal) => runRota(term, signal),
        ...(state.mirror ? [mirrorRecords.bind(undefined, term, state.mirror)] : []),
        (signal) =>
          serve(bus, subject("reconcile"), CALLS.reconcile, signal, ({ dryRun }) => reconcile(dryRun, signal)),
        (signal) => serve(bus, subject("prune"), CALLS.prune, signal, (request) => passes.prune(request, signal)),
        (signal) => serve(bus, subject("adopt"), CALLS.adopt, signal, (request) => passes.adopt(request, signal)),
        (signal) =>
          serve(bus, subject("change"), CALLS.change, signal, (request) => changeEverywhere(term, request, signal)),
      ]);
    } finally {
      state.term = undefined;
      log.info({ holder }, "this replica no longer holds the lease");
    }
  }

  return {
    // A standby is ready too: it is doing its job, and a rollout must be able to proceed.
    readiness: { bus: () => link.problem },
    async run(stop) {
      using _ = folder;
      if (config.kubernetes.snapshotRecords) state.mirror = await RecordMirror.open(config, folder, log);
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
