// Asks the agents for a defragmentation each, and follows the rota. The agents keep the request, so nothing is lost
// if the reconciler, the bus or this command dies on the way.
import { randomUUID } from "node:crypto";
import type { Bus } from "@etcdward/bus";
import { CALLS, type DefragResult, type Failure, OperatorError, toFailure, type Wish } from "@etcdward/contracts";
import { belowThresholds } from "@etcdward/policy";
import { sleep, traceparent } from "@etcdward/runtime";
import type { Invocation } from "./invocation.ts";
import { progressBars } from "./progress-bars.ts";
import type { BusModule } from "./route.ts";

const POLL_MS = 250;
/** The reconciler has already waited before it calls something a deferral. */
const DEFERRAL_PATIENCE_MS = 3000;
/** For a service or the bus to come back. */
const OUTAGE_PATIENCE_MS = 30_000;
const OUTAGES = new Set(["NoReconciler", "TurnHeld", "BusUnreachable", "NoAnswer"]);

export interface Rolling {
  nodes: string[] | undefined;
  force: boolean;
  compact: boolean;
  dryRun: boolean;
}

/** Who takes part, in the order of their turns, with the result of those for whom it is known already. */
async function chooseNodes(
  bus: Bus,
  client: BusModule,
  { nodes, force, compact, dryRun }: Rolling,
  signal: AbortSignal,
) {
  const roster = await client.rollCall(bus, signal);
  const { members, alarms } = client.judgeRoster(bus, roster);
  const unknown = nodes?.find((node) => !members.some((member) => member.node === node));
  if (unknown || members.length === 0) {
    const remedy = `The nodes are: ${members.map(({ node }) => node).join(", ") || "none"}. Without agents, use --direct.`;
    throw new OperatorError(unknown ? `there is no node named ${unknown}` : "no agent has reported on the bus", {
      reason: unknown ? "UnknownNode" : "NoAgents",
      remedy,
    });
  }
  const chosen = members
    .filter(({ node }) => nodes?.includes(node) ?? true)
    .sort((a, b) => Number(a.leader) - Number(b.leader));
  return new Map(
    chosen.map(
      ({
        node,
        id,
        ready,
        reason,
        message,
        remedy,
        dbSize,
        dbSizeInUse,
        quota,
      }): [string, DefragResult | undefined] => {
        if (["Learner", "NotAMember", "OtherCluster"].includes(reason))
          return [node, { node, outcome: "skipped", reason, message, remedy }];
        if (!dryRun) return [node, undefined];
        if (!ready || !id || dbSize === null || dbSizeInUse === null)
          return [node, { node, outcome: "deferred", reason, message, remedy }];
        const needless = force
          ? undefined
          : belowThresholds(
              { memberId: id, revision: 0, dbSize, dbSizeInUse, quota, alarms },
              bus.config.maintenance,
              compact,
            );
        return [
          node,
          needless
            ? { node, outcome: "skipped", ...needless }
            : { node, outcome: "defragmented", sizeBefore: dbSize, reclaimedBytes: dbSize - dbSizeInUse },
        ];
      },
    ),
  );
}

export async function defragOverBus(
  { terminal, signal }: Invocation,
  bus: Bus,
  client: BusModule,
  rolling: Rolling,
): Promise<DefragResult[]> {
  const results = await chooseNodes(bus, client, rolling, signal);
  const open = () => [...results].flatMap(([node, result]) => (result ? [] : node));
  const wish: Wish = {
    id: randomUUID(),
    trigger: "Requested",
    force: rolling.force,
    compact: rolling.compact,
    traceparent: traceparent(),
  };
  const tell = (node: string, action: "ask" | "withdraw") =>
    client.callAgent(bus, node, CALLS.wish, { version: 1, wish, action }, signal);
  const defer = (node: string, failure: Failure) => results.set(node, { node, outcome: "deferred", ...failure });
  await Promise.all(open().map((node) => tell(node, "ask").catch((error: unknown) => defer(node, toFailure(error)))));

  using bars = progressBars(terminal, [...results.keys()]);
  const show = (node: string, phase: string) => bars.update(node, { phase, doneBytes: 0, totalBytes: 0 });
  /** Takes in the answers so far, and returns what holds up the rest, if anything does. */
  const look = async (): Promise<Failure | null> => {
    const roster = await client.readRoster(bus);
    const { agents } = roster;
    const waiting = agents.filter(({ node }) => open().includes(node));
    for (const { node, maintenance } of waiting) {
      results.set(node, maintenance.answers.find(({ wishId }) => wishId === wish.id)?.result);
      show(
        node,
        results.get(node)?.outcome ??
          (maintenance.phase === "defragmenting" ? "defragmenting" : "waiting for its turn"),
      );
    }
    if (agents.some(({ fresh, maintenance }) => fresh && ["busy", "defragmenting"].includes(maintenance.phase)))
      return null;
    // No turn is ever granted to a node that is not known as a member, so the reconciler has nothing to say of it.
    const verdicts = client.judgeRoster(bus, roster).members.filter(({ node }) => open().includes(node));
    const [stranger] = verdicts.every(({ id }) => id === null) ? verdicts : [];
    if (stranger && stranger.reason !== "Stale")
      return { reason: stranger.reason, message: stranger.message, remedy: stranger.remedy ?? "" };
    const silent = { reason: "NoAnswer", message: "its agent has gone silent", remedy: "Start that agent." };
    if (!(await client.readLease(bus)).holder)
      return { ...client.NO_RECONCILER, message: "no reconciler is running to grant turns" };
    return (await new client.Turns(bus).readDeferral()) ?? (waiting.some(({ fresh }) => fresh) ? null : silent);
  };

  for (let movingAt = performance.now(); open().length > 0; await sleep(POLL_MS, signal)) {
    signal.throwIfAborted();
    const holdUp = await look().catch((error: unknown) => toFailure(client.busError(error, bus.config)));
    if (!holdUp) movingAt = performance.now();
    const isOutage = OUTAGES.has(holdUp?.reason ?? "");
    if (!holdUp || performance.now() - movingAt < (isOutage ? OUTAGE_PATIENCE_MS : DEFERRAL_PATIENCE_MS)) continue;
    // An unwell cluster should not be surprised by this request later. An outage of etcdward only delays it.
    if (!isOutage) await Promise.allSettled(open().map((node) => tell(node, "withdraw")));
    for (const node of open())
      defer(node, isOutage ? { ...holdUp, message: `${holdUp.message}; the request stays with the agents` } : holdUp);
  }
  return [...results.values()].flatMap((result) => result ?? []);
}

/** Ends a node's turn, and lets the rota go on while its agent is silent. The others still check its member's Status. */
export async function releaseTurn(bus: Bus, client: BusModule, node: string, dryRun: boolean): Promise<DefragResult> {
  const turns = new client.Turns(bus);
  const [{ turn }, roster] = await Promise.all([turns.read(), client.readRoster(bus)]);
  const holds = turn?.node === node && (turn.state === "claimed" || turn.state === "granted");
  if (!holds && !client.judgeRoster(bus, roster).members.some((member) => member.node === node)) {
    throw new OperatorError(`there is no node named ${node}`, {
      reason: "UnknownNode",
      remedy: "See `etcdward status`.",
    });
  }
  if (!dryRun) await turns.vouchFor(node);
  if (!dryRun && holds && (await turns.write({ ...turn, state: "finished" }, turn.revision)) === undefined)
    return releaseTurn(bus, client, node, dryRun);
  return {
    node,
    outcome: "released",
    message: holds
      ? "its turn is ended"
      : "it holds no turn; while its agent is silent, it no longer holds up the others",
  };
}
