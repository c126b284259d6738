import type { Config } from "@etcdward/config";
import { type DoctorCheck, hasReason, OperatorError, toFailure } from "@etcdward/contracts";
import { isSafeNatsVersion, OLDEST_SAFE_NATS } from "../standalone/nats-version.ts";
import { overBus } from "../route.ts";
import { failed, passed, warned } from "./findings.ts";

export async function examineBus(
  route: Config | undefined,
  config: Config,
  signal: AbortSignal,
): Promise<DoctorCheck[]> {
  if (!route) {
    const message = "there is no bus, so no reconciler prunes the destinations";
    const remedy = "Set nats.servers, run `etcdward serve standalone`, or run `etcdward prune` regularly.";
    return [
      config.destinations.length > 0 && config.nats.servers.length === 0
        ? warned("bus", { reason: "NoBus", message, remedy })
        : passed("bus", "none is used"),
    ];
  }
  const checks: DoctorCheck[] = [];
  try {
    await overBus(route, signal, async (bus, { NO_RECONCILER, readLease, readRoster }) => {
      await bus.manager.getAccountInfo();
      const version = bus.nats.info?.version ?? "0";
      const tooOld = new OperatorError(`nats-server ${version} can lose streams in a crash`, {
        reason: "BusTooOld",
        remedy: `Upgrade it to ${OLDEST_SAFE_NATS} or later.`,
      });
      checks.push(
        isSafeNatsVersion(version)
          ? passed("bus", `nats-server ${version} at ${bus.nats.getServer()}, with JetStream`)
          : failed("bus", tooOld),
      );
      const [{ agents }, { holder }] = await Promise.all([readRoster(bus), readLease(bus)]);
      checks.push(holder ? passed("reconciler", `${holder} holds the lease`) : warned("reconciler", NO_RECONCILER));
      const silent = agents.filter(({ fresh }) => !fresh).map(({ node }) => node);
      const message = agents.length === 0 ? "no agent has reported" : `the agents of ${silent.join(", ")} are silent`;
      const allReport = agents.length > 0 && silent.length === 0;
      checks.push(
        allReport
          ? passed("agents", agents.map(({ node }) => node).join(", "))
          : warned("agents", { reason: "NoAgents", message, remedy: "Run `etcdward serve agent` on each etcd node." }),
      );
    });
  } catch (error) {
    signal.throwIfAborted();
    // Before the first start, there are no streams yet.
    checks.push(hasReason(error, "UnknownCluster") ? warned("bus", toFailure(error)) : failed("bus", error));
  }
  return checks;
}
