import { DiscardPolicy, RetentionPolicy, StorageType, type StreamConfig } from "@nats-io/jetstream";
import { Kvm } from "@nats-io/kv";
import { nanos } from "@nats-io/transport-node";
import { type Bus, isApiError } from "./connection.ts";

const MAX_EVENTS = 1_000_000;
const MAX_EVENT_BYTES = 64 * 1024;
const MAX_REQUESTS = 10_000;
export const LONGEST_REQUEST_LIFE_MS = 3_600_000;
const DUPLICATE_WINDOW_MS = 120_000;

async function ensureStream({ manager }: Bus, config: Partial<StreamConfig> & { name: string }) {
  try {
    await manager.streams.info(config.name);
  } catch (error) {
    if (!isApiError(error, "streamNotFound")) throw error;
    await manager.streams
      .add({ storage: StorageType.File, discard: DiscardPolicy.Old, ...config })
      .catch((racing: unknown) => {
        if (!isApiError(racing, "streamExists")) throw racing;
      });
  }
}

const eventAges = (historyMs: number) => ({
  max_age: nanos(historyMs),
  duplicate_window: nanos(Math.min(historyMs, DUPLICATE_WINDOW_MS)),
});

/** Creates whatever is missing. Every service does this on every connection, since the bus may have come back empty. */
export async function ensureTopology(bus: Bus) {
  const { names, config } = bus;
  const { replicas } = config.nats;
  await ensureStream(bus, {
    name: names.eventStream,
    subjects: [names.allEvents],
    num_replicas: replicas,
    max_msgs: MAX_EVENTS,
    max_msg_size: MAX_EVENT_BYTES,
    ...eventAges(config.history),
  });
  await ensureStream(bus, {
    name: names.requestStream,
    subjects: [names.allRequests],
    num_replicas: replicas,
    retention: RetentionPolicy.Workqueue,
    max_msgs: MAX_REQUESTS,
    max_msg_size: MAX_EVENT_BYTES,
    max_age: nanos(LONGEST_REQUEST_LIFE_MS),
  });
  // Direct reads may come from a replica that lags, and leases and turns need the leader's answer.
  const options = { history: 1, replicas, allow_direct: false };
  for (const bucket of [names.inventoryBucket, names.stateBucket]) await new Kvm(bus.streams).create(bucket, options);
}

/** Brings the event stream in line with a changed `history`. Only the acting reconciler does, so services never fight over it. */
export async function applyHistory({ manager, names, config }: Bus) {
  const wanted = eventAges(config.history);
  const { config: present } = await manager.streams.info(names.eventStream);
  if (present.max_age !== wanted.max_age) await manager.streams.update(names.eventStream, { ...present, ...wanted });
}
