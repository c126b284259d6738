import type { History } from "@etcdward/backups";
import { type Bus, Inventory, publishEvent } from "@etcdward/bus";
import type { Config } from "@etcdward/config";
import type { EventPayload } from "@etcdward/contracts";
import { type Log, toCloudEvent } from "@etcdward/runtime";
import type { Destination } from "@etcdward/store";
import { Coverage } from "./coverage.ts";

/** One spell of holding the lease. Nothing in it is trusted after the lease or the connection is lost. */
export interface LeaderSession {
  bus: Bus;
  config: Config;
  log: Log;
  destinations: readonly Destination[];
  history: History;
  inventory: Inventory;
  coverage: Coverage;
  /** By destination, the snapshots known to have been deleted there, so that a late event does not list one again. */
  tombstones: Map<string, Set<string>>;
  /** For each node, the version of its disk that the inventory reflects. */
  diskVersions: Map<string, string>;
  /** Whose agents have been asked for their copies, whether or not they answered. */
  askedNodes: Set<string>;
  publish: (node: string | null, payload: EventPayload) => Promise<void>;
}

export async function beginSession(
  bus: Bus,
  log: Log,
  destinations: readonly Destination[],
  history: History,
  signal: AbortSignal,
): Promise<LeaderSession> {
  const { config } = bus;
  const inventory = new Inventory(bus);
  await inventory.refresh(signal);
  const publish: LeaderSession["publish"] = (node, payload) =>
    publishEvent(bus, toCloudEvent({ cluster: config.cluster, service: "reconciler", node }, payload));
  return {
    bus,
    config,
    log,
    destinations,
    history,
    inventory,
    coverage: new Coverage(),
    tombstones: new Map(),
    diskVersions: new Map(),
    askedNodes: new Set(),
    publish,
  };
}
