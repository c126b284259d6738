import { setImmediate } from "node:timers/promises";
import {
  type Copy,
  destinationUnreachable,
  type Failure,
  InventoryRecord,
  type ListOutput,
  PassRecord,
  placeOf,
} from "@etcdward/contracts";
import { buildingCatalog, type Steps } from "@etcdward/policy";
import { keepHeapSmall, sleep } from "@etcdward/runtime";
import type { Bus } from "./connection.ts";
import { eventsApplied } from "./events.ts";
import { KeyValue, type Stored } from "./key-value.ts";
import { readLease } from "./lease.ts";
import { readRoster } from "./presence.ts";

const PASS_KEY = "pass";
const CATCH_UP_MS = 1000;
const FIRST_PASS_MS = 3000;
/** From here on, a command's memory matters more than the collector's time. */
const MANY_RECORDS = 30_000;

export const NOT_BUILT: Failure = {
  reason: "InventoryNotBuilt",
  message: "the reconciler has not finished its first listing of the snapshots",
  remedy: "Start `etcdward serve reconciler`, or wait for its first pass.",
};
export const NO_RECONCILER: Failure = {
  reason: "NoReconciler",
  message: "no reconciler is running, so the list of snapshots may be out of date",
  remedy: "Start `etcdward serve reconciler`, or use --direct.",
};

export async function recordPass(bus: Bus, pass: Omit<PassRecord, "version">) {
  await new KeyValue(bus, bus.names.stateBucket).put(PASS_KEY, { version: 1, ...pass } satisfies PassRecord);
}

export const readPass = (bus: Bus) => new KeyValue(bus, bus.names.stateBucket).get(PASS_KEY, PassRecord);

/** The location of each destination, by its name, as the agents and the reconciler have them. */
export async function readServicePlaces(bus: Bus) {
  const [{ agents }, pass] = await Promise.all([readRoster(bus), readPass(bus)]);
  const reconcilers = pass?.value?.destinations;
  return {
    agents: agents.map(
      ({ backup: { destination, destinations } }) => destinations ?? { ...(destination && { s3: destination }) },
    ),
    reconciler:
      reconcilers && Object.fromEntries(Object.entries(reconcilers).map(([name, { location }]) => [name, location])),
  };
}

/** For a command: waits a little for the first pass and for recent events. Without an inventory, says so instead. */
export async function listWhenCurrent(bus: Bus, signal: AbortSignal): Promise<ListOutput | Failure> {
  const reader = new CatalogReader(bus);
  let warnings = await reader.warnings();
  const isBuilding = () => warnings.includes(NOT_BUILT) && !warnings.includes(NO_RECONCILER);
  for (const deadline = performance.now() + FIRST_PASS_MS; isBuilding() && performance.now() < deadline;) {
    await sleep(100, signal);
    warnings = await reader.warnings();
  }
  if (warnings.includes(NOT_BUILT)) return NOT_BUILT;
  if (!warnings.includes(NO_RECONCILER)) await eventsApplied(bus, CATCH_UP_MS, signal);
  return reader.list(signal);
}

async function inTurns<Result>(steps: Steps<Result>): Promise<Result> {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    await setImmediate();
  }
}

/** Reads the inventory for those who only show it. The records are fetched again only when they have changed. */
export class CatalogReader {
  readonly #bus: Bus;
  #cached: { version: string; copies: Promise<Copy[]> } | undefined;
  #entries: Map<string, Stored<InventoryRecord>> | undefined;
  #joined: { copies: Copy[]; reach: string; snapshots: Promise<ListOutput["snapshots"]> } | undefined;
  /** The records that the last `list` was joined from. */
  listedCopies: readonly Copy[] = [];
  /** The running agents whose disks the reconciler was still to ask about, as of the last `list`. */
  unaskedNodes: readonly string[] = [];

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  async copies(signal: AbortSignal): Promise<Copy[]> {
    const bucket = new KeyValue(this.#bus, this.#bus.names.inventoryBucket);
    const { version, size } = await bucket.inspect();
    if (size > MANY_RECORDS) keepHeapSmall();
    if (this.#cached?.version !== version) {
      const copies = bucket
        .readAll(InventoryRecord, signal, this.#entries)
        .then((entries) => [...(this.#entries = entries).values()].flatMap(({ value }) => value?.copy ?? []));
      this.#cached = { version, copies };
      copies.catch(() => (this.#cached = undefined));
    }
    return this.#cached.copies;
  }

  /** Why the inventory may not equal storage right now. */
  warnings = async (): Promise<Failure[]> => (await this.#readState()).warnings;

  async #readState() {
    const [pass, { holder }] = await Promise.all([readPass(this.#bus), readLease(this.#bus)]);
    const { failure, destinations = {} } = pass?.value ?? {};
    const unread = Object.entries(failure ? {} : destinations).flatMap(([name, each]) =>
      each.failure ? { name, warning: destinationUnreachable(name, each.failure) } : [],
    );
    const message = `storage could not be read lately, so this list may be out of date: ${failure?.message}`;
    return {
      warnings: [
        ...(holder ? [] : [NO_RECONCILER]),
        ...(pass ? [] : [NOT_BUILT]),
        ...(failure ? [{ ...failure, reason: "PassFailed", message }] : []),
        ...unread.map(({ warning }) => warning),
      ],
      unread: unread.map(({ name }) => name),
      askedNodes: holder ? pass?.value?.askedNodes : undefined,
      passedOver: Object.values(destinations).reduce((sum, each) => sum + each.passedOver, 0),
    };
  }

  async list(signal: AbortSignal): Promise<ListOutput> {
    // The warnings first: an inventory that is finished after it was read must not be passed off as whole.
    const { warnings, unread, askedNodes, passedOver } = await this.#readState();
    const [copies, { agents, nowMs }] = await Promise.all([this.copies(signal), readRoster(this.#bus)]);
    const nodes = new Set(agents.filter(({ fresh }) => fresh).map(({ node }) => node));
    const reach = JSON.stringify([[...nodes], unread]);
    if (this.#joined?.copies !== copies || this.#joined.reach !== reach) {
      const isReachable = (copy: Copy) =>
        copy.holder === null ? !unread.includes(placeOf(copy)) : nodes.has(copy.holder);
      this.#joined = { copies, reach, snapshots: inTurns(buildingCatalog(copies, isReachable, nowMs)) };
    }
    const snapshots = await this.#joined.snapshots;
    this.listedCopies = copies;
    this.unaskedNodes = askedNodes ? [...nodes].filter((node) => !askedNodes.includes(node)) : [];
    return {
      snapshots,
      ...(passedOver > 0 && { passedOver: { count: passedOver } }),
      ...(warnings.length > 0 && { warnings }),
    };
  }
}
