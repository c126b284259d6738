// Every operation runs in a span, so that logs and events carry trace ids. Spans are exported only when an
// OTEL_* endpoint is set; otherwise the SDK is not even loaded.
import { AsyncLocalStorage } from "node:async_hooks";
import { randomBytes } from "node:crypto";
import { messageOf, toFailure } from "@etcdward/contracts";
import {
  type Attributes,
  isSpanContextValid,
  ROOT_CONTEXT,
  type SpanContext,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import type { Log } from "./log.ts";
import { Scope, abortable } from "./waiting.ts";

const FLUSH_TIMEOUT_MS = 1000;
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
    return await current.run(span.spanContext(), work);
  } catch (error) {
    span.setStatus({ code: SpanStatusCode.ERROR, message: toFailure(error).reason });
    throw error;
  } finally {
    span.end();
  }
}

/** Starts exporting if the environment asks for it. Disposing flushes, but never waits long for a dead collector. */
export async function startTracing(serviceName: string, log: Log): Promise<AsyncDisposable | undefined> {
  const { env } = process;
  const wanted = env["OTEL_EXPORTER_OTLP_ENDPOINT"] || env["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"];
  if (!wanted || env["OTEL_SDK_DISABLED"] === "true" || env["OTEL_TRACES_EXPORTER"] === "none") return undefined;
  // NodeSDK would otherwise export metrics and logs to the same endpoint.
  env["OTEL_METRICS_EXPORTER"] ??= "none";
  env["OTEL_LOGS_EXPORTER"] ??= "none";
  const { NodeSDK } = await import("./otel-sdk.ts");
  const sdk = new NodeSDK({ serviceName: env["OTEL_SERVICE_NAME"] || serviceName });
  sdk.start();
  exporting = true;
  return {
    async [Symbol.asyncDispose]() {
      using flush = new Scope(new AbortController().signal, FLUSH_TIMEOUT_MS);
      await abortable(sdk.shutdown(), flush.signal).catch((error: unknown) =>
        log.debug({ cause: messageOf(error) }, "the last spans did not reach the collector"),
      );
    },
  };
}
