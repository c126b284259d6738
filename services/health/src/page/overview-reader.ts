import { setTimeout as pause } from "node:timers/promises";
import { type Bus, busError, type BusLink, EventTail, type StoredEvent } from "@etcdward/bus";
import { type Config, withoutCredentials } from "@etcdward/config";
import { isUnreadable, type Overview } from "@etcdward/contracts";
import { type Backups, describeEvent, describeOverview, type Holdings, surveyBackups } from "@etcdward/policy";
import { FaultLog, type Log } from "@etcdward/runtime";
import type { Judge } from "../judge.ts";

const EVENTS_SHOWN = 20;
/** A frozen bus must not make the service look dead. */
const EVENTS_WAIT_MS = 500;

export interface Sources {
  config: Config;
  log: Log;
  judge: Judge;
  link: BusLink;
}

/** Scrubs before the text is shortened, which could cut a URL ahead of its `@`. */
function readEvent(stored: StoredEvent) {
  try {
    const event = stored.read();
    for (const [key, value] of Object.entries(event.data))
      if (typeof value === "string" && /message|remedy|reason/.test(key)) event.data[key] = withoutCredentials(value);
    return event;
  } catch (error) {
    if (isUnreadable(error)) return undefined;
    throw error;
  }
}

/** Gathers what the page shows. All but the events is in memory already, so viewers put next to no load on the bus. */
export class OverviewReader {
  readonly #sources: Sources;
  readonly #faults: FaultLog;
  readonly #tails = new WeakMap<Bus, EventTail>();
  #reading: Promise<void> | undefined;
  #events: { list: NonNullable<Overview["events"]>; at: number } | undefined;
  #surveyed: { holdings: Holdings; backups: Backups } | undefined;

  constructor(sources: Sources) {
    this.#sources = sources;
    this.#faults = new FaultLog(sources.log, "reading events for the page");
  }

  async read(): Promise<Overview> {
    const { config, judge } = this.#sources;
    this.#reading ??= this.#readEvents().finally(() => (this.#reading = undefined));
    await Promise.race([this.#reading, pause(EVENTS_WAIT_MS, undefined, { ref: false })]);

    const aged = <T extends { at: number }>(part: T) => ({ ...part, ageMs: performance.now() - part.at });
    const { lastKnown, inventory, backup } = judge;
    const overview = describeOverview(
      {
        cluster: config.cluster,
        blind: judge.isBlind,
        staleAfterMs: config.health.staleAfter + config.health.interval,
        verdict: lastKnown && aged(lastKnown),
        inventory: inventory && {
          ...aged(inventory),
          backups: this.#survey(inventory.holdings),
          overdue: backup?.overdue ?? false,
        },
        events: this.#events && aged(this.#events),
      },
      Date.now(),
    );
    for (const problem of overview.problems) problem.message = withoutCredentials(problem.message);
    return overview;
  }

  /** The catalog hands out the same array until something changes, so a large inventory is walked once per change. */
  #survey(holdings: Holdings): Backups {
    if (
      this.#surveyed?.holdings.snapshots !== holdings.snapshots ||
      this.#surveyed.holdings.hasBucket !== holdings.hasBucket
    )
      this.#surveyed = { holdings, backups: surveyBackups(holdings, Date.now()) };
    return this.#surveyed.backups;
  }

  async #readEvents() {
    const { link, config } = this.#sources;
    const { bus } = link;
    if (!bus) return;
    const tail = this.#tails.get(bus) ?? new EventTail(bus, EVENTS_SHOWN);
    this.#tails.set(bus, tail);
    try {
      const { events, total } = await tail.read();
      const newest = events.map((stored) => describeEvent(stored.sequence, readEvent(stored)));
      this.#events = { list: { newest, leftOut: total - newest.length }, at: performance.now() };
      this.#faults.passed();
    } catch (error) {
      this.#faults.failed(busError(error, config));
    }
  }
}
