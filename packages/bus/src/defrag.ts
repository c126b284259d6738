// Asks the agents for a defragmentation each, and follows the rota. The agents keep the request, so nothing is lost
// if the reconciler, the bus or the asker dies on the way.
import { randomUUID } from "node:crypto";
import {
  CALLS,
  type DefragRequest,
  type DefragResult,
  type Failure,
  hasReason,
  OperatorError,
  toFailure,
} from "@etcdward/contracts";
import {
  DEFERRAL_PATIENCE_MS,
  estimateDefrag,
  foreseeDeferral,
  holdUpOf,
  isAnyAtWork,
  isOutage,
  needsNoTurn,
  patienceMs,
  planRolling,
} from "@etcdward/policy";
import { sleep, traceparent } from "@etcdward/runtime";
import { callAgent } from "./calls.ts";
import { type Bus, busError } from "./connection.ts";
import { readLease } from "./lease.ts";
import { readRoster, rollCall, type Roster } from "./presence.ts";
import { judgeRoster } from "./status.ts";
import { Turns } from "./turns.ts";

const POLL_MS = 250;
/** An agent that has lost its state file has lost the request. To one that has it, a repeat means nothing. */
const REMIND_EVERY_MS = 10_000;

export interface RollingDefrag {
  /** Undefined for all. */
  nodes: string[] | undefined;
  force: boolean;
  compact: boolean;
  dryRun: boolean;
  /** Told of every node, in the order of their turns, and then of each change. */
  onPhase?(node: string, phase: string): void;
}

type Results = Map<string, DefragResult | undefined>;
const openIn = (results: Results) => [...results].flatMap(([node, result]) => (result ? [] : node));
const deferred = (node: string, failure: Failure): DefragResult => ({ node, outcome: "deferred", ...failure });

/** Defragments the members one at a time, or says what would come of it. */
export async function defragInTurns(bus: Bus, rolling: RollingDefrag, signal: AbortSignal): Promise<DefragResult[]> {
  const cluster = judgeRoster(bus, await rollCall(bus, signal));
  const { members } = cluster;
  const unknown = rolling.nodes?.find((node) => !members.some((member) => member.node === node));
  if (unknown || members.length === 0) {
    throw new OperatorError(unknown ? `there is no node named ${unknown}` : "no agent has reported on the bus", {
      reason: unknown ? "UnknownNode" : "NoAgents",
      remedy: `The nodes are: ${members.map(({ node }) => node).join(", ") || "none"}. Without agents, use --direct.`,
    });
  }
  const results = planRolling(cluster, rolling.nodes);
  if (rolling.dryRun)
    return Promise.all([...results].map(async ([node, known]) => known ?? askForDryRun(bus, node, rolling, signal)));
  for (const [node, known] of results) rolling.onPhase?.(node, known?.outcome ?? "waiting for its turn");
  await askAndFollow(bus, results, rolling, signal);
  return [...results.values()].flatMap((result) => result ?? []);
}

const readWaiting = async (bus: Bus, roster: Roster, nodes: string[]) => ({
  cluster: judgeRoster(bus, roster),
  agents: roster.agents,
  nodes,
  hasReconciler: (await readLease(bus)).holder !== null,
});

async function askAndFollow(bus: Bus, results: Results, rolling: RollingDefrag, signal: AbortSignal) {
  const { force, compact } = rolling;
  const wish: DefragRequest = { id: randomUUID(), trigger: "Requested", force, compact, traceparent: traceparent() };
  const tell = (node: string, action: "ask" | "withdraw") =>
    callAgent(bus, node, CALLS.wish, { version: 1, wish, action }, signal);
  const tellAll = (action: "ask" | "withdraw") => Promise.allSettled(openIn(results).map((node) => tell(node, action)));
  const defer = (node: string, failure: Failure) => results.set(node, deferred(node, failure));
  /** Takes in the answers so far, and returns what holds up the rest, if anything does. */
  const look = async () => {
    const roster = await readRoster(bus);
    const open = openIn(results);
    for (const { node, fresh, maintenance } of roster.agents.filter((agent) => open.includes(agent.node))) {
      const isAtWork = maintenance.phase === "defragmenting";
      // An agent has its answer before it has looked at its member again. Until that look, `status` says Defragmenting.
      const result =
        fresh && isAtWork ? undefined : maintenance.answers.find(({ wishId }) => wishId === wish.id)?.result;
      results.set(node, result);
      rolling.onPhase?.(node, result?.outcome ?? (isAtWork ? "defragmenting" : "waiting for its turn"));
    }
    const waiting = await readWaiting(bus, roster, openIn(results));
    return holdUpOf({ ...waiting, deferral: await new Turns(bus).readDeferral() });
  };

  await Promise.all(
    openIn(results).map((node) => tell(node, "ask").catch((error: unknown) => defer(node, toFailure(error)))),
  );
  let [movingAt, askedAt] = [performance.now(), performance.now()];
  for (; openIn(results).length > 0; await sleep(POLL_MS, signal)) {
    signal.throwIfAborted();
    const holdUp = await look().catch((error: unknown) => toFailure(busError(error, bus.config)));
    if (!holdUp) {
      movingAt = performance.now();
      if (movingAt - askedAt > REMIND_EVERY_MS) askedAt = await tellAll("ask").then(() => performance.now());
    } else if (performance.now() - movingAt >= patienceMs(holdUp)) {
      const stays = isOutage(holdUp);
      if (!stays) await tellAll("withdraw");
      const message = stays ? `${holdUp.message}; the request stays with the agents` : holdUp.message;
      for (const node of openIn(results)) defer(node, { ...holdUp, message });
    }
  }
}

