import { ownPlaces, prune, readPlaces } from "@etcdward/backups";
import { retentionCounts } from "@etcdward/config";
import { CALLS, type ChangeOutput, type PruneRequest, SeriesName } from "@etcdward/contracts";
import { actor } from "../actor.ts";
import { explainCopies, isDone, outcomeCell } from "../output/copy-report.ts";
import { EXIT } from "../exit-codes.ts";
import { checked } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { askServices, busRoute, openLocalNode } from "../route.ts";
import { table } from "../output/terminal.ts";

export async function pruneDirectly(invocation: Invocation, request: PruneRequest): Promise<ChangeOutput> {
  await using context = await openLocalNode(invocation);
  const places = ownPlaces(context);
  return await prune(places, await readPlaces(places, invocation.signal), request, {}, invocation.signal);
}

export async function run(invocation: Invocation<{ series?: string; dryRun?: boolean }>) {
  const { options, terminal, signal } = invocation;
  const series = options.series === undefined ? undefined : checked("--series", options.series, SeriesName);
  const isSet = [...invocation.loaded.sources.keys()].some((key) => /(^|\.)retention\./.test(key));
  const request: PruneRequest = {
    version: 1,
    series,
    expected: isSet ? retentionCounts(invocation.config) : undefined,
    by: actor(),
    dryRun: options.dryRun ?? false,
  };
  const route = await busRoute(invocation);
  const output = await (route
    ? askServices(invocation, route, (bus, { callReconciler }) => callReconciler(bus, CALLS.prune, request, signal))
    : pruneDirectly(invocation, request));

  const { results, dryRun } = output;
  const touched = results.filter(({ outcome }) => outcome !== "kept" && outcome !== "not-found");
  const rows = (dryRun ? results : touched).map((result) => [
    outcomeCell(result, output),
    result.reason,
    result.location,
  ]);
  const deleted = touched.filter(isDone).length;
  const summary = `Copies ${dryRun ? "to delete" : "deleted"}: ${deleted}, ${dryRun ? "to keep" : "kept"}: ${results.filter(({ snapshot }) => snapshot).length - deleted}.\n`;
  await terminal.result(output, () => (rows.length > 0 ? table(["FATE", "REASON", "LOCATION"], rows) : "") + summary);
  explainCopies(terminal, output);
  if (output.error) return EXIT.failed;
  return touched.every(isDone) ? EXIT.done : EXIT.partial;
}
