import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { type Bus, busError, readNotified } from "@etcdward/bus";
import type { Config } from "@etcdward/config";
import { NotificationState, toToken } from "@etcdward/contracts";
import { joinReceiverStates, NOTHING_SENT } from "@etcdward/policy";
import { abortable, FaultLog, type Log, readDocument, Scope, Serial, writeDocument } from "@etcdward/runtime";

const RENEW_MS = 3000;
const TAKE_OVER_MS = 10_000;
const BUS_PATIENCE_MS = 2000;
/** Without the bus, a standby cannot tell whether the sender lives. After this long, twice is better than never. */
const STANDBY_PATIENCE_MS = 5 * 60_000;
/** How long a replica that has just started waits for a slow bus to say what has been sent. */
const FIRST_READ_PATIENCE_MS = 30_000;

/**
 * What has been sent, and whether this replica is the one to send. It is kept on the bus for the other replicas, and
 * on disk for a restart while the bus is down or empty. Either may fail without stopping a message.
 */
export class Ledger {
  isSender = false;
  #state: NotificationState = { version: 1, sequence: 0, sender: null, receivers: {} };
  #sequenceOnDisk = 0;
  /** When the bus last showed another replica at work. */
  #otherSeenAt = -Infinity;
  #hasReadBus = false;
  /** It began with nothing on disk, as a new pod does, and so its `sequence` cannot be compared with the bus's. */
  #beganEmpty = true;
  readonly #startedAt = performance.now();
  readonly #self = randomUUID();
  readonly #path: string;
  readonly #bus: () => Bus | undefined;
  readonly #syncs = new Serial();
  readonly #faults: { bus: FaultLog; disk: FaultLog };

  constructor({ stateDir, cluster }: Config, log: Log, bus: () => Bus | undefined) {
    this.#path = join(stateDir, `notified-${toToken(cluster)}.json`);
    this.#bus = bus;
    const faultsOf = (where: string) => new FaultLog(log, `keeping ${where} what has been notified`);
    this.#faults = { bus: faultsOf("on the bus"), disk: faultsOf("on disk") };
  }

  get receivers() {
    return this.#state.receivers;
  }

  set receivers(receivers) {
    this.#state = { ...this.#state, sequence: this.#state.sequence + 1, receivers };
  }

  async load() {
    this.#state = (await readDocument(this.#path, NotificationState).catch(() => undefined)) ?? this.#state;
    this.#sequenceOnDisk = this.#state.sequence;
    this.#beganEmpty = this.#state.sequence === 0;
  }

  /** Stores what has changed, and learns what another replica has. With `leaving`, it lets the next one start at once. */
  sync(leaving = false) {
    return this.#syncs.run(async () => {
      await this.#writeToDisk();
      const bus = this.#bus();
      using patience = new Scope(new AbortController().signal, BUS_PATIENCE_MS);
      const shared =
        bus &&
        (await abortable(this.#share(bus, leaving), patience.signal).catch((error: unknown) =>
          this.#faults.bus.failed(busError(error, bus.config)),
        ));
      if (shared) this.#faults.bus.passed();
      const awaitsFirstRead = bus && !this.#hasReadBus && performance.now() - this.#startedAt < FIRST_READ_PATIENCE_MS;
      this.isSender = shared
        ? shared.isSender
        : !awaitsFirstRead && performance.now() - this.#otherSeenAt > STANDBY_PATIENCE_MS;
    });
  }

  async #writeToDisk() {
    const state = this.#state;
    if (state.sequence === this.#sequenceOnDisk) return;
    try {
      await writeDocument(this.#path, state);
      this.#sequenceOnDisk = state.sequence;
      this.#faults.disk.passed();
    } catch (error) {
      this.#faults.disk.failed(error);
    }
  }

  #learn(theirs: NotificationState) {
    const ours = this.#state;
    if (theirs.sequence > ours.sequence) this.#state = theirs;
    if (this.#hasReadBus || !this.#beganEmpty || ours.sequence === 0) return;
    const before = new Map(Object.entries(theirs.receivers));
    this.receivers = Object.fromEntries(
      Object.entries(ours.receivers).map(([name, own]) => [
        name,
        joinReceiverStates(before.get(name) ?? NOTHING_SENT, own),
      ]),
    );
  }

  async #share(bus: Bus, leaving: boolean) {
    const { state: theirs, ageMs, replace } = await readNotified(bus);
    if (theirs) this.#learn(theirs);
    this.#hasReadBus = true;
    const holder = ageMs < TAKE_OVER_MS ? (theirs?.sender ?? null) : null;
    const isOurs = holder === null || holder === this.#self;
    // A standby that has sent something while the bus was down passes that on, too.
    const isAhead = this.#state.sequence > (theirs?.sequence ?? -1);
    const isDue = isAhead || (isOurs && (leaving || holder === null || ageMs > RENEW_MS));
    const sender = isOurs ? (leaving ? null : this.#self) : holder;
    const stands = !isDue || (await replace({ ...this.#state, sender }));
    this.#otherSeenAt = isOurs && stands ? -Infinity : performance.now();
    return { isSender: isOurs && stands };
  }
}
