// Follows a cluster's backups with a durable consumer, so that a restart misses nothing.
//   npm install etcdward-*.tgz @nats-io/transport-node @nats-io/jetstream
//   NATS_URL=nats://localhost:4222 NATS_USER=subscriber NATS_PASSWORD=… node subscriber.js CLUSTER
import { AckPolicy, jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { busNames, CloudEvent, happeningOf } from "etcdward/contracts";

const { NATS_URL, NATS_USER, NATS_PASSWORD } = process.env;
const { eventStream } = busNames(process.argv[2] ?? "default");

const nats = await connect({ servers: NATS_URL, user: NATS_USER, pass: NATS_PASSWORD, maxReconnectAttempts: -1 });
const manager = await jetstreamManager(nats, { checkAPI: false });
const info = await manager.consumers.add(eventStream, { durable_name: "subscriber", ack_policy: AckPolicy.Explicit });

for await (const message of await jetstream(nats).consumers.getConsumerFromInfo(info).consume()) {
  const event = CloudEvent.safeParse(message.json()).data;
  // Undefined for a type that a later release has added.
  const happening = event && happeningOf(event);
  if (happening?.type === "snapshot.uploaded") console.log(`${event.id} stored ${happening.data.location}`);
  if (happening?.type === "upload.abandoned")
    console.log(`${event.id} ${happening.data.message}. ${happening.data.remedy}`);
  // After the work: delivery is at least once, and a repeat has the same id.
  message.ack();
}
