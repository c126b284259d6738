import { randomUUID } from "node:crypto";
import { catchUpAfter } from "@etcdward/backups";
import type { Bus } from "@etcdward/bus";
import {
  formatDuration,
  formatSize,
  NodeName,
  OperatorError,
  type Progress,
  RequestId,
  type SaveOutput,
  type SaveResult,
  SeriesName,
} from "@etcdward/contracts";
import { stampOf } from "@etcdward/distribution";
import { describeUnfinishedSave, saveSnapshot } from "@etcdward/node";
import { keepHeapSmall, Scope } from "@etcdward/runtime";
import { EXIT } from "../exit-codes.ts";
import { checked, durationFlag } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { progressBars } from "../output/progress-bars.ts";
import { askServices, type BusModule, busRoute, openLocalNode, requireOnlyThisNode, tellServices } from "../route.ts";
import { table } from "../output/terminal.ts";

interface Options {
  series: string;
  node?: string[];
  requestId?: string;
  force?: boolean;
  timeout?: string;
  dryRun?: boolean;
}

interface Request {
  requestId: string;
  series: string;
  force: boolean;
  nodes: string[] | undefined;
  timeoutMs: number | undefined;
}

/** How long a node that was already silent gets to answer after all. */
const SILENT_NODE_MS = 3000;
const SHORTEST_SILENCE_MS = 15_000;
const INVENTORY_WAIT_MS = 3000;

const wouldSave = (node: string): SaveResult => ({
  node,
  outcome: "skipped",
  reason: "DryRun",
  message: "would take a snapshot",
});

async function saveDirectly(
  invocation: Invocation<Options>,
  { requestId, series, force, nodes, timeoutMs }: Request,
): Promise<SaveResult[]> {
  const { config, terminal, signal, options } = invocation;
  requireOnlyThisNode(config, nodes);
  if (options.dryRun) return [wouldSave(config.node)];
  await using context = await openLocalNode(invocation, stampOf(config, invocation.log));
  keepHeapSmall();
  using bars = progressBars(terminal, [config.node]);
  const timedOut = () =>
    new OperatorError(`the save did not finish within ${formatDuration(timeoutMs ?? 0)}`, {
      reason: "Timeout",
      remedy: "Raise --timeout.",
    });
  using scope = new Scope(signal, timeoutMs, timedOut);
  try {
    const result = await saveSnapshot(
      context,
      { id: requestId, series, force, onProgress: (progress) => bars.update(config.node, progress) },
      scope.signal,
    );
    for (const location of await catchUpAfter(context, result, scope.signal))
      terminal.note(`Also uploaded ${location}, which was waiting.`);
    return [result];
  } catch (error) {
    signal.throwIfAborted();
    return [await describeUnfinishedSave(context, requestId, error)];
  } finally {
    if (context.outbox.isHolding && !signal.aborted)
      await tellServices({ ...invocation, options: { ...options, direct: false } }, context);
  }
}

