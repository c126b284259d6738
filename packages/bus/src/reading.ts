import { addAbortListener } from "node:events";
import { AckPolicy, type Consumer, type ConsumerConfig, type JsMsg } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import type { Bus } from "./connection.ts";

const BATCH = 2000;
const WAIT_MS = 5000;

/** Yields a consumer's messages until the signal aborts. It throws if the consumer or its stream disappears. */
export async function* consume(consumer: Consumer, batch: number, signal: AbortSignal): AsyncGenerator<JsMsg> {
  const messages = await consumer.consume({
    max_messages: batch,
    expires: WAIT_MS,
    idle_heartbeat: WAIT_MS / 2,
    abort_on_missing_resource: true,
  });
  using _ = addAbortListener(signal, () => messages.stop());
  try {
    yield* messages;
  } finally {
    messages.stop();
  }
  if (!signal.aborted) throw new Error("the consumer stopped delivering");
}

type Start = Pick<Partial<ConsumerConfig>, "deliver_policy" | "opt_start_time" | "opt_start_seq">;

/** Reads a stream to its present end, or with `follow` for ever, without consuming anything. */
export async function* readStream(
  bus: Bus,
  stream: string,
  start: Start,
  signal: AbortSignal,
  follow = false,
): AsyncGenerator<JsMsg> {
  const settings = {
    ...start,
    ack_policy: AckPolicy.None,
    mem_storage: true,
    num_replicas: 1,
    inactive_threshold: nanos(60_000),
  };
  const info = await bus.manager.consumers.add(stream, settings);
  const consumer = bus.streams.consumers.getConsumerFromInfo(info);
  try {
    if (follow) yield* consume(consumer, BATCH, signal);
    let delivered = 0;
    for (let pending = follow ? 0 : info.num_pending; pending > 0;) {
      signal.throwIfAborted();
      const before = delivered;
      const batch = await consumer.fetch({ max_messages: Math.min(pending, BATCH), expires: 1000 });
      for await (const message of batch) {
        if (message.info.deliverySequence !== ++delivered)
          throw new Error("messages were lost on the way from the bus");
        yield message;
        if ((pending = message.info.pending) === 0) break;
      }
      if (delivered > before) continue;
      // What was pending may have been removed meanwhile.
      const now = await consumer.info();
      pending = now.num_pending + now.delivered.consumer_seq - delivered;
      if (now.delivered.consumer_seq > delivered) throw new Error("messages were lost on the way from the bus");
    }
  } finally {
    void consumer.delete().catch(() => {});
  }
}
