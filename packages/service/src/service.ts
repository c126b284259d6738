import type { Config } from "@etcdward/config";
import type { Log } from "@etcdward/runtime";
import type { Hono } from "hono";
import type { Metrics } from "./metrics.ts";
import type { Checks } from "./probes.ts";

export interface ServiceContext {
  config: Config;
  log: Log;
  metrics: Metrics;
  /** For routes of its own. */
  http: Hono;
}

/** A long-running part of etcdward. Making one refuses bad settings; running it outlasts any outage. */
export interface Service {
  /** What /readyz asks. */
  readiness: Checks;
  /** Resolves once the service has stopped cleanly. */
  run(stop: AbortSignal): Promise<void>;
}
