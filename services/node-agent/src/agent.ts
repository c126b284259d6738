import { BusLink } from "@etcdward/bus";
import { OperatorError } from "@etcdward/contracts";
import { stampOf } from "@etcdward/distribution";
import { type Member, openMember } from "@etcdward/member";
import { Bell, lock, makeFolder, Scope, together } from "@etcdward/runtime";
import { answerProbe, type Service, type ServiceContext } from "@etcdward/service";
import { Folder } from "@etcdward/store";
import { attendBus } from "./bus-session.ts";
import { Drills } from "./drills.ts";
import { keepHouse } from "./housekeeping.ts";
import { Maintainer } from "./maintainer.ts";
import { MemberProbes } from "./member-probes.ts";
import { registerAgentMetrics } from "./metrics.ts";
import { Saves } from "./saves.ts";
import { Scheduler } from "./scheduler.ts";
import { Uploader } from "./uploader.ts";
import { Watcher } from "./watcher.ts";

const NOT_ANNOUNCED = "not announced yet";
const PREDECESSOR_EXIT_MS = 3000;

async function claimStateDir({ config, layout }: Member, stop: AbortSignal) {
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
  const member = openMember(config, log, {
    folder: Folder.open(config.s3),
    hasBus: link !== undefined,
    stamp: stampOf(config, log),
  });
  const uploader = new Uploader(member);
  const taken = new Bell();
  const onTaken = () => [taken, uploader.bell].forEach((bell) => bell.ring());
  const scheduler = new Scheduler(member, onTaken);
  const news = new Bell();
  const watcher = new Watcher(member, () => news.ring());
  const maintainer = new Maintainer({ member, watcher, bus: link && (() => link.bus), onChange: () => news.ring() });
  const probes = new MemberProbes(config, watcher, () => maintainer.phase === "defragmenting");
  http.get("/member/livez", (context) => answerProbe(context, probes.liveness));
  http.get("/member/readyz", (context) => answerProbe(context, probes.readiness));
  const { onSave } = registerAgentMetrics(metrics, member, { uploader, scheduler, watcher, probes });
  let started = false;
  let absence: string | undefined = NOT_ANNOUNCED;

  return {
    readiness: {
      started: () => (started ? undefined : "starting"),
      ...(link && { bus: () => link.problem ?? absence }),
    },
    async run(stop) {
      await using _member = member;
      using _claim = await claimStateDir(member, stop);
      // The folder also tells the direct CLI that its events are wanted.
      if (link) makeFolder(member.layout.outbox);
      await Promise.all([scheduler.load(), maintainer.load()]);
      started = true;
      const saves = new Saves(member, stop, (result, seconds) => {
        onSave(result, seconds);
        onTaken();
      });
      const session = {
        member,
        saves,
        scheduler,
        watcher,
        maintainer,
        probes,
        news,
        stop,
        onPresence: (problem?: string) => (absence = problem),
      };
      const loops: ((signal: AbortSignal) => Promise<void>)[] = [
        (signal) => scheduler.run(signal),
        (signal) => uploader.run(signal),
        (signal) => watcher.run(signal),
        (signal) => new Drills(member, link && (() => link.bus)).run(signal),
        (signal) => maintainer.run(signal),
        (signal) => keepHouse(member, taken, signal),
      ];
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
