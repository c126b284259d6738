import { BusLink, busError, CatalogReader, readRoster } from "@etcdward/bus";
import { configError } from "@etcdward/contracts";
import { judgeFreshness } from "@etcdward/policy";
import { sleep } from "@etcdward/runtime";
import type { Service, ServiceContext } from "@etcdward/service";

export function createHealth({ config, log, metrics, http }: ServiceContext): Service {
  if (config.nats.servers.length === 0)
    throw configError(
      "the health service needs a bus, and nats.servers is not set",
      "Set nats.servers, or run `etcdward serve standalone`.",
    );
  const link = new BusLink(config, "health", log);
  let session: { catalog: CatalogReader; signal: AbortSignal } | undefined;
  let reporting: number | undefined;
  let backup: ReturnType<typeof judgeFreshness> | undefined;

  metrics.gauge("agents_reporting", "Agents that have reported within health.staleAfter.", [], () => reporting);
  metrics.gauge(
    "backup_overdue",
    "1 when the cluster has no sound, reachable snapshot for a slot.",
    [],
    () => backup && Number(backup.overdue),
  );
  metrics.gauge(
    "backup_last_stored_timestamp_seconds",
    "When the cluster's newest sound, reachable snapshot was taken.",
    [],
    () => (backup?.lastStoredAt ? Date.parse(backup.lastStoredAt) / 1000 : undefined),
  );
  http.get("/api/v1/snapshots", async (context) => {
    try {
      if (!session) throw new Error("not connected");
      return context.json(await session.catalog.list(session.signal));
    } catch (error) {
      throw busError(error, config);
    }
  });

  return {
    readiness: { bus: () => link.problem },
    run: (stop) =>
      link.run(stop, async (bus, signal) => {
        session = { catalog: new CatalogReader(bus), signal };
        try {
          for (; !signal.aborted; await sleep(config.health.interval, signal)) {
            const { agents, nowMs } = await readRoster(bus);
            reporting = agents.filter(({ fresh }) => fresh).length;
            const { snapshots } = await session.catalog.list(signal);
            backup = judgeFreshness(
              snapshots,
              config.cluster,
              agents.map((agent) => agent.backup),
              nowMs,
            );
          }
        } finally {
          session = reporting = backup = undefined;
        }
      }),
  };
}
