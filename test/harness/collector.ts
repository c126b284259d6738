import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { listen } from "./listener.ts";

/** Receives OTLP as JSON from every process that the world starts from now on. */
export async function startCollector(world) {
  const collector = { spans: [], bodies: [], answers: true };
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (!body) return;
    collector.bodies.push(body);
    for (const { resource, scopeSpans } of JSON.parse(body).resourceSpans) {
      const of = (key) => resource.attributes.find((each) => each.key === key)?.value.stringValue;
      for (const span of scopeSpans.flatMap(({ spans }) => spans))
        collector.spans.push({ ...span, service: of("service.name"), node: of("etcdward.node") });
    }
    if (collector.answers) response.end("{}");
  });
  Object.assign(world.env, {
    OTEL_EXPORTER_OTLP_ENDPOINT: await listen(world, server),
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_BSP_SCHEDULE_DELAY: "200",
  });

  const pathTo = (span) => {
    const parent = collector.spans.find(
      ({ spanId, traceId }) => spanId === span.parentSpanId && traceId === span.traceId,
    );
    return `${parent ? `${pathTo(parent)} > ` : span.parentSpanId ? "? > " : ""}${span.name}@${span.node}`;
  };
  return Object.assign(collector, {
    /** The path from the root to each span of the newest trace whose root has this name. */
    shapeOf(name) {
      const root = collector.spans.findLast((span) => span.name === name && !span.parentSpanId);
      return collector.spans
        .filter(({ traceId }) => traceId === root?.traceId)
        .map(pathTo)
        .sort();
    },
    stop: () => server.close().closeAllConnections(),
  });
}
