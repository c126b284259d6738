import type { RollingDefrag } from "@etcdward/bus";
import {
  type DefragOutput,
  type DefragResult,
  formatDuration,
  formatSize,
  NodeName,
  usageError,
} from "@etcdward/contracts";
import { defragment } from "@etcdward/node";
import { EXIT } from "../exit-codes.ts";
import { checked } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { progressBars } from "../output/progress-bars.ts";
import { askServices, busRoute, openLocalNode, requireOnlyThisNode } from "../route.ts";
import { table } from "../output/terminal.ts";

interface Options {
  node?: string[];
  force?: boolean;
  compact?: boolean;
  release?: string;
  dryRun?: boolean;
}

export const kind = "patient";

async function defragDirectly(
  invocation: Invocation,
  { nodes, force, compact, dryRun }: RollingDefrag,
): Promise<DefragResult> {
  const { config, terminal, signal } = invocation;
  requireOnlyThisNode(config, nodes);
  await using context = await openLocalNode(invocation);
  using bars = progressBars(terminal, [config.node]);
  const beforeSending = async () => {
    bars.update(config.node, { phase: "defragmenting", doneBytes: 0, totalBytes: 0 });
    signal.addEventListener("abort", () =>
      terminal.note("etcd cannot stop a defragmentation, so this waits for it. Interrupt again to leave it running."),
    );
  };
  const result = await defragment(
    context,
    { trigger: "Requested", force, compact, dryRun, alone: true, beforeSending },
    signal,
  );
  const { outcome, reason = "", message = "", remedy = "" } = result;
  if (outcome === "deferred" && !dryRun)
    await context.outbox.add({ type: "maintenance.deferred", data: { reason, message, remedy } });
  return result;
}

async function carryOut(invocation: Invocation<Options>): Promise<DefragResult[]> {
  const { node, force = false, compact = false, release, dryRun = false } = invocation.options;
  const rolling = { nodes: node?.map((each) => checked("--node", each, NodeName)), force, compact, dryRun };
  const route = await busRoute(invocation);
  if (release !== undefined) {
    if (!route || node || force || compact)
      throw usageError(
        "--release ends a turn on the bus, and does nothing else",
        "Set nats.servers, and leave out --direct, --node, --force and --compact.",
      );
    return [
      await askServices(invocation, route, (bus, client) =>
        client.releaseTurn(bus, checked("--release", release, NodeName), dryRun),
      ),
    ];
  }
  if (!route) return [await defragDirectly(invocation, rolling)];
  return askServices(invocation, route, async (bus, { defragInTurns }) => {
    using bars = progressBars(invocation.terminal, []);
    const onPhase = (each: string, phase: string) => bars.update(each, { phase, doneBytes: 0, totalBytes: 0 });
    return await defragInTurns(bus, { ...rolling, onPhase }, invocation.signal);
  });
}

const isProblem = ({ outcome, reason, alarmCleared }: DefragResult) =>
  outcome === "deferred" ||
  outcome === "failed" ||
  (outcome === "defragmented" && reason !== undefined && !alarmCleared);

function noteOn(result: DefragResult) {
  const { outcome, reason, message = "", remedy, alarmCleared } = result;
  if (alarmCleared) return "NOSPACE cleared";
  if (isProblem(result)) return reason;
  return outcome === "skipped" && remedy ? `${message}. ${remedy}` : message;
}

export async function run(invocation: Invocation<Options>) {
  const { options, terminal } = invocation;
  const results = await carryOut(invocation);
  const output: DefragOutput = { results, dryRun: options.dryRun ?? false };
  // A deferral is a finding. Only a member that could not be asked at all, or whose defragmentation broke, is a failure.
  const failed = results.every(
    ({ outcome, reason = "" }) =>
      outcome === "failed" || (outcome === "deferred" && /^(Etcd|BadCertificate|InvalidConfig)/.test(reason)),
  );
  const { reason = "Failed", message = "", remedy = "" } = results[0] ?? {};
  if (failed) output.error = { reason, message, remedy };

  const size = (bytes: number | undefined) => (bytes === undefined ? undefined : formatSize(bytes));
  const rows = results.map((result) => [
    result.node,
    output.dryRun && ["defragmented", "released"].includes(result.outcome)
      ? `would be ${result.outcome}`
      : result.outcome,
    ...[result.sizeBefore, result.sizeAfter, result.reclaimedBytes].map(size),
    result.durationMs === undefined ? undefined : formatDuration(result.durationMs),
    noteOn(result),
  ]);
  await terminal.result(output, () => table(["NODE", "OUTCOME", "BEFORE", "AFTER", "RECLAIMED", "TOOK", "NOTE"], rows));
  for (const warning of new Set(results.flatMap((result) => result.warning?.split("\n") ?? [])))
    terminal.note(`warning: ${warning}`);
  for (const result of results.filter(({ alarmCleared, reason }) => alarmCleared && reason))
    terminal.problem(`warning on ${result.node}`, result);
  for (const alike of Map.groupBy(results.filter(isProblem), (result) => result.message).values()) {
    terminal.problem(`error on ${alike.map(({ node }) => node).join(", ")}`, alike[0] ?? {});
  }
  if (failed) return EXIT.failed;
  return results.some(isProblem) ? EXIT.partial : EXIT.done;
}
