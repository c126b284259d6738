import { randomUUID } from "node:crypto";
import { History, layoutOf } from "@etcdward/backups";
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
import { BASE_SERIES, CALLS, configError } from "@etcdward/contracts";
import { RecordMirror } from "@etcdward/distribution";
import { together } from "@etcdward/runtime";
import type { Service, ServiceContext } from "@etcdward/service";
import { Destination } from "@etcdward/store";
import { applyEvent } from "./apply-event.ts";
import { registerMetrics, type ReplicaState } from "./metrics.ts";
import { Passes } from "./passes.ts";
import { changeAndRecord } from "./places.ts";
import { runDefragScheduler } from "./defrag-scheduler.ts";
import { mirrorRecords } from "./snapshot-records.ts";
import { beginSession } from "./leader-session.ts";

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
  const destinations = config.destinations.map((each) => new Destination(each));
  const history = new History(config.cluster, layoutOf(config).history, destinations, log);
  const state: ReplicaState = { session: undefined, mirror: undefined };
  const { events, observer } = registerMetrics(metrics, config, state);

  async function act(bus: Bus, leased: AbortSignal) {
    await applyHistory(bus);
    const session = await beginSession(bus, log, destinations, history, leased);
    const passes = new Passes(session, observer);
    const apply = async (event: StoredEvent) => {
      const applied = await applyEvent(session, event);
      events.inc({ result: applied === "set-aside" ? applied : "applied" });
      if (typeof applied === "object" && applied.type === "snapshot.uploaded")
        passes.onUpload([config.snapshot.series, BASE_SERIES].includes(applied.data.manifest.series));
    };
    const reconcile = async (dryRun: boolean, signal: AbortSignal) => {
      const report = await passes.reconcile(dryRun, signal);
      if (!dryRun) state.mirror?.sweepSoon();
      return report;
    };
    const subject = bus.names.reconcilerCall;
    log.info({ holder }, "this replica now holds the lease");
    state.session = session;
    try {
      await together(leased, [
        (signal) => consumeEvents(bus, signal, apply),
        (signal) => passes.run(signal),
        (signal) => passes.followDisks(signal),
        (signal) => runDefragScheduler(session, signal),
        ...(state.mirror ? [mirrorRecords.bind(undefined, session, state.mirror)] : []),
        (signal) =>
          serve(bus, subject("reconcile"), CALLS.reconcile, signal, ({ dryRun }) => reconcile(dryRun, signal)),
        (signal) => serve(bus, subject("prune"), CALLS.prune, signal, (request) => passes.prune(request, signal)),
        (signal) => serve(bus, subject("adopt"), CALLS.adopt, signal, (request) => passes.adopt(request, signal)),
        (signal) =>
          serve(bus, subject("change"), CALLS.change, signal, (request) => changeAndRecord(session, request, signal)),
      ]);
    } finally {
      state.session = undefined;
      log.info({ holder }, "this replica no longer holds the lease");
    }
  }

  return {
    // A standby is ready too: it is doing its job, and a rollout must be able to proceed.
    readiness: { bus: () => link.problem },
    async run(stop) {
      using open = new DisposableStack();
      for (const destination of destinations) open.use(destination);
      const s3 = destinations.find(({ name }) => name === "s3");
      if (config.kubernetes.snapshotRecords) state.mirror = await RecordMirror.open(config, s3, log);
      const attend = (bus: Bus, connected: AbortSignal) =>
        together(connected, [
          (signal) => admitSubscribers(bus, signal),
          async (signal) => {
            while (!signal.aborted)
              await holdLease(
                bus,
                holder,
                signal,
                (leased) => act(bus, leased),
                undefined,
                () => link.refusal,
              );
          },
        ]);
      await together(stop, [
        (signal) => link.run(signal, attend),
        (signal) => history.run(signal, config.upload.retryInterval),
      ]);
    },
  };
}
