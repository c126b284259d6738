// The list of snapshots: from the inventory where there is a bus, and otherwise from storage itself.
import { listStorage } from "@etcdward/backups";
import type { Config } from "@etcdward/config";
import { type Failure, hasReason, type ListOutput, toFailure } from "@etcdward/contracts";
import type { Invocation } from "./invocation.ts";
import { askServices, busRoute, openLocalNode } from "./route.ts";

/** The inventory, or the reason why storage has to be read instead. */
async function listInventory(invocation: Invocation, route: Config): Promise<ListOutput | Failure> {
  try {
    return await askServices(invocation, route, (bus, client) => client.listWhenCurrent(bus, invocation.signal));
  } catch (error) {
    if (!hasReason(error, "BusUnreachable", "UnknownCluster", "JetStreamDisabled")) throw error;
    return toFailure(error);
  }
}

/** The inventory only counts the files that were passed over, so `withFiles` reads storage for them. */
export async function listSnapshots(invocation: Invocation, withFiles = false): Promise<ListOutput> {
  const route = await busRoute(invocation);
  const inventory = route && (await listInventory(invocation, route));
  if (inventory && "snapshots" in inventory && !withFiles) return inventory;
  await using context = await openLocalNode(invocation);
  const output = await listStorage(context, invocation.signal);
  if (!inventory) return output;
  if ("snapshots" in inventory) return { ...inventory, passedOver: output.passedOver };
  const remedy = `Listing ${context.destinations.length > 0 ? "the destinations and " : ""}this node's folder directly instead; other nodes' local copies are not shown.`;
  return { ...output, warnings: [{ ...inventory, remedy }, ...(output.warnings ?? [])] };
}
