// Whether a command goes over the bus or works on this node directly.
import type { Bus } from "@etcdward/bus";
import type { Config } from "@etcdward/config";
import { OperatorError, StandaloneBus, usageError } from "@etcdward/contracts";
import { layoutOf, type Member, openMember } from "@etcdward/member";
import { abortable, exists, isLocked, readDocument } from "@etcdward/runtime";
import { Folder } from "@etcdward/store";
import type { Invocation } from "./invocation.ts";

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
export async function busRoute({ config, options, loaded }: Invocation): Promise<Config | undefined> {
  if (options.direct) return undefined;
  if (config.nats.servers.length > 0) return config;
  const layout = layoutOf(config);
  const standalone = await readDocument(layout.standalone, StandaloneBus);
  if (!standalone || !isLocked(layout.locks.standalone)) return undefined;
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

/**
 * Like `overBus`, for work that the services do by their own settings. A flag that names another bucket than theirs
 * is refused: ignoring it would save to, or delete from, the wrong place.
 */
export function askServices<T>(
  { config, loaded, terminal, signal }: Invocation,
  route: Config,
  work: (bus: Bus, client: BusModule) => Promise<T>,
): Promise<T> {
  const flags = [...loaded.sources].filter(
    ([key, source]) => source.startsWith("--") && /^(etcd|s3|snapshot)\./.test(key),
  );
  return overBus(route, signal, async (bus, client) => {
    if (flags.some(([key]) => key === "s3.bucket" || key === "s3.folder")) {
      const wanted = Folder.open(config.s3)?.locationOf("");
      const theirs = [
        ...new Set((await client.readRoster(bus)).agents.map(({ backup }) => backup.destination ?? "no bucket")),
      ];
      if (wanted && theirs.length > 0 && !theirs.includes(wanted)) {
        throw usageError(
          `the flags name ${wanted}, but this command goes to the services, which use ${theirs.join(", ")}`,
          "Add --direct, or leave the flags out.",
        );
      }
    }
    if (flags.length > 0)
      terminal.note(
        `note: the services use their own settings; ${flags.map(([, flag]) => flag).join(", ")} would take effect with --direct`,
      );
    return work(bus, client);
  });
}

export async function openLocalMember({ config, log }: Invocation, stamp?: Member["stamp"]): Promise<Member> {
  const hasBus = config.nats.servers.length > 0 || (await exists(layoutOf(config).outbox).catch(() => false));
  return openMember(config, log, { folder: Folder.open(config.s3), hasBus, stamp });
}

export function requireOnlyThisNode({ node }: Config, asked: string[] | undefined) {
  const other = asked?.find((each) => each !== node);
  if (other)
    throw usageError(
      `without a bus only this node, ${node}, can act; ${other} cannot be asked`,
      "Set nats.servers, or leave out --node. To rename this node, set ETCDWARD_NODE.",
    );
}

/** Sends this command's events now, for a machine whose outbox no agent drains. Without a bus they simply wait. */
export async function passEventsOn(invocation: Invocation, { outbox }: Member) {
  const route = await busRoute(invocation).catch(() => undefined);
  const send = (bus: Bus, { publishEvent }: BusModule) => outbox.drain((event) => publishEvent(bus, event));
  if (route) await overBus(route, invocation.signal, send, { reconnect: false }).catch(() => {});
}
