import { type Agent, callAgent, readRoster } from "@etcdward/bus";
import { CALLS, type Copy, OperatorError, type ReconcileOutput } from "@etcdward/contracts";
import pMap from "p-map";
import { dropCopy, recordCopy } from "./report.ts";
import type { LeaderSession } from "./leader-session.ts";

const WRITES_AT_ONCE = 64;

const heldBy = ({ inventory }: LeaderSession, node: string): Copy[] =>
  inventory.records().flatMap(({ copy }) => (copy.holder === node ? copy : []));

async function reconcileDisk(session: LeaderSession, { node }: Agent, report: ReconcileOutput, signal: AbortSignal) {
  const { inventory } = session;
  using look = inventory.look();
  let answer;
  try {
    answer = await callAgent(session.bus, node, CALLS.report, { version: 1 }, signal);
  } catch (error) {
    if (!(error instanceof OperatorError) || signal.aborted) throw error;
    report.unreachableNodes.push(node);
    return;
  }
  const copies = new Map(answer.copies.map((copy) => [copy.name, { ...copy, holder: node }]));
  report.seen += copies.size;
  if (!report.dryRun) session.diskVersions.set(node, answer.diskVersion);
  const options = { concurrency: WRITES_AT_ONCE, signal };
  await pMap(copies.values(), (copy) => recordCopy(look, inventory.get(copy)?.copy, copy, report), options);
  await pMap(
    heldBy(session, node).filter(({ name }) => !copies.has(name)),
    (copy) => dropCopy(look, copy, report),
    options,
  );
  if (!report.dryRun) session.coverage.accountedFor(node);
}

/**
 * Makes the records of local copies true to each agent's own report: every agent's, or with `changed` only those
 * whose disk has changed. A silent node's records stay, and read unreachable.
 */
export async function reconcileDisks(
  session: LeaderSession,
  which: "all" | "changed",
  report: ReconcileOutput,
  signal: AbortSignal,
) {
  using look = session.inventory.look();
  const { agents } = await readRoster(session.bus);
  report.unreachableNodes.push(...agents.filter(({ fresh }) => !fresh).map(({ node }) => node));
  const isCurrent = ({ node, diskVersion }: Agent) =>
    session.askedNodes.has(node) && session.diskVersions.get(node) === diskVersion;
  const asked = agents.filter((agent) => agent.fresh && (which === "all" || !isCurrent(agent)));
  await Promise.all(asked.map((agent) => reconcileDisk(session, agent, report, signal)));
  const known = new Set(agents.map(({ node }) => node));
  for (const { node } of report.dryRun ? [] : asked) session.askedNodes.add(node);
  session.askedNodes = session.askedNodes.intersection(known);
  const forgotten = [...session.diskVersions.keys()].filter(
    (node) => !known.has(node) && session.diskVersions.delete(node),
  );
  for (const node of known) if (!session.diskVersions.has(node)) session.diskVersions.set(node, "");
  if (which === "changed" && asked.length + forgotten.length === 0) return;
  // No agent will ever speak for these: a direct save under another node name made them, or the node was forgotten.
  const unclaimed = session.inventory.records().filter(({ copy }) => copy.holder !== null && !known.has(copy.holder));
  for (const { copy } of unclaimed) await dropCopy(look, copy, report);
  for (const node of report.dryRun ? [] : forgotten) session.coverage.accountedFor(node);
}
