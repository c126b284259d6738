// Whether a command goes over the bus or works on this node directly.
import type { Bus } from "@etcdward/bus";
import type { Config } from "@etcdward/config";
import { CALLS, isUnreadable, OperatorError, StandaloneBus, usageError } from "@etcdward/contracts";
import { layoutOf, type NodeContext, openNode } from "@etcdward/node";
import { abortable, exists, isLocked, readDocument, Scope, sleep } from "@etcdward/runtime";
import type { Invocation } from "./invocation.ts";
import { compareWithServices } from "./same-places.ts";

const NUDGE_MS = 3000;
const REMOVING_COMMANDS = ["delete", "prune", "unpin"];

export const withPrivateBus = (config: Config, { server, user, password }: StandaloneBus): Config => ({
  ...config,
  nats: {
    ...config.nats,
    servers: [server],
    user,
    password: () => password,
    credsFile: undefined,
    caFile: undefined,
    certFile: undefined,
    keyFile: undefined,
    replicas: 1,
  },
});

/** The settings that reach the bus, or undefined when the command is to work directly. */
export async function busRoute({ config, options, loaded, terminal, signal }: Invocation): Promise<Config | undefined> {
  if (options.direct) return undefined;
  if (config.nats.servers.length > 0) return config;
  const layout = layoutOf(config);
  const read = () =>
    readDocument(layout.standalone, StandaloneBus).catch((error: unknown) =>
      isUnreadable(error) ? error : Promise.reject(error),
    );
  let standalone = await read();
  // A running standalone writes a damaged file again within a second.
  for (let tries = 0; standalone instanceof Error && isLocked(layout.locks.standalone); tries++) {
    if (tries === 30) {
      terminal.note(
        `warning: ${standalone.message}; working without the standalone, as with --direct, until it is restarted`,
      );
      break;
    }
    await sleep(100, signal);
    signal.throwIfAborted();
    standalone = await read();
  }
  if (!standalone || standalone instanceof Error || !isLocked(layout.locks.standalone)) return undefined;
  return withPrivateBus(
    { ...config, cluster: loaded.sources.has("cluster") ? config.cluster : standalone.cluster },
    standalone,
  );
}

export type BusModule = typeof import("./bus-client.ts");

/** Connects, runs the work and closes. The NATS client is loaded only here. */
export async function overBus<T>(
  route: Config,
  signal: AbortSignal,
  work: (bus: Bus, client: BusModule) => Promise<T>,
  { reconnect = true } = {},
): Promise<T> {
  const client = await import("./bus-client.ts");
  await using bus = await abortable(client.connectBus(route, "cli", { reconnect }), signal);
  try {
    return await abortable(work(bus, client), signal);
  } catch (error) {
    if (!client.isApiError(error, "streamNotFound")) throw client.busError(error, route);
    throw new OperatorError(`the bus knows no cluster "${route.cluster}": none of its services has connected`, {
      reason: "UnknownCluster",
      remedy: "Check that `cluster` is the name that the services use and that they run, or use --direct.",
    });
  }
}

/** Like `overBus`, for work that the services do by their own settings. */
export function askServices<T>(
  { name, config, loaded, terminal, signal }: Invocation,
  route: Config,
  work: (bus: Bus, client: BusModule) => Promise<T>,
): Promise<T> {
  const flags = [...loaded.sources].filter(
    ([key, source]) => source.startsWith("--") && /^(etcd|s3|snapshot)\./.test(key),
  );
  return overBus(route, signal, async (bus, client) => {
    const places = config.destinations.length > 0 ? await client.readServicePlaces(bus) : undefined;
    const difference = places && compareWithServices(loaded, places, REMOVING_COMMANDS.includes(name));
    if (difference) terminal.note(`note: ${difference}`);
    if (flags.length > 0)
      terminal.note(
        `note: the services use their own settings; ${flags.map(([, flag]) => flag).join(", ")} would take effect with --direct`,
      );
    return work(bus, client);
  });
}

export async function openLocalNode(
  { config, log, signal }: Invocation,
  stamp?: NodeContext["stamp"],
): Promise<NodeContext> {
  const hasBus = config.nats.servers.length > 0 || (await exists(layoutOf(config).outbox).catch(() => false));
  return openNode(config, log, { hasBus, stamp, command: signal });
}

export function requireOnlyThisNode({ node }: Config, asked: string[] | undefined) {
  const other = asked?.find((each) => each !== node);
  if (other)
    throw usageError(
      `without a bus only this node, ${node}, can act; ${other} cannot be asked`,
      "Set nats.servers, or leave out --node. To rename this node, set ETCDWARD_NODE.",
    );
}

/**
 * Sends this command's events now, for a machine whose outbox no agent drains, and has the inventory follow what it
 * changed. Without a bus the events simply wait, and the next pass finds the changes.
 */
export async function tellServices(invocation: Invocation, { outbox }: NodeContext) {
  const route = await busRoute(invocation).catch(() => undefined);
  const tell = async (bus: Bus, { callReconciler, publishEvent, readLease }: BusModule) => {
    await outbox.drain((event) => publishEvent(bus, event));
    using patience = new Scope(invocation.signal, NUDGE_MS);
    if ((await readLease(bus)).holder)
      await callReconciler(bus, CALLS.reconcile, { version: 1, dryRun: false }, patience.signal);
  };
  if (route) await overBus(route, invocation.signal, tell, { reconnect: false }).catch(() => {});
}
