import { judgeRoster, readRoster, type Bus } from "@etcdward/bus";
import type { Config } from "@etcdward/config";
import { judgeAlone, LONGEST_LOOK_MS } from "@etcdward/policy";
import { sleep } from "@etcdward/runtime";
import type { Checks } from "@etcdward/service";
import type { Watcher } from "./watcher.ts";

/** The member's state for monitors and load balancers, under the names of etcd's own checks, on any etcd version. */
export class MemberProbes {
  readonly #config: Config;
  readonly #watcher: Watcher;
  readonly #isDefragmenting: () => boolean;
  /** What only the other agents' reports can show. */
  #estranged: string | undefined;

  constructor(config: Config, watcher: Watcher, isDefragmenting: () => boolean) {
    this.#config = config;
    this.#watcher = watcher;
    this.#isDefragmenting = isDefragmenting;
  }

  get verdict() {
    const { observation } = this.#watcher;
    if (!observation || observation.ageMs > this.#config.health.staleAfter + LONGEST_LOOK_MS)
      return { ready: null, live: null, reason: "Stale" };
    const alone = judgeAlone(observation, this.#isDefragmenting());
    return this.#estranged ? { ...alone, ready: false, reason: this.#estranged } : alone;
  }

  #failsFor =
    (...reasons: string[]) =>
    () =>
      reasons.includes(this.verdict.reason) ? this.verdict.reason : undefined;

  readonly liveness: Checks = { serializable_read: () => (this.verdict.live ? undefined : this.verdict.reason) };

  readonly readiness: Checks = {
    serializable_read: this.#failsFor("Stale", "Unreachable", "CannotObserve", "Defragmenting"),
    linearizable_read: this.#failsFor("NoQuorum"),
    data_corruption: this.#failsFor("Corrupt"),
    non_learner: this.#failsFor("Learner"),
    membership: this.#failsFor("OtherCluster", "NotAMember"),
  };

  /** A wiped member looks well from its own node. The last answer stands while the bus is down. */
  async compareWithOthers(bus: Bus, signal: AbortSignal) {
    for (; !signal.aborted; await sleep(this.#config.health.interval, signal)) {
      const { members } = judgeRoster(bus, await readRoster(bus));
      const reason = members.find(({ node }) => node === this.#config.node)?.reason;
      this.#estranged = reason === "OtherCluster" || reason === "NotAMember" ? reason : undefined;
    }
  }
}
