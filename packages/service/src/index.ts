export { host, requireClusterName } from "./host.ts";
export { createLogger } from "./logger.ts";
export type { Metrics } from "./metrics.ts";
export { answerProbe, type Checks } from "./probes.ts";
export type { Service, ServiceContext } from "./service.ts";
