import { pruneOwnDisk } from "@etcdward/backups";
import { presenceReporter, type Bus, busError, consumeSaveRequests, publishEvent, serve } from "@etcdward/bus";
import { CALLS, type CloudEvent, OperatorError } from "@etcdward/contracts";
import {
  acknowledgeGap,
  adoptOnDisk,
  changeLocalCopies,
  type NodeContext,
  noteLocalCopies,
  recordAcknowledgement,
} from "@etcdward/node";
import { abortable, type Bell, FaultLog, together } from "@etcdward/runtime";
import { serveDefragDryRuns } from "./defrag-dry-run.ts";
import { type Maintainer } from "./maintainer.ts";
import type { FactFinder } from "./node-facts.ts";
import type { Saves } from "./saves.ts";
import { type Scheduler } from "./scheduler.ts";
import { type MemberMonitor } from "./member-monitor.ts";

/** The outbox is checked at least this often for events that the direct CLI has left. */
const OUTBOX_POLL_MS = 2000;

export interface Session {
  context: NodeContext;
  saves: Saves;
  scheduler: Scheduler;
  monitor: MemberMonitor;
  maintainer: Maintainer;
  facts: FactFinder;
  /** Rung when there is something new to report. */
  news: Bell;
  stop: AbortSignal;
  /** Called once the node is known on the bus and takes requests, and after each report, with what is wrong. */
  onPresence: (problem: string | undefined) => void;
}

/** Everything that the agent does over one bus connection. */
export async function attendBus(bus: Bus, session: Session, connected: AbortSignal) {
  const { context, saves, scheduler, monitor, maintainer, facts, news, stop, onPresence } = session;
  const { config, log, disk, outbox } = context;
  const { node } = config;
  const listening = Promise.withResolvers<void>();
  const report = presenceReporter(bus);
  const nameFaults = new FaultLog(log, "reporting");
  const announce = async (stopped: boolean) =>
    report({
      version: 1,
      node,
      stopped,
      diskVersion: await disk.version(),
      facts: await facts.read(),
      backup: scheduler.plan,
      observation: monitor.observation,
      maintenance: maintainer.report,
    });
  const outboxFaults = new FaultLog(log, "reading the outbox");
  const publish = (event: CloudEvent) =>
    publishEvent(bus, event).catch((error: unknown) => Promise.reject(busError(error, config)));
  // The bus's faults end the session. The disk's must not, or the node could no longer say what is wrong with it.
  const flush = () =>
    outbox.drain(publish).then(
      () => outboxFaults.passed(),
      (error: unknown) => (error instanceof OperatorError ? Promise.reject(error) : outboxFaults.failed(error)),
    );

  const reportPresence = async (signal: AbortSignal) => {
    await abortable(listening.promise, signal);
    // A report without a first look would erase what the bus knows of this member.
    while (!monitor.observation && !signal.aborted) await news.wait(config.health.interval, signal);
    for (; !signal.aborted; await news.wait(config.health.interval, signal)) {
      const { contested } = await announce(false);
      if (contested && !facts.isDuplicate) news.ring();
      if (contested) facts.noteDuplicate();
      if (facts.isDuplicate)
        nameFaults.failed(
          new OperatorError(`another agent also calls itself ${node}, so each save reaches only one of the two`, {
            reason: "DuplicateNode",
            remedy: "Give each agent its own `node`.",
          }),
        );
      else nameFaults.passed();
      onPresence(facts.isDuplicate ? "DuplicateNode" : undefined);
    }
  };
  const publishEvents = async (signal: AbortSignal) => {
    const everyMs = Math.min(config.health.interval, OUTBOX_POLL_MS);
    for (; !signal.aborted; await outbox.bell.wait(everyMs, signal)) await flush();
  };
  // The events go first, so that whoever gets the answer finds the snapshot in the inventory.
  const answerSave: Saves["handle"] = async (request, onProgress) => {
    const result = await saves.handle(request, onProgress);
    await flush().catch(() => {});
    return result?.outcome === "partly-stored" && !request.knowsDestinations
      ? { ...result, outcome: "local-only" }
      : result;
  };
  // The version first: a change in between then shows as one more report, not as a missed one.
  const listCopies = async () => ({ diskVersion: await disk.version(), copies: await disk.copies() });

  await together(connected, [
    (signal) => consumeSaveRequests(bus, log, signal, answerSave, listening.resolve),
    (signal) => serve(bus, bus.names.agentCall(node, "report"), CALLS.report, signal, listCopies),
    (signal) =>
      serve(bus, bus.names.agentCall(node, "change"), CALLS.change, signal, async (request) => ({
        results: await changeLocalCopies(context, request, signal),
        dryRun: request.dryRun,
      })),
    (signal) =>
      serve(bus, bus.names.agentCall(node, "prune"), CALLS.prune, signal, async (request) => ({
        results: await pruneOwnDisk(context, request, signal),
        dryRun: request.dryRun,
      })),
    (signal) =>
      serve(bus, bus.names.agentCall(node, "adopt"), CALLS.adopt, signal, async (request) => ({
        results: await adoptOnDisk(context, request),
        dryRun: request.dryRun,
      })),
    (signal) =>
      serve(bus, bus.names.agentCall(node, "note"), CALLS.note, signal, ({ notes }) =>
        noteLocalCopies(context, notes, signal).then(() => ({ version: 1 as const })),
      ),
    (signal) => serve(bus, bus.names.agentCall(node, "wish"), CALLS.wish, signal, maintainer.handle),
    (signal) =>
      serve(bus, bus.names.agentCall(node, "acknowledge"), CALLS.acknowledge, signal, async ({ by }) => {
        await recordAcknowledgement(context.layout, by);
        log.info({ by }, "the loss of data was acknowledged");
        await monitor.highWater.sync(true);
        news.ring();
        return { version: 1 as const };
      }),
    (signal) =>
      serve(bus, bus.names.agentCall(node, "acknowledge-gap"), CALLS.acknowledgeGap, signal, async (request) => {
        await acknowledgeGap(context.layout, request.untilRevision);
        news.ring();
        return { version: 1 as const };
      }),
    (signal) => serveDefragDryRuns(bus, context, signal),
    (signal) => facts.compareWithOthers(bus, signal),
    reportPresence,
    publishEvents,
  ]);
  if (stop.aborted && monitor.observation) await Promise.allSettled([announce(true), flush()]);
}
