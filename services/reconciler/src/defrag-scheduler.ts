import { judgeRoster, readRoster, Turns } from "@etcdward/bus";
import type { Failure } from "@etcdward/contracts";
import { planTurn } from "@etcdward/policy";
import { sleep, traced } from "@etcdward/runtime";
import type { LeaderSession } from "./leader-session.ts";

const BUSY_POLL_MS = 250;
const IDLE_POLL_MS = 1000;
/** Members come and go for moments, as during a rollout or just after their own turn. That is no deferral yet. */
const DEFERRAL_AFTER_MS = 3000;

/** Grants the turns to defragment. It keeps nothing that the agents and the turn's record could not tell a successor. */
export async function runDefragScheduler({ bus, config, log, publish }: LeaderSession, signal: AbortSignal) {
  const turns = new Turns(bus);
  const begunAt = performance.now();
  const settleMs = Math.min(config.health.interval, 2000) + 1000;
  let blocked: { failure: Failure; since: number } | undefined;
  let published = await turns.readDeferral();

  while (!signal.aborted) {
    // The turn first: reports read after it are at least as new.
    const { turn, revision, released } = await turns.read();
    const roster = await readRoster(bus);
    for (const { node, stopped, ageMs } of roster.agents) {
      if (!stopped && ageMs < (released.get(node) ?? 0)) await turns.stopVouching(node);
    }
    // A report from before this term may be from before a rollback of the bus.
    const agents = roster.agents.map((agent) => ({ ...agent, current: agent.ageMs < performance.now() - begunAt }));
    const plan = planTurn({
      cluster: judgeRoster(bus, roster),
      agents,
      turn,
      released,
      pauseMs: config.maintenance.pause,
      settleMs,
    });

    if (plan.kind === "grant") {
      const parent = agents.find(({ node }) => node === plan.node)?.maintenance.wish?.traceparent;
      await traced("grant turn", { parent, node: plan.node }, async () => {
        if (await turns.write({ ...plan, state: "granted" }, revision)) log.info({ to: plan.node }, "turn granted");
      });
    } else if (plan.kind === "end" && turn && (await turns.write({ ...turn, state: "returned" }, revision))) {
      log.warn({ of: turn.node, reason: plan.reason }, "turn ended");
    }

    const failure = plan.kind === "defer" ? plan.failure : undefined;
    if (failure?.reason !== blocked?.failure.reason) blocked = failure && { failure, since: performance.now() };
    const isLasting = blocked !== undefined && performance.now() - blocked.since > DEFERRAL_AFTER_MS;
    if (!failure && published) {
      await turns.writeDeferral((published = null));
    } else if (plan.kind === "defer" && isLasting && plan.failure.reason !== published?.reason) {
      const { message, ...details } = plan.failure;
      log.warn({ ...details, nodes: plan.nodes }, `defragmentation deferred: ${message}`);
      for (const node of plan.nodes) await publish(node, { type: "maintenance.deferred", data: plan.failure });
      await turns.writeDeferral((published = plan.failure));
    }
    await sleep(
      plan.kind === "wait" && plan.reason === "NobodyAsks"
        ? Math.min(config.health.interval, IDLE_POLL_MS)
        : BUSY_POLL_MS,
      signal,
    );
  }
}
