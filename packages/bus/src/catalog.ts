import { type Copy, type Failure, InventoryRecord, type ListOutput, PassRecord } from "@etcdward/contracts";
import { buildCatalog } from "@etcdward/policy";
import type { Bus } from "./connection.ts";
import { KeyValue } from "./key-value.ts";
import { readLease } from "./lease.ts";
import { readRoster } from "./presence.ts";

const PASS_KEY = "pass";

export const NOT_BUILT: Failure = {
  reason: "InventoryNotBuilt",
  message: "no reconciler has finished building the inventory",
  remedy: "Start `etcdward serve reconciler`, or wait for its first pass.",
};
export const NO_RECONCILER: Failure = {
  reason: "NoReconciler",
  message: "no reconciler is running, so the inventory may be out of date",
  remedy: "Start `etcdward serve reconciler`, or use --direct.",
};

export async function recordPass(bus: Bus, failure: Failure | null) {
  await new KeyValue(bus, bus.names.stateBucket).put(PASS_KEY, { version: 1, failure } satisfies PassRecord);
}

/** Reads the inventory for those who only show it. The records are fetched again only when they have changed. */
export class CatalogReader {
  readonly #bus: Bus;
  #cached: { version: string; copies: Promise<Copy[]> } | undefined;

  #joined: { copies: Copy[]; nodes: string; snapshots: ListOutput["snapshots"] } | undefined;

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  async copies(signal: AbortSignal): Promise<Copy[]> {
    const bucket = new KeyValue(this.#bus, this.#bus.names.inventoryBucket);
    const { version } = await bucket.inspect();
    if (this.#cached?.version !== version) {
      const copies = bucket
        .readAll(InventoryRecord, signal)
        .then((entries) => [...entries.values()].flatMap(({ value }) => value?.copy ?? []));
      this.#cached = { version, copies };
      copies.catch(() => (this.#cached = undefined));
    }
    return this.#cached.copies;
  }

  /** The records that the last `list` was joined from. */
  get listedCopies(): readonly Copy[] {
    return this.#joined?.copies ?? [];
  }

  /** Why the inventory may not equal storage right now. */
  async warnings(): Promise<Failure[]> {
    const bus = this.#bus;
    const [pass, { holder }] = await Promise.all([
      new KeyValue(bus, bus.names.stateBucket).get(PASS_KEY, PassRecord),
      readLease(bus),
    ]);
    const failure = pass?.value?.failure;
    return [
      ...(holder ? [] : [NO_RECONCILER]),
      ...(pass ? [] : [NOT_BUILT]),
      ...(failure
        ? [
            {
              ...failure,
              reason: "PassFailed",
              message: `the last pass failed, so the inventory may be out of date: ${failure.message}`,
            },
          ]
        : []),
    ];
  }

  async list(signal: AbortSignal): Promise<ListOutput> {
    // The warnings first: an inventory that is finished after it was read must not be passed off as whole.
    const warnings = await this.warnings();
    const [copies, { agents, nowMs }] = await Promise.all([this.copies(signal), readRoster(this.#bus)]);
    const reachable = new Set(agents.filter(({ fresh }) => fresh).map(({ node }) => node));
    const nodes = [...reachable].join("/");
    if (this.#joined?.copies !== copies || this.#joined.nodes !== nodes) {
      this.#joined = {
        copies,
        nodes,
        snapshots: buildCatalog(copies, ({ holder }) => holder === null || reachable.has(holder), nowMs),
      };
    }
    return { snapshots: this.#joined.snapshots, ...(warnings.length > 0 && { warnings }) };
  }
}
