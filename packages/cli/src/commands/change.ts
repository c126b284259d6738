// The commands that act on snapshots by name, and report each copy.
import {
  CALLS,
  type ChangeOutput,
  type ChangeRequest,
  MAX_NAMES_PER_CHANGE,
  SnapshotName,
  usageError,
} from "@etcdward/contracts";
import { changeLocalCopies } from "@etcdward/member";
import { changeSnapshots } from "@etcdward/store";
import { actor } from "../actor.ts";
import { explainCopies, isDone, outcomeCell } from "../copy-report.ts";
import { EXIT } from "../exit-codes.ts";
import { checked } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { askServices, busRoute, openLocalMember } from "../route.ts";
import { table } from "../terminal.ts";

async function change(invocation: Invocation, request: ChangeRequest): Promise<ChangeOutput> {
  const { config, signal } = invocation;
  const route = await busRoute(invocation);
  if (route)
    return askServices(invocation, route, (bus, { callReconciler }) =>
      callReconciler(bus, CALLS.change, request, signal),
    );
  await using member = await openLocalMember(invocation);
  const changeLocal = (each: ChangeRequest) => changeLocalCopies(member, each, signal);
  return await changeSnapshots({ cluster: config.cluster, folder: member.folder, changeLocal }, request, signal);
}

export async function run(invocation: Invocation<{ dryRun?: boolean }>) {
  const { name, args, options, terminal } = invocation;
  if (args.length > MAX_NAMES_PER_CHANGE)
    throw usageError(
      `${args.length} names are more than the limit of ${MAX_NAMES_PER_CHANGE}`,
      "Split them over several commands.",
    );
  const names = args.map((arg) => checked("the snapshot name", arg, SnapshotName));
  const dryRun = options.dryRun ?? false;
  const output = await change(invocation, {
    version: 1,
    action: name as ChangeRequest["action"],
    names,
    by: actor(),
    dryRun,
  });

  const { results } = output;
  const failed = !results.some((result) => isDone(result) || result.outcome === "unreachable");
  const { reason = "Failed", message = "nothing was changed", remedy = "" } = results[0] ?? {};
  if (failed) output.error = { reason, message, remedy };
  const rows = results.map((result) => [result.snapshot, outcomeCell(result, output), result.location]);
  await terminal.result(output, () => table(["SNAPSHOT", "OUTCOME", "LOCATION"], rows));
  explainCopies(terminal, output);
  if (failed) return EXIT.failed;
  return results.every(isDone) ? EXIT.done : EXIT.partial;
}