/**
 * What would come of a request to one node, given the dry run of that member alone. Like a request, it waits out a
 * turn that is under way and a hold-up of a few moments.
 */
export async function foreseeDefrag(
  bus: Bus,
  node: string,
  checkMember: (roster: Roster) => Promise<DefragResult>,
  signal: AbortSignal,
): Promise<DefragResult> {
  for (let movingAt = performance.now(); ; await sleep(2 * POLL_MS, signal)) {
    signal.throwIfAborted();
    const own = await checkMember(await readRoster(bus));
    const { turn, released } = await new Turns(bus).read();
    const roster = await readRoster(bus);
    const members = roster.agents.find((agent) => agent.node === node)?.observation?.identity?.members;
    const isLone = members?.filter(({ learner }) => !learner).length === 1;
    if (isLone || needsNoTurn(own)) return own;
    if (isAnyAtWork(roster.agents)) {
      movingAt = performance.now();
      continue;
    }
    const waiting = await readWaiting(bus, roster, [node]);
    const holdUp = holdUpOf({ ...waiting, deferral: foreseeDeferral({ ...waiting, turn, released }, node) });
    if (!holdUp && own.outcome !== "deferred") return own;
    if (performance.now() - movingAt >= DEFERRAL_PATIENCE_MS) return holdUp ? deferred(node, holdUp) : own;
  }
}

async function askForDryRun(bus: Bus, node: string, { force, compact }: RollingDefrag, signal: AbortSignal) {
  try {
    return await callAgent(bus, node, CALLS.defragDryRun, { version: 1, force, compact }, signal);
  } catch (error) {
    signal.throwIfAborted();
    // An agent from before this call is told from a stopped one by a call that every release answers.
    const isOlder =
      hasReason(error, "NotRunning") &&
      (await callAgent(bus, node, CALLS.report, { version: 1 }, signal).catch(() => undefined));
    if (!isOlder) return deferred(node, toFailure(error));
  }
  const estimate = async (roster: Roster) => {
    const cluster = judgeRoster(bus, roster);
    const member = cluster.members.find((each) => each.node === node);
    if (!member) throw unknownNode(node);
    return estimateDefrag(member, cluster, bus.config.maintenance, { force, compact });
  };
  const warning = `the agent of ${node} is too old to make a dry run, so its disk was not checked, and the thresholds are this command's`;
  return { ...(await foreseeDefrag(bus, node, estimate, signal)), warning };
}

const unknownNode = (node: string) =>
  new OperatorError(`there is no node named ${node}`, { reason: "UnknownNode", remedy: "See `etcdward status`." });

/** Ends a node's turn, and lets the rota go on while its agent is silent. The others still check its member's Status. */
export async function releaseTurn(bus: Bus, node: string, dryRun: boolean): Promise<DefragResult> {
  const turns = new Turns(bus);
  const [{ turn }, roster] = await Promise.all([turns.read(), readRoster(bus)]);
  const holds =
    turn !== undefined &&
    (turn.node === node || turn.replacing === node) &&
    (turn.state === "claimed" || turn.state === "granted");
  if (!holds && !judgeRoster(bus, roster).members.some((member) => member.node === node)) throw unknownNode(node);
  if (!dryRun) await turns.vouchFor(node);
  if (!dryRun && holds && (await turns.write({ ...turn, state: "finished" }, turn.revision)) === undefined)
    return releaseTurn(bus, node, dryRun);
  return {
    node,
    outcome: "released",
    message: holds
      ? "its turn is ended"
      : "it had no turn to end, but the other members will no longer wait for its silent agent",
  };
}
