import { BusLink, busError, CatalogReader, readRoster } from "@etcdward/bus";
import { configError } from "@etcdward/contracts";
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

  metrics.gauge("agents_reporting", "Agents that have reported within health.staleAfter.", [], () => reporting);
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
            reporting = (await readRoster(bus)).agents.filter(({ fresh }) => fresh).length;
          }
        } finally {
          session = reporting = undefined;
        }
      }),
  };
}
