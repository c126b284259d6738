// The commands that act on snapshots by name, and report each copy.
import { changeSnapshots, ownPlaces } from "@etcdward/backups";
import {
  CALLS,
  type ChangeOutput,
  type ChangeRequest,
  MAX_NAMES_PER_CHANGE,
  PinReason,
  SnapshotName,
  usageError,
} from "@etcdward/contracts";
import { namesOfPoints } from "@etcdward/policy";
import { actor } from "../actor.ts";
import { conclude, explainCopies, outcomeCell } from "../output/copy-report.ts";
import { listSnapshots } from "../listing.ts";
import { checked } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { askServices, busRoute, openLocalNode } from "../route.ts";
import { table } from "../output/terminal.ts";

async function change(invocation: Invocation, request: ChangeRequest): Promise<ChangeOutput> {
  const { loaded, signal } = invocation;
  const route = await busRoute(invocation);
  if (route)
    return askServices(invocation, route, (bus, { callReconciler }) =>
      callReconciler(bus, CALLS.change, request, signal),
    );
  await using context = await openLocalNode(invocation);
  return await changeSnapshots(ownPlaces(context, loaded.sources.has("cluster")), request, signal);
}

export async function run(
  invocation: Invocation<{ dryRun?: boolean; force?: boolean; reason?: string; point?: boolean }>,
) {
  const { name, args, options, terminal } = invocation;
  if (args.length > MAX_NAMES_PER_CHANGE)
    throw usageError(
      `${args.length} names are more than the limit of ${MAX_NAMES_PER_CHANGE}`,
      "Split them over several commands.",
    );
  const given = args.map((arg) => checked("the snapshot name", arg, SnapshotName));
  const output = await change(invocation, {
    version: 1,
    action: name as ChangeRequest["action"],
    names: options.point ? namesOfPoints((await listSnapshots(invocation)).snapshots, given) : given,
    by: actor(),
    force: options.force,
    reason: options.reason === undefined ? undefined : checked("--reason", options.reason, PinReason),
    dryRun: options.dryRun ?? false,
  });

  const exitCode = conclude(output);
  const rows = output.results.map((result) => [result.snapshot, outcomeCell(result, output), result.location]);
  await terminal.result(output, () => table(["SNAPSHOT", "OUTCOME", "LOCATION"], rows));
  explainCopies(terminal, output);
  return exitCode;
}
