// Follows a cluster's backups with a durable consumer, so that a restart misses nothing.
//   npm install etcdward-*.tgz @nats-io/transport-node @nats-io/jetstream
//   NATS_URL=nats://localhost:4222 NATS_USER=subscriber NATS_PASSWORD=… node subscriber.js CLUSTER
import { setTimeout } from "node:timers/promises";
import { AckPolicy, jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { busNames, CloudEvent, payloadOf } from "etcdward/contracts";

const { NATS_URL, NATS_USER, NATS_PASSWORD } = process.env;
const { eventStream } = busNames(process.argv[2] ?? "default");

const nats = await connect({ servers: NATS_URL, user: NATS_USER, pass: NATS_PASSWORD, maxReconnectAttempts: -1 });
const manager = await jetstreamManager(nats, { checkAPI: false });

async function follow() {
  const info = await manager.consumers.add(eventStream, { durable_name: "subscriber", ack_policy: AckPolicy.Explicit });
  const consumer = jetstream(nats).consumers.getConsumerFromInfo(info);
  // Without abort_on_missing_resource, the client waits for ever for a consumer that is gone.
  for await (const message of await consumer.consume({ abort_on_missing_resource: true, expires: 5000 })) {
    const event = CloudEvent.safeParse(message.json()).data;
    // Undefined for a type that a later release has added.
    const payload = event && payloadOf(event);
    if (payload?.type === "snapshot.uploaded") console.log(`${event.id} stored ${payload.data.location}`);
    if (payload?.type === "upload.abandoned")
      console.log(`${event.id} ${payload.data.message}. ${payload.data.remedy}`);
    // After the work: delivery is at least once, and a repeat has the same id.
    message.ack();
  }
}

// A bus that comes back empty has lost the consumer too. The services recreate the stream.
while (!nats.isClosed()) {
  await follow().catch((error) => console.error(`starting again: ${error.message}`));
  await setTimeout(2000);
}
throw await nats.closed();
