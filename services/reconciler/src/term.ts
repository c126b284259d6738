import { type Bus, Inventory, publishEvent } from "@etcdward/bus";
import type { Config } from "@etcdward/config";
import type { Happening } from "@etcdward/contracts";
import { type Log, toCloudEvent } from "@etcdward/runtime";
import type { Folder } from "@etcdward/store";
import { Coverage } from "./coverage.ts";

/** One spell of holding the lease. Nothing in it is trusted after the lease or the connection is lost. */
export interface Term {
  bus: Bus;
  config: Config;
  log: Log;
  folder: Folder | undefined;
  inventory: Inventory;
  coverage: Coverage;
  /** Snapshots known to have been deleted from the bucket, so that a late event does not list one again. */
  tombstones: Set<string>;
  /** For each node, the version of its disk that the inventory reflects. */
  diskVersions: Map<string, string>;
  publish: (node: string | null, happening: Happening) => Promise<void>;
}

export async function beginTerm(bus: Bus, log: Log, folder: Folder | undefined, signal: AbortSignal): Promise<Term> {
  const { config } = bus;
  const inventory = new Inventory(bus);
  await inventory.refresh(signal);
  const publish: Term["publish"] = (node, happening) =>
    publishEvent(bus, toCloudEvent({ cluster: config.cluster, service: "reconciler", node }, happening));
  return {
    bus,
    config,
    log,
    folder,
    inventory,
    coverage: new Coverage(),
    tombstones: new Set(),
    diskVersions: new Map(),
    publish,
  };
}
