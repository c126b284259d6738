import type { Bus } from "./connection.ts";
import { type StoredEvent, storedEvent } from "./events.ts";

/** The newest events, fetched by sequence number: it needs no consumer, and a longer stream costs no more. */
export class EventTail {
  readonly #bus: Bus;
  readonly #length: number;
  #stream: string | undefined;
  #known = new Map<number, StoredEvent>();

  constructor(bus: Bus, length: number) {
    this.#bus = bus;
    this.#length = length;
  }

  /** Newest first. Only what has arrived since the last call is fetched. */
  async read(): Promise<{ events: StoredEvent[]; total: number }> {
    const { manager, names } = this.#bus;
    const { created, state } = await manager.streams.info(names.eventStream);
    // A recreated stream uses the same numbers for other events.
    const known = created === this.#stream ? this.#known : undefined;
    const fetchOne = async (seq: number) => {
      const message = await manager.streams.getMessage(names.eventStream, { seq });
      return message ? storedEvent(this.#bus, message) : [];
    };
    const sequences = Array.from(
      { length: Math.min(this.#length, state.messages) },
      (_, back) => state.last_seq - back,
    );
    const events = (await Promise.all(sequences.map(async (seq) => known?.get(seq) ?? fetchOne(seq)))).flat();
    this.#stream = created;
    this.#known = new Map(events.map((event) => [event.sequence, event]));
    return { events, total: state.messages };
  }
}
