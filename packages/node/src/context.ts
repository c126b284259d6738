import type { Config } from "@etcdward/config";
import { type Stamp } from "@etcdward/contracts";
import { EtcdClient } from "@etcdward/etcd";
import type { ClockJumps, Log } from "@etcdward/runtime";
import { Destination } from "@etcdward/store";
import { Backlog } from "./copies/backlog.ts";
import { Heartbeat } from "./save/heartbeat.ts";
import { History } from "./state/history.ts";
import { Journal } from "./state/journal.ts";
import { type Layout, layoutOf } from "./state/layout.ts";
import { Outbox } from "./state/outbox.ts";
import { LocalSnapshots } from "./copies/local-snapshots.ts";

/** Everything that an operation on this node works with: its settings, disk and member, and the destinations. */
export interface NodeContext extends AsyncDisposable, Pick<NodeOptions, "stamp" | "clockJumps"> {
  config: Config;
  log: Log;
  layout: Layout;
  disk: LocalSnapshots;
  journal: Journal;
  outbox: Outbox;
  history: History;
  /** One for each destination; with none, one that only watches the disk. */
  backlogs: Backlog[];
  heartbeat: Heartbeat;
  /** Empty when snapshots stay local. */
  destinations: Destination[];
  /** A new connection, so that no long stream shares one with the health checks. */
  connect(): EtcdClient;
}

export interface NodeOptions {
  /** By default, those of the settings. */
  destinations?: Destination[];
  /** Whether an agent will ever pass this node's events on to a bus. */
  hasBus: boolean;
  /** For a command, with its signal: disposing of the context writes its history. A service runs `history` itself. */
  command?: AbortSignal;
  /** What the host's distribution wants recorded with each snapshot. It never fails one. */
  stamp?: ((signal: AbortSignal) => Promise<Stamp>) | undefined;
  /** For a service. A command is over too soon to see one. */
  clockJumps?: ClockJumps | undefined;
}

export function openNode(config: Config, log: Log, options: NodeOptions): NodeContext {
  const {
    hasBus,
    stamp,
    clockJumps,
    destinations = config.destinations.map((each) => new Destination(each)),
  } = options;
  const layout = layoutOf(config);
  const { cluster, node } = config;
  const disk = new LocalSnapshots(layout, node);
  const heartbeat = new Heartbeat(config, layout, log);
  const history = new History(cluster, layout.history, destinations, log);
  return {
    config,
    log,
    layout,
    disk,
    journal: new Journal(layout.journal, disk),
    outbox: new Outbox(hasBus ? layout.outbox : undefined, { cluster, service: "agent", node }, log),
    history,
    backlogs: (destinations.length > 0 ? destinations : [undefined]).map((each) => new Backlog(disk, cluster, each)),
    destinations,
    stamp,
    clockJumps,
    connect: () => new EtcdClient(config.etcd),
    heartbeat,
    async [Symbol.asyncDispose]() {
      if (options.command) await history.finish(options.command);
      for (const destination of destinations) destination[Symbol.dispose]();
      await heartbeat.settled();
    },
  };
}
