import { rm } from "node:fs/promises";
import { join } from "node:path";
import { CloudEvent, type EventPayload, isUnreadable, toFailure } from "@etcdward/contracts";
import {
  Bell,
  type EventOrigin,
  type Log,
  namesIn,
  readDocument,
  Serial,
  toCloudEvent,
  writeDocument,
} from "@etcdward/runtime";

/** Past this many, the oldest go. Storage stays the truth, so the inventory loses nothing by it. */
const MAX_WAITING_EVENTS = 10_000;
const MAX_HELD_EVENTS = 1000;

/** Events wait here, one file each, until the bus has them. They survive bus outages and crashes. */
export class Outbox {
  /** Rung for each new event of this process. */
  readonly bell = new Bell();
  /** Sees every event of this process, with or without a bus. */
  onEvent: ((payload: EventPayload) => void) | undefined;
  readonly #folder: string | undefined;
  readonly #origin: EventOrigin;
  readonly #log: Log;
  /** By id, oldest first: those that the disk has refused. All are newer than those on disk. */
  readonly #held = new Map<string, CloudEvent>();
  readonly #writes = new Serial();
  readonly #drains = new Serial();

  /** Without a folder there is no bus to wait for, and events are dropped. */
  constructor(folder: string | undefined, origin: EventOrigin, log: Log) {
    this.#folder = folder;
    this.#origin = origin;
    this.#log = log;
  }

  async waiting(): Promise<string[]> {
    return this.#folder ? (await namesIn(this.#folder)).filter((name) => name.endsWith(".json")).sort() : [];
  }

  /** Some events are only in memory, and end with this process. */
  get isHolding() {
    return this.#held.size > 0;
  }

  /**
   * Never fails. A full disk is just when the bus has to hear, so an event that cannot be written waits in memory.
   * False if so.
   */
  async add(payload: EventPayload): Promise<boolean> {
    this.onEvent?.(payload);
    const folder = this.#folder;
    if (!folder) return true;
    const event = toCloudEvent(this.#origin, payload);
    try {
      await this.#writes.run(async () => {
        try {
          for (const each of [...this.#held.values(), event]) {
            await this.#write(folder, each);
            this.#held.delete(each.id);
          }
        } catch (error) {
          this.#held.set(event.id, event);
          for (const id of [...this.#held.keys()].slice(0, -MAX_HELD_EVENTS)) this.#held.delete(id);
          throw error;
        }
      });
      return true;
    } catch (error) {
      const { message, ...details } = toFailure(error);
      this.#log.error(details, `cannot record a ${payload.type} event, so it waits in memory: ${message}`);
      return false;
    } finally {
      this.bell.ring();
    }
  }

  async #write(folder: string, event: CloudEvent) {
    const waiting = await this.waiting();
    // A count and not the time, so that the order survives a clock that steps back.
    const position = (Number.parseInt(waiting.at(-1) ?? "0", 10) || 0) + 1;
    await writeDocument(join(folder, `${String(position).padStart(12, "0")}-${event.id}.json`), event);
    const excess = waiting.slice(0, 1 - MAX_WAITING_EVENTS);
    if (excess.length > 0)
      this.#log.warn({ reason: "OutboxFull" }, "the outbox is full, so its oldest event is dropped");
    for (const name of excess) await rm(join(folder, name), { force: true });
  }

  /** Publishes oldest first. A crash between publishing and removing only repeats an event, with the same id. */
  drain(publish: (event: CloudEvent) => Promise<void>) {
    return this.#drains.run(async () => {
      try {
        await this.#drain(publish);
      } finally {
        // Also when the disk cannot even be read.
        for (const event of this.#held.values()) {
          await publish(event);
          this.#held.delete(event.id);
        }
      }
    });
  }

  async #drain(publish: (event: CloudEvent) => Promise<void>) {
    for (const name of await this.waiting()) {
      const path = join(this.#folder ?? "", name);
      const event = await readDocument(path, CloudEvent).catch((error: unknown) => {
        if (!isUnreadable(error)) throw error;
        this.#log.warn({ reason: error.reason }, `dropping an event: ${error.message}`);
      });
      if (event) await publish(event);
      await rm(path, { force: true });
    }
  }
}
