import type { Config } from "@etcdward/config";
import { currentSpan } from "@etcdward/runtime";
import pino from "pino";

/** One JSON object a line, on stderr. Lines written inside a span carry its ids. */
export function createLogger({ log, cluster, node }: Config) {
  return pino(
    {
      level: log.level,
      base: { cluster, node },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      // A library's error can carry the request that failed, credentials included.
      serializers: { err: (error: unknown) => ({ stack: error instanceof Error ? error.stack : String(error) }) },
      redact: { paths: ["tell"], remove: true },
      mixin() {
        const span = currentSpan();
        return span ? { trace_id: span.traceId, span_id: span.spanId } : {};
      },
    },
    pino.destination({ dest: 2, sync: true }),
  );
}
