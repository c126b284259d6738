import { setTimeout as pause } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type Bus, busError, type BusLink, EventTail, type StoredEvent } from "@etcdward/bus";
import { type Config, withoutCredentials } from "@etcdward/config";
import { isUnreadable, type Overview } from "@etcdward/contracts";
import { FaultLog, type Log } from "@etcdward/runtime";
import type { Judge } from "../judge.ts";
import { type Choice, chooseRestore, type Circumstances, circumstancesOf } from "./overview/choice.ts";
import { describeEvents } from "./overview/events.ts";
import { type Holdings, Inventory } from "./overview/inventory.ts";
import { describeOverview } from "./overview/overview.ts";
import { MOST_HELD, type Position } from "./overview/restore-points.ts";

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

/** What cannot be understood leads to the newest points. */
function positionOf(query: URLSearchParams): Position {
  const id = query.get("from");
  return {
    find: query.get("find") ?? "",
    from: id ? { id, atMs: Date.parse(query.get("at") ?? "") || Infinity } : undefined,
    momentMs: Number(query.get("moment")) || undefined,
    held: query.getAll("hold").slice(0, MOST_HELD),
  };
}

/** Gathers what the page shows. All but the events is in memory already, so viewers put next to no load on the bus. */
export class OverviewReader {
  readonly #sources: Sources;
  readonly #faults: FaultLog;
  readonly #tails = new WeakMap<Bus, EventTail>();
  #reading: Promise<void> | undefined;
  #events: { list: NonNullable<Overview["events"]>; at: number } | undefined;
  #surveyed: { holdings: Holdings; inventory: Inventory } | undefined;
  #chosen: { inventory: Inventory; circumstances: Circumstances; choice: Choice | undefined } | undefined;

  constructor(sources: Sources) {
    this.#sources = sources;
    this.#faults = new FaultLog(sources.log, "reading events for the page");
  }

  async read(query: URLSearchParams): Promise<Overview> {
    const { config, judge } = this.#sources;
    this.#reading ??= this.#readEvents().finally(() => (this.#reading = undefined));
    await Promise.race([this.#reading, pause(EVENTS_WAIT_MS, undefined, { ref: false })]);

    const aged = <T extends { at: number }>(part: T) => ({ ...part, ageMs: performance.now() - part.at });
    const { lastKnown, inventory, backup } = judge;
    return describeOverview(
      {
        cluster: config.cluster,
        access: config,
        blind: judge.isBlind,
        staleAfterMs: config.health.staleAfter + config.health.interval,
        problems: judge.status.problems,
        verdict: lastKnown && aged(lastKnown),
        backups: inventory && {
          ...aged(inventory),
          ...this.#survey(inventory.holdings, circumstancesOf(lastKnown?.status)),
          warnings: inventory.warnings.map((each) => ({ ...each, message: withoutCredentials(each.message) })),
          overdue: backup?.overdue ?? false,
        },
        changes: judge.changes,
        events: this.#events && aged(this.#events),
      },
      positionOf(query),
      Date.now(),
    );
  }

  /** The catalog hands out the same array until something changes, so a large inventory is walked once per change. */
  #survey(holdings: Holdings, circumstances: Circumstances) {
    if (
      this.#surveyed?.holdings.snapshots !== holdings.snapshots ||
      this.#surveyed.holdings.destinations.join() !== holdings.destinations.join()
    )
      this.#surveyed = { holdings, inventory: new Inventory(holdings, Date.now()) };
    const { inventory } = this.#surveyed;
    if (this.#chosen?.inventory !== inventory || !isDeepStrictEqual(this.#chosen.circumstances, circumstances))
      this.#chosen = { inventory, circumstances, choice: chooseRestore(inventory, circumstances) };
    return this.#chosen;
  }

  async #readEvents() {
    const { link, config } = this.#sources;
    const { bus } = link;
    if (!bus) return;
    const tail = this.#tails.get(bus) ?? new EventTail(bus, EVENTS_SHOWN);
    this.#tails.set(bus, tail);
    try {
      const { events, total } = await tail.read();
      const newest = describeEvents(events.map((stored) => ({ sequence: stored.sequence, event: readEvent(stored) })));
      this.#events = { list: { newest, leftOut: total - events.length }, at: performance.now() };
      this.#faults.passed();
    } catch (error) {
      this.#faults.failed(busError(error, config));
    }
  }
}