async function saveOverBus(
  { terminal, signal, options }: Invocation<Options>,
  bus: Bus,
  client: BusModule,
  request: Request,
): Promise<SaveResult[]> {
  const { config } = bus;
  const roster = await client.rollCall(bus, signal);
  const nodes = request.nodes ?? roster.agents.map(({ node }) => node);
  if (nodes.length === 0) {
    throw new OperatorError(`no agent of cluster "${config.cluster}" has reported on the bus`, {
      reason: "NoAgents",
      remedy: "Start `etcdward serve agent` on each etcd node, or use --direct.",
    });
  }
  if (options.dryRun) return nodes.map(wouldSave);

  using bars = progressBars(terminal, nodes);
  const { requestId, series, force, timeoutMs } = request;
  const ask = async (node: string): Promise<SaveResult> => {
    const agent = roster.agents.find((each) => each.node === node);
    const silenceMs =
      timeoutMs ?? (agent?.fresh ? Math.max(config.health.staleAfter, SHORTEST_SILENCE_MS) : SILENT_NODE_MS);
    const patience = { timeoutMs: timeoutMs ?? Infinity, silenceMs };
    let last: Progress | undefined;
    const result = await client.requestSave(
      bus,
      node,
      { requestId, series, force, knowsDestinations: true },
      patience,
      (progress) => bars.update(node, (last = progress)),
      signal,
    );
    bars.update(node, { phase: result?.outcome ?? "no answer", doneBytes: 0, totalBytes: 0 });
    if (!result && last?.snapshot) {
      const { storedIn = [] } = last;
      const message = `${last.snapshot} is on the disk of ${node}${storedIn.map((name) => ` and in ${name}`).join("")}, and its upload had not finished`;
      return {
        node,
        outcome: storedIn.length > 0 ? "partly-stored" : "local-only",
        snapshot: last.snapshot,
        reason: "Timeout",
        message,
        remedy: "The agent goes on with it; see `etcdward list`.",
      };
    }
    const known = `The agents that have reported are: ${roster.agents.map((each) => each.node).join(", ") || "none"}.`;
    const remedy = agent
      ? `Check that it runs. Repeating with --request-id ${requestId} takes no second snapshot.`
      : known;
    return (
      result ?? {
        node,
        outcome: "no-answer",
        reason: agent ? "NoAnswer" : "UnknownNode",
        message: `the agent of ${node} did not answer in time`,
        remedy,
      }
    );
  };
  const results = await Promise.all(nodes.map(ask));
  // So that a `list` which follows shows these snapshots. The save itself is done, whatever happens here.
  const catchUp = async () =>
    (await client.readLease(bus)).holder && client.eventsApplied(bus, INVENTORY_WAIT_MS, signal);
  await catchUp().catch(() => {});
  return results;
}

export async function run(invocation: Invocation<Options>) {
  const { options, terminal } = invocation;
  const request: Request = {
    requestId: checked("--request-id", options.requestId ?? randomUUID(), RequestId),
    series: checked("--series", options.series, SeriesName),
    force: options.force ?? false,
    nodes: options.node && [...new Set(options.node.map((node) => checked("--node", node, NodeName)))],
    timeoutMs: durationFlag("--timeout", options.timeout),
  };
  const route = await busRoute(invocation);
  const results = await (route
    ? askServices(invocation, route, (bus, client) => saveOverBus(invocation, bus, client, request))
    : saveDirectly(invocation, request));

  const output: SaveOutput = { requestId: request.requestId, results, ...(options.dryRun && { dryRun: true }) };
  const noneTaken =
    !options.dryRun && !results.some(({ outcome }) => ["stored", "partly-stored", "local-only"].includes(outcome));
  const { reason = "Failed", message = "no snapshot was taken", remedy = "" } = results[0] ?? {};
  if (noneTaken) output.error = { reason, message, remedy };
  const rows = results.flatMap(({ node, outcome, size, revision, location, copies = [] }) => [
    [node, options.dryRun ? "would save" : outcome, size && formatSize(size), revision, location],
    ...copies
      .filter((copy) => copy.outcome === "stored" && copy.destination !== "local")
      .slice(1)
      .map((copy) => ["", "", "", "", copy.location]),
  ]);
  await terminal.result(output, () =>
    noneTaken && results.length === 1 ? "" : table(["NODE", "OUTCOME", "SIZE", "REVISION", "LOCATION"], rows),
  );
  const problems = results.flatMap((result) => {
    const failed = result.copies?.filter(({ outcome }) => outcome === "failed") ?? [];
    return failed.length > 1 ? failed.map(({ message, remedy }) => ({ ...result, message, remedy })) : result;
  });
  // Nodes that fail alike, as all do when a destination is wrong, share one message.
  for (const alike of Map.groupBy(
    options.dryRun ? [] : problems.filter((result) => result.message),
    (result) => result.message,
  ).values()) {
    const label = alike[0]?.outcome === "stored" ? "warning" : "error";
    terminal.problem(
      results.length === 1 ? label : `${label} on ${[...new Set(alike.map(({ node }) => node))].join(", ")}`,
      alike[0] ?? {},
    );
  }
  if (noneTaken) return !route && reason === "InvalidConfig" ? EXIT.usage : EXIT.failed;
  return options.dryRun || results.every(({ outcome }) => outcome === "stored") ? EXIT.done : EXIT.partial;
}
