import type { Config } from "@etcdward/config";
import { abortable, FaultLog, type Log, Scope, sleep } from "@etcdward/runtime";
import { type Bus, busError, connectBus } from "./connection.ts";
import { Refusals } from "./refusals.ts";
import { ensureTopology } from "./topology.ts";

const REDIAL_MS = 500;
const SETTLED_MS = 2000;
const FAREWELL_MS = 1500;

/** A service's standing tie to the bus. It redials for ever, and each connection starts from nothing. */
export class BusLink {
  /** The present connection, if there is one. */
  bus: Bus | undefined;
  readonly #config: Config;
  readonly #service: string;
  readonly #log: Log;
  readonly #faults: FaultLog;
  readonly #refusals: Refusals;

  constructor(config: Config, service: string, log: Log) {
    this.#config = config;
    this.#service = service;
    this.#log = log;
    this.#faults = new FaultLog(log, "the bus connection");
    this.#refusals = new Refusals(config, log);
  }

  /** Set while the bus refuses this service's login, or something that it does. */
  get refusal() {
    return this.#refusals.current;
  }

  /** Why there is no connection; undefined while there is one. */
  get problem(): string | undefined {
    return this.bus ? undefined : (this.#faults.failure?.reason ?? "not connected yet");
  }

  /** What ended the last connection, or kept the last attempt from making one, until one has held. */
  get failure() {
    return this.#faults.failure;
  }

  /**
   * Runs `session` once for each connection, until `stop`. Its signal aborts when the connection is lost. A session
   * that fails is followed by a new one, which also recreates any stream that has gone missing.
   */
  async run(stop: AbortSignal, session: (bus: Bus, signal: AbortSignal) => Promise<void>) {
    while (!stop.aborted) {
      try {
        await using bus = await abortable(connectBus(this.#config, this.#service), stop);
        void this.#refusals.watch(bus);
        await abortable(ensureTopology(bus), stop);
        await this.#attend(bus, stop, session);
      } catch (error) {
        if (stop.aborted) return;
        this.#faults.failed(busError(error, this.#config));
        this.#refusals.ended(error);
      }
      await sleep(REDIAL_MS * (0.5 + Math.random()), stop);
    }
  }

  async #attend(bus: Bus, stop: AbortSignal, session: (bus: Bus, signal: AbortSignal) => Promise<void>) {
    using scope = new Scope(stop);
    let lost: unknown;
    void bus.nats.closed().then((error) => scope.abort((lost = error ?? new Error("the connection closed"))));
    // A stopping session may say goodbye, but a frozen bus must not hold up the exit.
    scope.signal.addEventListener("abort", () => setTimeout(() => void bus.nats.close(), FAREWELL_MS).unref());
    // A fault that ends every session at once is logged once, not as a recovery and a failure each time.
    if (!this.#faults.failure) this.#log.info({ server: bus.nats.getServer() }, "connected to the bus");
    using _ = setTimeout(() => this.#faults.passed(), SETTLED_MS);
    this.bus = bus;
    try {
      await session(bus, scope.signal);
    } finally {
      this.bus = undefined;
    }
    if (lost) throw lost;
  }
}
