// The bus refuses a publish, such as an ack, with no error in the call. Only the connection hears of it.
import type { Config } from "@etcdward/config";
import { type Failure, type Lasting, toFailure } from "@etcdward/contracts";
import type { Log } from "@etcdward/runtime";
import { PermissionViolationError } from "@nats-io/transport-node";
import { type Bus, busError } from "./connection.ts";

/** Nothing says that a permission has been granted. What was refused is tried again well within this time. */
const QUIET_MS = 20_000;

function explain({ operation, subject }: PermissionViolationError, { nats }: Config): Omit<Failure, "reason"> {
  const user = nats.user ? `user "${nats.user}"` : "this user";
  // The rest of an ack's subject differs for each message. In the older form, a count is the third part.
  const [, older, newer] = /^\$JS\.ACK\.(?:([^.]+)\.[^.]+\.\d+\.|[^.]+\.[^.]+\.([^.]+)\.)/.exec(subject) ?? [];
  const acks = older ? `$JS.ACK.${older}.>` : newer && `$JS.ACK.*.*.${newer}.*.*.*.*.*.>`;
  const verb = operation === "publish" ? "publish" : "subscribe";
  return {
    message: `the NATS bus does not let ${user} ${verb} to ${acks ?? subject}`,
    remedy: `Allow that subject in the user's ${verb} permissions, and reload nats-server. With the chart's NATS, upgrade the chart.`,
  };
}

/** What the bus refuses one service, across its connections. */
export class Refusals {
  readonly #config: Config;
  readonly #log: Log;
  #last: { message: string; remedy: string; firstAt: number; at: number; isLogin: boolean } | undefined;

  constructor(config: Config, log: Log) {
    this.#config = config;
    this.#log = log;
  }

  get current(): Lasting | undefined {
    if (!this.#last || performance.now() - this.#last.at >= QUIET_MS) return undefined;
    const { message, remedy, firstAt } = this.#last;
    return { reason: "BusAccessDenied", message, remedy, forMs: Math.round(performance.now() - firstAt) };
  }

  /** For a new connection, which also shows that the login works. Resolves when it closes. */
  async watch({ nats }: Bus) {
    if (this.#last?.isLogin) this.#last = undefined;
    for await (const status of nats.status()) {
      if (status.type !== "error" || !(status.error instanceof PermissionViolationError)) continue;
      const { message, remedy } = explain(status.error, this.#config);
      if (!this.current) this.#log.error({ reason: "BusAccessDenied", remedy }, message);
      this.#note(message, remedy, false);
    }
  }

  /** For what ended a connection or kept it from starting, which the caller logs. */
  ended(error: unknown) {
    const { reason, message, remedy } = toFailure(busError(error, this.#config));
    if (reason === "BusAccessDenied" && !/permissions? violation/i.test(message)) this.#note(message, remedy, true);
    // A bus that is down refuses nothing.
    else if (reason === "BusUnreachable" && this.#last?.isLogin) this.#last = undefined;
  }

  #note(message: string, remedy: string, isLogin: boolean) {
    const at = performance.now();
    this.#last = { message, remedy, firstAt: at - (this.current?.forMs ?? 0), at, isLogin };
  }
}
