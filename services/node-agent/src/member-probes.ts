import type { Config } from "@etcdward/config";
import type { MemberVerdict } from "@etcdward/contracts";
import { judgeAlone, LONGEST_LOOK_MS } from "@etcdward/policy";
import type { Checks } from "@etcdward/service";
import type { MemberMonitor } from "./member-monitor.ts";

/** The member's state for monitors and load balancers, under the names of etcd's own checks, on any etcd version. */
export class MemberProbes {
  readonly #config: Config;
  readonly #monitor: MemberMonitor;
  readonly #isDefragmenting: () => boolean;
  /** What only the other agents' reports can show. */
  #estranged: string | undefined;

  constructor(config: Config, monitor: MemberMonitor, isDefragmenting: () => boolean) {
    this.#config = config;
    this.#monitor = monitor;
    this.#isDefragmenting = isDefragmenting;
  }

  get verdict() {
    const { observation } = this.#monitor;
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

  /** A wiped member looks well from its own node. This is the verdict that takes in the others. */
  heed(verdict: MemberVerdict | undefined) {
    const reason = verdict?.reason;
    this.#estranged = reason === "OtherCluster" || reason === "NotAMember" ? reason : undefined;
  }
}
