// A module of its own, so that the bundle loads the SDK only when tracing is on.
import type { Attributes } from "@opentelemetry/api";
import { defaultResource, envDetector, hostDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { NodeSDK } from "@opentelemetry/sdk-node";
import { sleep } from "./waiting.ts";

const LONGEST_FLUSH_MS = 1000;
/** Too short for the exporter's first retry, so a collector that refuses connections does not delay a command's exit. */
const COMMAND_EXPORT_MS = 750;

export function startSdk(serviceName: string, attributes: Attributes, isCommand: boolean): AsyncDisposable {
  // NodeSDK would otherwise export metrics and logs to the same endpoint.
  process.env["OTEL_METRICS_EXPORTER"] ??= "none";
  process.env["OTEL_LOGS_EXPORTER"] ??= "none";
  if (isCommand) process.env["OTEL_EXPORTER_OTLP_TIMEOUT"] ??= String(COMMAND_EXPORT_MS);
  const sdk = new NodeSDK({
    serviceName: process.env["OTEL_SERVICE_NAME"] || serviceName,
    resource: defaultResource().merge(resourceFromAttributes(attributes)),
    // Not the process detector: it exports the command line, where k3s's flags put keys.
    resourceDetectors: [envDetector, hostDetector],
  });
  sdk.start();
  return {
    async [Symbol.asyncDispose]() {
      await Promise.race([sdk.shutdown().catch(() => {}), sleep(LONGEST_FLUSH_MS)]);
    },
  };
}
