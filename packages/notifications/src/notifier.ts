import { isDeepStrictEqual } from "node:util";
import type { Bus } from "@etcdward/bus";
import type { Config } from "@etcdward/config";
import { lastKnownOpen, NOTHING_SENT, planNotifications, type ProblemsNow } from "@etcdward/policy";
import { Bell, type Log, repeat, together } from "@etcdward/runtime";
import { Ledger } from "./ledger.ts";
import { bodyOf } from "./messages.ts";
import { post, type Receiver, requireUrl } from "./webhook.ts";

const LOOK_EVERY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;
/** Slack takes one message a second. */
const BETWEEN_MESSAGES_MS = 1000;

interface Sources {
  bus(this: void): Bus | undefined;
  /** Undefined while nothing is known yet. */
  problems(): ProblemsNow | undefined;
}

/** Tells each receiver of each problem that lasts, and of its end. A receiver that is down delays no other. */
export class Notifier {
  readonly #config: Config;
  readonly #log: Log;
  readonly #sources: Sources;
  readonly #ledger: Ledger;
  readonly #bells: Map<Receiver, Bell>;

  constructor(config: Config, log: Log, sources: Sources) {
    config.notifications.forEach(requireUrl);
    this.#config = config;
    this.#log = log;
    this.#sources = sources;
    this.#ledger = new Ledger(config, log, sources.bus);
    this.#bells = new Map(config.notifications.map((receiver) => [receiver, new Bell()]));
  }

  #stateOf({ name }: Receiver) {
    const { receivers } = this.#ledger;
    return (Object.hasOwn(receivers, name) && receivers[name]) || NOTHING_SENT;
  }

  get backlogs() {
    return this.#config.notifications.map((each) => ({
      receiver: each.name,
      unsent: this.#stateOf(each).unsent.length,
    }));
  }

  /** Before anything is judged, since the judge may need `lastKnownOpen`. */
  load = () => this.#ledger.load();

  /** What a process before this one saw. It is all that is left of that when the bus is down or has come back empty. */
  get lastKnownOpen() {
    return lastKnownOpen(this.#config.notifications.map((each) => this.#stateOf(each)));
  }

  async run(stop: AbortSignal) {
    const log = this.#log;
    const planning = { what: "planning notifications", log, everyMs: LOOK_EVERY_MS };
    await together(stop, [
      (signal) => repeat(signal, planning, () => this.#plan()),
      ...[...this.#bells].map(
        ([receiver, bell]) =>
          (signal: AbortSignal) =>
            this.#deliver(receiver, bell, signal),
      ),
    ]);
    if (this.#bells.size > 0 && this.#ledger.isSender) await this.#ledger.sync(true);
  }

  async #plan() {
    const ledger = this.#ledger;
    if (!this.#sources.problems() || this.#bells.size === 0) return;
    await ledger.sync();
    const problems = this.#sources.problems();
    if (!problems || !ledger.isSender) return;
    const planned = this.#config.notifications.map((receiver) => {
      const { state, dropped } = planNotifications(this.#stateOf(receiver), problems, receiver.after);
      if (dropped > 0)
        this.#log.warn({ reason: "TooManyUnsent" }, `dropping the ${dropped} oldest messages for ${receiver.name}`);
      return [receiver.name, state] as const;
    });
    if (isDeepStrictEqual(Object.fromEntries(planned), ledger.receivers)) return;
    const wasIdle = [...this.#bells].filter(([receiver]) => this.#stateOf(receiver).unsent.length === 0);
    ledger.receivers = Object.fromEntries(planned);
    await ledger.sync();
    for (const [, bell] of wasIdle) bell.ring();
  }

  /** In order, and each until it is accepted. A crash just after that repeats one message, with the same event id. */
  #deliver(receiver: Receiver, bell: Bell, stop: AbortSignal) {
    const ledger = this.#ledger;
    let failures = 0;
    const afterFailureMs = () => Math.min(LONGEST_RETRY_MS, 1000 * 2 ** failures++);
    const rounds = { what: "a notification", log: this.#log, everyMs: BETWEEN_MESSAGES_MS, afterFailureMs, bell };
    return repeat(stop, rounds, async () => {
      const [message] = this.#stateOf(receiver).unsent;
      if (!message || !ledger.isSender) return;
      // A message that is on its way at a shutdown is seen through, or the next replica would send it again.
      await post(receiver, bodyOf(receiver.format, this.#config.cluster, message), new AbortController().signal);
      failures = 0;
      const state = this.#stateOf(receiver);
      const unsent = state.unsent.filter((each) => !isDeepStrictEqual(each, message));
      ledger.receivers = { ...ledger.receivers, [receiver.name]: { ...state, unsent } };
      this.#log.info({ receiver: receiver.name, problem: message.problem.id, closed: message.closed }, "notified");
      await ledger.sync();
    });
  }
}
