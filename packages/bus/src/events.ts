import { CloudEvent, iso, OperatorError, parseDocument, shortType } from "@etcdward/contracts";
import { sleep } from "@etcdward/runtime";
import { AckPolicy, DeliverPolicy, type JsMsg } from "@nats-io/jetstream";
import { headers, nanos } from "@nats-io/transport-node";
import type { Bus } from "./connection.ts";
import { consume, readStream } from "./reading.ts";

export const RECONCILER_CONSUMER = "etcdward-reconciler";

export async function publishEvent({ streams, names }: Bus, event: CloudEvent) {
  const carried = headers();
  carried.set("Content-Type", "application/cloudevents+json");
  if (event.traceparent) carried.set("traceparent", event.traceparent);
  await streams.publish(names.event(event.data.node, shortType(event)), JSON.stringify(event), {
    msgID: event.id,
    headers: carried,
  });
}

export interface StoredEvent {
  sequence: number;
  subject: string;
  /** Throws if the message is not an event, or claims to be about another cluster or node than its subject. */
  read(): CloudEvent;
}

export function storedEvent({ names, config }: Bus, message: Pick<JsMsg, "seq" | "subject" | "string">): StoredEvent {
  const { seq: sequence, subject } = message;
  const read = () => {
    const event = parseDocument(CloudEvent, message.string(), `event ${sequence}`);
    if (event.data.cluster === config.cluster && names.event(event.data.node, shortType(event)) === subject)
      return event;
    throw new OperatorError(`event ${sequence} does not match its subject`, {
      reason: "Malformed",
      remedy: "Find out what published it.",
    });
  };
  return { sequence, subject, read };
}

export interface EventRange {
  sinceMs?: number | undefined;
  follow: boolean;
  /** Where an earlier read stopped. It is ignored if the stream has been recreated since. */
  cursor: { stream?: string; sequence?: number };
}

export async function* readEvents(
  bus: Bus,
  { sinceMs, follow, cursor }: EventRange,
  signal: AbortSignal,
): AsyncGenerator<StoredEvent> {
  const { created, ts } = await bus.manager.streams.info(bus.names.eventStream);
  let start: Parameters<typeof readStream>[2] = { deliver_policy: DeliverPolicy.All };
  if (cursor.stream === created && cursor.sequence) {
    start = { deliver_policy: DeliverPolicy.StartSequence, opt_start_seq: cursor.sequence + 1 };
  } else if (sinceMs !== undefined) {
    start = {
      deliver_policy: DeliverPolicy.StartTime,
      opt_start_time: iso(Math.max(0, (ts ? Date.parse(ts) : Date.now()) - sinceMs)),
    };
  }
  for await (const message of readStream(bus, bus.names.eventStream, start, signal, follow)) {
    yield storedEvent(bus, message);
    Object.assign(cursor, { stream: created, sequence: message.seq });
  }
}

/** Hands the reconciler each event in order. One whose `apply` throws comes again, so `apply` deals with bad messages itself. */
export async function consumeEvents(bus: Bus, signal: AbortSignal, apply: (event: StoredEvent) => Promise<void>) {
  const info = await bus.manager.consumers.add(bus.names.eventStream, {
    durable_name: RECONCILER_CONSUMER,
    ack_policy: AckPolicy.Explicit,
    max_ack_pending: 1,
    ack_wait: nanos(5000),
  });
  for await (const message of consume(bus.streams.consumers.getConsumerFromInfo(info), 100, signal)) {
    await apply(storedEvent(bus, message));
    message.ack();
  }
}

/** Waits, for at most `timeoutMs`, until the reconciler has applied every event stored so far. Says whether it has. */
export async function eventsApplied({ manager, names }: Bus, timeoutMs: number, signal: AbortSignal): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  const { last_seq: last } = (await manager.streams.info(names.eventStream)).state;
  while (!signal.aborted) {
    const info = await manager.consumers.info(names.eventStream, RECONCILER_CONSUMER).catch(() => undefined);
    if (info && (info.ack_floor.stream_seq >= last || info.num_pending + info.num_ack_pending === 0)) return true;
    if (performance.now() > deadline) break;
    await sleep(25, signal);
  }
  return false;
}
