// Creates consumers for subscribers that may not do so themselves. Whoever can ask JetStream for a consumer can name a
// deliver subject, and so have messages sent anywhere in the account; no permission can tell that from a pull
// consumer. The chart's accounts send a stock client's request here instead, and the answer is JetStream's own.
import { addAbortListener } from "node:events";
import { messageOf } from "@etcdward/contracts";
import * as z from "zod";
import { type Bus, BUS_TIMEOUT_MS } from "./connection.ts";
import { RECONCILER_CONSUMER } from "./events.ts";

const Request = z.object({ config: z.record(z.string(), z.unknown()), action: z.string().optional() });

/** Listed by what is allowed, because the server also reads `Deliver_Subject` as `deliver_subject`. */
const PULL_SETTINGS = new Set(
  `description metadata deliver_policy opt_start_seq opt_start_time replay_policy filter_subject filter_subjects
  headers_only ack_policy ack_wait max_deliver backoff max_ack_pending max_waiting max_batch max_expires max_bytes
  inactive_threshold num_replicas mem_storage`.split(/\s+/),
);

async function createConsumer({ nats, names }: Bus, name: string, text: string): Promise<Uint8Array> {
  const { config, action } = Request.parse(JSON.parse(text));
  const given = Object.entries(config).filter(([key]) => key !== "name" && key !== "durable_name");
  // Some clients send every setting, with empty values.
  const refused = given.find(([key, value]) => value && !PULL_SETTINGS.has(key));
  if (refused) throw new Error(`a subscriber's consumer must be a plain pull consumer, without ${refused[0]}`);
  if (name === RECONCILER_CONSUMER) throw new Error(`${name} is the reconciler's own consumer`);
  const settings = Object.fromEntries(given.filter(([key]) => PULL_SETTINGS.has(key)));
  const request = { stream_name: names.eventStream, action, config: { ...settings, name, durable_name: name } };
  const subject = `$JS.API.CONSUMER.CREATE.${names.eventStream}.${name}`;
  return (await nats.request(subject, JSON.stringify(request), { timeout: BUS_TIMEOUT_MS })).data;
}

/** The consumer's name comes from the subject, which is the part that the server's configuration controls. */
export async function admitSubscribers(bus: Bus, signal: AbortSignal) {
  const prefix = bus.names.reconcilerCall("consumer.");
  const subscription = bus.nats.subscribe(`${prefix}>`, { queue: "etcdward" });
  using _ = addAbortListener(signal, () => subscription.unsubscribe());
  for await (const message of subscription) {
    const [name = ""] = message.subject.slice(prefix.length).split(".");
    const answer = await createConsumer(bus, name, message.string()).catch((error: unknown) =>
      JSON.stringify({ error: { code: 400, err_code: 10_003, description: messageOf(error) } }),
    );
    if (!bus.nats.isClosed()) message.respond(answer);
  }
}
