// A module of its own, so that the bundle loads the SDK only when tracing is on.
import { subscribe } from "node:diagnostics_channel";
import type { ClientRequest } from "node:http";
import type { Attributes } from "@opentelemetry/api";
import { defaultResource, envDetector, hostDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { NodeSDK } from "@opentelemetry/sdk-node";
import { sleep } from "./waiting.ts";

const CONNECT_MS = 300;
const ANSWER_MS = 150;
/** For gRPC, whose progress cannot be seen. */
const LONGEST_FLUSH_MS = 1000;

/** Resolves once the next HTTP request has been sent, refused or not let through. The exporter itself would retry for seconds. */
const nextRequestSettled = () =>
  new Promise<void>((resolve) => {
    subscribe("http.client.request.created", (message) => {
      const { request } = message as { request: ClientRequest };
      request.once("error", () => resolve());
      request.once("finish", () => setTimeout(resolve, ANSWER_MS));
      // After the poll that follows the timer, so that a busy process does not blame the collector.
      request.once("socket", (socket) =>
        setTimeout(() => setImmediate(() => socket.connecting && resolve()), CONNECT_MS),
      );
    });
  });

export function startSdk(serviceName: string, attributes: Attributes): AsyncDisposable {
  // NodeSDK would otherwise export metrics and logs to the same endpoint.
  process.env["OTEL_METRICS_EXPORTER"] ??= "none";
  process.env["OTEL_LOGS_EXPORTER"] ??= "none";
  const sdk = new NodeSDK({
    serviceName: process.env["OTEL_SERVICE_NAME"] || serviceName,
    resource: defaultResource().merge(resourceFromAttributes(attributes)),
    // Not the process detector: it exports the command line, where k3s's flags put keys.
    resourceDetectors: [envDetector, hostDetector],
  });
  sdk.start();
  return {
    async [Symbol.asyncDispose]() {
      await Promise.race([nextRequestSettled(), sdk.shutdown().catch(() => {}), sleep(LONGEST_FLUSH_MS)]);
    },
  };
}
