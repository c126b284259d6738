import { once } from "node:events";
import { createServer } from "node:http";
import type { Config } from "@etcdward/config";
import { configError, messageOf, OperatorError, toFailure } from "@etcdward/contracts";
import { keepHeapSmall, type Log, together } from "@etcdward/runtime";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import type { Logger } from "pino";
import { releaseMemoryWhenQuiet } from "./memory.ts";
import { Metrics } from "./metrics.ts";
import { answerProbe, type Checks } from "./probes.ts";
import type { Service, ServiceContext } from "./service.ts";

export interface Hosting {
  config: Config;
  logger: Logger;
  defaultPort: number;
  services: Record<string, (context: ServiceContext) => Service>;
}

/** A forgotten `cluster` would let two clusters take each other's snapshots for their own, and prune them. */
export function requireClusterName(config: Config, sources: ReadonlyMap<string, string>) {
  if (config.destinations.length === 0 || sources.has("cluster")) return;
  throw configError(
    "cluster is not set, and a service with a destination requires it",
    "Set cluster to a name that no other cluster uses.",
  );
}

async function listen(http: Hono, { host, port }: { host: string; port: number }, log: Log): Promise<Disposable> {
  const listener = getRequestListener(http.fetch, { overrideGlobalObjects: false });
  const server = createServer(
    { requestTimeout: 30_000, headersTimeout: 10_000 },
    (request, response) => void listener(request, response),
  );
  server.maxConnections = 1000;
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new OperatorError(`cannot listen on ${host}:${port}: ${messageOf(error)}`, {
      reason: "ListenFailed",
      remedy: "Stop whatever uses that address, or set http.listen to another.",
    });
  }
  log.info({ listen: server.address() }, "listening");
  return { [Symbol.dispose]: () => server.close().closeAllConnections() };
}

/** Runs services in this process, behind one read-only HTTP listener, until `stop`. */
export async function host({ config, logger, defaultPort, services }: Hosting, stop: AbortSignal) {
  const log = logger.child({ service: Object.keys(services).join("+") });
  keepHeapSmall();
  const http = new Hono();
  const metrics = new Metrics();
  http.use(async (context, next) => {
    context.header("Cache-Control", "no-store");
    context.header("X-Content-Type-Options", "nosniff");
    return ["GET", "HEAD"].includes(context.req.method)
      ? next()
      : context.text("read-only\n", 405, { Allow: "GET, HEAD" });
  });
  http.onError((error, context) => context.json({ error: toFailure(error) }, 503));

  const running = Object.entries(services).map(([service, create]) =>
    create({ config, log: logger.child({ service }), metrics, http }),
  );
  const readiness: Checks = { running: () => (stop.aborted ? "stopping" : undefined) };
  for (const service of running) {
    for (const [name, check] of Object.entries(service.readiness)) {
      const other = readiness[name];
      readiness[name] = () => other?.() ?? check();
    }
  }
  // A process that can answer is live: no restart mends a down bus, store or member.
  http.get("/livez", (context) => answerProbe(context, { process: () => undefined }));
  http.get("/readyz", (context) => answerProbe(context, readiness));
  http.get("/metrics", async (context) =>
    context.body(await metrics.registry.metrics(), 200, { "Content-Type": metrics.registry.contentType }),
  );

  using _ = await listen(http, config.http.listen ?? { host: "127.0.0.1", port: defaultPort }, log);
  await together(stop, [
    ...running.map((service) => (signal: AbortSignal) => service.run(signal)),
    releaseMemoryWhenQuiet,
  ]);
  log.info({}, "stopped");
}
