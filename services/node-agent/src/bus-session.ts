import { presenceReporter, type Bus, busError, consumeSaveRequests, publishEvent, serve } from "@etcdward/bus";
import { CALLS, type CloudEvent, OperatorError } from "@etcdward/contracts";
import { adoptOnDisk, changeLocalCopies, type Member, pruneDisk } from "@etcdward/member";
import { abortable, type Bell, FaultLog, together } from "@etcdward/runtime";
import { type Maintainer } from "./maintainer.ts";
import { type MemberProbes } from "./member-probes.ts";
import type { Saves } from "./saves.ts";
import { type Scheduler } from "./scheduler.ts";
import { type Watcher } from "./watcher.ts";

/** How often the outbox is checked for events that the direct CLI has left. */
const OUTBOX_POLL_MS = 1000;

export interface Session {
  member: Member;
  saves: Saves;
  scheduler: Scheduler;
  watcher: Watcher;
  maintainer: Maintainer;
  probes: MemberProbes;
  /** Rung when there is something new to report. */
  news: Bell;
  stop: AbortSignal;
  /** Called once the node is known on the bus and takes requests, and after each report, with what is wrong. */
  onPresence: (problem: string | undefined) => void;
}

/** Everything that the agent does over one bus connection. */
export async function attendBus(bus: Bus, session: Session, connected: AbortSignal) {
  const { member, saves, scheduler, watcher, maintainer, probes, news, stop, onPresence } = session;
  const { config, log, shelf, outbox } = member;
  const { node } = config;
  const listening = Promise.withResolvers<void>();
  const report = presenceReporter(bus);
  const nameFaults = new FaultLog(log, "reporting");
  const announce = async (stopped: boolean) =>
    report({
      version: 1,
      node,
      stopped,
      diskVersion: await shelf.version(),
      backup: scheduler.plan,
      observation: watcher.observation,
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
    while (!watcher.observation && !signal.aborted) await news.wait(config.health.interval, signal);
    for (; !signal.aborted; await news.wait(config.health.interval, signal)) {
      const { contested } = await announce(false);
      if (contested)
        nameFaults.failed(
          new OperatorError(`another agent also calls itself ${node}, so each save reaches only one of the two`, {
            reason: "DuplicateNode",
            remedy: "Give each agent its own `node`.",
          }),
        );
      else nameFaults.passed();
      onPresence(contested ? "DuplicateNode" : undefined);
    }
  };
  const publishEvents = async (signal: AbortSignal) => {
    for (; !signal.aborted; await outbox.bell.wait(OUTBOX_POLL_MS, signal)) await flush();
  };
  // The events go first, so that whoever gets the answer finds the snapshot in the inventory.
  const answerSave: Saves["handle"] = async (request, onProgress) => {
    const result = await saves.handle(request, onProgress);
    await flush().catch(() => {});
    return result;
  };
  // The version first: a change in between then shows as one more report, not as a missed one.
  const listCopies = async () => ({ diskVersion: await shelf.version(), copies: await shelf.copies() });

  await together(connected, [
    (signal) => consumeSaveRequests(bus, log, signal, answerSave, listening.resolve),
    (signal) => serve(bus, bus.names.agentCall(node, "report"), CALLS.report, signal, listCopies),
    (signal) =>
      serve(bus, bus.names.agentCall(node, "change"), CALLS.change, signal, async (request) => ({
        results: await changeLocalCopies(member, request, signal),
        dryRun: request.dryRun,
      })),
    (signal) =>
      serve(bus, bus.names.agentCall(node, "prune"), CALLS.prune, signal, async (request) => ({
        results: await pruneDisk(member, request, signal),
        dryRun: request.dryRun,
      })),
    (signal) =>
      serve(bus, bus.names.agentCall(node, "adopt"), CALLS.adopt, signal, async (request) => ({
        results: await adoptOnDisk(member, request),
        dryRun: request.dryRun,
      })),
    (signal) => serve(bus, bus.names.agentCall(node, "wish"), CALLS.wish, signal, maintainer.handle),
    (signal) => probes.compareWithOthers(bus, signal),
    reportPresence,
    publishEvents,
  ]);
  if (stop.aborted && watcher.observation) await Promise.allSettled([announce(true), flush()]);
}
