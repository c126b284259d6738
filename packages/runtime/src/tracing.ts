// Every operation runs in a span, so that logs and events carry trace ids. Spans are exported only when an
// OTEL_* endpoint is set; otherwise the SDK is not even loaded.
import { AsyncLocalStorage } from "node:async_hooks";
import { randomBytes } from "node:crypto";
import { toFailure } from "@etcdward/contracts";
import {
  type Attributes,
  isSpanContextValid,
  ROOT_CONTEXT,
  type SpanContext,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";

const current = new AsyncLocalStorage<SpanContext>();
let exporting = false;

const randomHex = (bytes: number) => randomBytes(bytes).toString("hex");

export const currentSpan = () => current.getStore();

/** The W3C traceparent of the running span, or of a new trace outside any. */
export function traceparent(): string {
  const { traceId, spanId, traceFlags } = currentSpan() ?? unrecorded(undefined);
  return `00-${traceId}-${spanId}-0${traceFlags & 1}`;
}

// Marked as sampled, so that a service that does export keeps its part of the trace.
const unrecorded = (parent: SpanContext | undefined): SpanContext => ({
  traceId: parent?.traceId ?? randomHex(16),
  spanId: randomHex(8),
  traceFlags: parent?.traceFlags ?? 1,
});

function parseTraceparent(header: string | undefined): SpanContext | undefined {
  const [, traceId = "", spanId = "", flags = ""] = /^00-(\w{32})-(\w{16})-(\w\w)$/.exec(header ?? "") ?? [];
  const parent = { traceId, spanId, traceFlags: Number.parseInt(flags, 16) & 1, isRemote: true };
  return isSpanContextValid(parent) ? parent : undefined;
}

/** Runs `work` in a span. Its parent is the `parent` traceparent where that is valid, else the running span. */
export async function traced<T>(
  name: string,
  { parent: header, ...attributes }: Attributes & { parent?: string },
  work: () => Promise<T>,
): Promise<T> {
  const parent = parseTraceparent(header) ?? currentSpan();
  if (!exporting) return current.run(unrecorded(parent), work);
  const context = parent ? trace.setSpanContext(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
  const span = trace.getTracer("etcdward").startSpan(name, { attributes }, context);
  try {
    const result = await current.run(span.spanContext(), work);
    // Some operations report a failure instead of throwing it.
    const { outcome, reason } = (result ?? {}) as { outcome?: string; reason?: string };
    span.setAttributes({ outcome, reason });
    if (outcome === "failed") span.setStatus({ code: SpanStatusCode.ERROR, message: reason });
    return result;
  } catch (error) {
    span.setStatus({ code: SpanStatusCode.ERROR, message: toFailure(error).reason });
    throw error;
  } finally {
    span.end();
  }
}

/** Starts exporting if the environment asks for it. Disposing flushes, for a second at most. */
export async function startTracing(
  serviceName: string,
  { cluster, node }: { cluster: string; node: string },
): Promise<AsyncDisposable | undefined> {
  const { env } = process;
  const wanted = env["OTEL_EXPORTER_OTLP_ENDPOINT"] || env["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"];
  if (!wanted || env["OTEL_SDK_DISABLED"] === "true" || env["OTEL_TRACES_EXPORTER"] === "none") return undefined;
  const flusher = (await import("./otel-sdk.ts")).startSdk(
    serviceName,
    {
      "etcdward.cluster": cluster,
      "etcdward.node": node,
    },
    serviceName === "etcdward-cli",
  );
  exporting = true;
  return flusher;
}
