import { createHash, randomUUID } from "node:crypto";
import { type CloudEvent, EVENT_TYPE_PREFIX, type EventPayload, iso } from "@etcdward/contracts";
import { traceparent } from "./tracing.ts";

export interface EventOrigin {
  cluster: string;
  service: "agent" | "reconciler" | "health";
  /** The node that the event is about; null for the whole cluster. */
  node: string | null;
}

export function toCloudEvent({ cluster, service, node }: EventOrigin, { type, data, key }: EventPayload): CloudEvent {
  const path = [cluster, service, ...(service === "agent" && node ? [node] : [])];
  const source = `/etcdward/${path.map(encodeURIComponent).join("/")}`;
  return {
    specversion: "1.0",
    id: key ? createHash("sha256").update(`${source}\n${type}\n${key}`).digest("hex").slice(0, 32) : randomUUID(),
    source,
    type: EVENT_TYPE_PREFIX + type,
    time: iso(Date.now()),
    datacontenttype: "application/json",
    traceparent: traceparent(),
    data: { cluster, node, ...data },
  };
}
