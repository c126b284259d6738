import { BusLink } from "@etcdward/bus";
import { Recorder } from "@etcdward/changes";
import { OperatorError } from "@etcdward/contracts";
import { stampOf } from "@etcdward/distribution";
import { type NodeContext, openNode, Uploader } from "@etcdward/node";
import { Bell, ClockJumps, lock, makeFolder, Scope, together } from "@etcdward/runtime";
import { answerProbe, type Service, type ServiceContext } from "@etcdward/service";
import { attendBus } from "./bus-session.ts";
import { Drills } from "./drills.ts";
import { keepHouse } from "./housekeeping.ts";
import { Maintainer } from "./maintainer.ts";
import { MemberProbes } from "./member-probes.ts";
import { registerAgentMetrics } from "./metrics.ts";
import { FactFinder } from "./node-facts.ts";
import { Saves } from "./saves.ts";
import { Scheduler } from "./scheduler.ts";
import { MemberMonitor } from "./member-monitor.ts";

const NOT_ANNOUNCED = "not announced yet";
const PREDECESSOR_EXIT_MS = 3000;

async function claimStateDir({ config, layout }: NodeContext, stop: AbortSignal) {
  const taken = () =>
    new OperatorError(`another agent is running on ${config.stateDir}`, {
      reason: "AlreadyRunning",
      remedy: "Stop it, or give this one its own stateDir.",
    });
  using patience = new Scope(stop, PREDECESSOR_EXIT_MS, taken);
  return await lock(layout.locks.agent, patience.signal);
}

export function createAgent({ config, log, metrics, http }: ServiceContext): Service {
  const link = config.nats.servers.length > 0 ? new BusLink(config, "agent", log) : undefined;
  const context = openNode(config, log, {
    hasBus: link !== undefined,
    stamp: stampOf(config, log),
    clockJumps: new ClockJumps(),
  });
  const uploaders = context.backlogs.map((backlog) => new Uploader(context, backlog));
  const taken = new Bell();
  const onTaken = () => [taken, ...uploaders.map(({ bell }) => bell)].forEach((bell) => bell.ring());
  const scheduler = new Scheduler(context, onTaken);
  const news = new Bell();
  const monitor = new MemberMonitor(context, () => news.ring());
  const maintainer = new Maintainer({ context, monitor, bus: link && (() => link.bus), onChange: () => news.ring() });
  const probes = new MemberProbes(config, monitor, () => maintainer.phase === "defragmenting");
  http.get("/member/livez", (request) => answerProbe(request, probes.liveness));
  http.get("/member/readyz", (request) => answerProbe(request, probes.readiness));
  const drills = new Drills(context, link && (() => link.bus));
  const hints = {
    isEstranged: () => probes.verdict.reason === "OtherCluster",
    isOtherRecording: (): boolean => link?.bus !== undefined && facts.isOtherRecording,
  };
  const recorder = config.continuous.enabled ? new Recorder(context, hints, onTaken) : undefined;
  const facts = new FactFinder(context, { uploaders, monitor, probes, drills, link, recorder });
  const { onSave, onEvent } = registerAgentMetrics(metrics, context, {
    uploaders,
    scheduler,
    monitor,
    probes,
    recorder,
  });
  context.outbox.onEvent = (payload) => {
    onEvent(payload);
    facts.onEvent(payload);
  };
  let started = false;
  let absence: string | undefined = NOT_ANNOUNCED;

  return {
    readiness: {
      started: () => (started ? undefined : "starting"),
      ...(link && { bus: () => link.problem ?? absence }),
    },
    async run(stop) {
      await using _context = context;
      using _claim = await claimStateDir(context, stop);
      // The folder also tells the direct CLI that its events are wanted.
      if (link) makeFolder(context.layout.outbox);
      await Promise.all([scheduler.load(), maintainer.load()]);
      started = true;
      const saves = new Saves(context, stop, (result, seconds) => {
        onSave(result, seconds);
        onTaken();
      });
      const session = {
        context,
        saves,
        scheduler,
        monitor,
        maintainer,
        facts,
        news,
        stop,
        onPresence: (problem?: string) => (absence = problem),
      };
      const loops: ((signal: AbortSignal) => Promise<void>)[] = [
        (signal) => scheduler.run(signal),
        ...uploaders.map((uploader) => (signal: AbortSignal) => uploader.run(signal)),
        (signal) => context.history.run(signal, config.upload.retryInterval),
        (signal) => monitor.run(signal),
        (signal) => drills.run(signal),
        (signal) => maintainer.run(signal),
        (signal) => keepHouse(context, taken, signal),
      ];
      if (recorder) loops.push((signal) => recorder.run(signal));
      if (link)
        loops.push((signal) =>
          link.run(signal, (bus, connected) =>
            attendBus(bus, session, connected).finally(() => (absence = NOT_ANNOUNCED)),
          ),
        );
      else log.warn({}, "nats.servers is not set: this agent takes no requests and publishes no events");
      await together(stop, loops);
      await saves.settled();
    },
  };
}
