import type { Config } from "@etcdward/config";
import { type Stamp } from "@etcdward/contracts";
import { EtcdClient } from "@etcdward/etcd";
import type { Log } from "@etcdward/runtime";
import type { Folder } from "@etcdward/store";
import { Backlog } from "./backlog.ts";
import { Heartbeat } from "./heartbeat.ts";
import { Journal } from "./journal.ts";
import { type Layout, layoutOf } from "./layout.ts";
import { Outbox } from "./outbox.ts";
import { Shelf } from "./shelf.ts";

/** Everything that an operation on this node's member works with. */
export interface Member extends AsyncDisposable, Pick<MemberOptions, "stamp"> {
  config: Config;
  log: Log;
  layout: Layout;
  shelf: Shelf;
  journal: Journal;
  outbox: Outbox;
  backlog: Backlog;
  heartbeat: Heartbeat;
  /** Undefined when snapshots stay local. */
  folder: Folder | undefined;
  /** A new connection, so that no long stream shares one with the health checks. */
  connect(): EtcdClient;
}

export interface MemberOptions {
  folder: Folder | undefined;
  /** Whether an agent will ever pass this node's events on to a bus. */
  hasBus: boolean;
  /** What the host's distribution wants recorded with each snapshot. It never fails one. */
  stamp?: ((signal: AbortSignal) => Promise<Stamp>) | undefined;
}

export function openMember(config: Config, log: Log, { folder, hasBus, stamp }: MemberOptions): Member {
  const layout = layoutOf(config);
  const { cluster, node } = config;
  const shelf = new Shelf(layout, node);
  const heartbeat = new Heartbeat(config.snapshot.heartbeatUrl, log);
  return {
    config,
    log,
    layout,
    shelf,
    journal: new Journal(layout.journal),
    outbox: new Outbox(hasBus ? layout.outbox : undefined, { cluster, service: "agent", node }, log),
    backlog: new Backlog(shelf, cluster, folder !== undefined),
    folder,
    stamp,
    connect: () => new EtcdClient(config.etcd),
    heartbeat,
    async [Symbol.asyncDispose]() {
      folder?.[Symbol.dispose]();
      await heartbeat.settled();
    },
  };
}
