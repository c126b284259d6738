import { retentionCounts, retentionRules } from "@etcdward/config";
import {
  CALLS,
  type ChangeOutput,
  type CopyResult,
  type PruneRequest,
  SeriesName,
  toFailure,
} from "@etcdward/contracts";
import { pruneDisk } from "@etcdward/member";
import { planRetention } from "@etcdward/policy";
import { expireSidecars, pruneBucket, surveyFolder } from "@etcdward/store";
import { actor } from "../actor.ts";
import { explainCopies, isDone, outcomeCell } from "../copy-report.ts";
import { EXIT } from "../exit-codes.ts";
import { checked } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { askServices, busRoute, openLocalMember } from "../route.ts";
import { table } from "../terminal.ts";

export async function pruneDirectly(invocation: Invocation, request: PruneRequest): Promise<ChangeOutput> {
  const { config, signal, terminal } = invocation;
  const { series, by, dryRun } = request;
  await using member = await openLocalMember(invocation);
  const { folder } = member;
  let stored: CopyResult[] = [];
  if (folder) {
    const survey = await surveyFolder(folder, () => undefined, signal);
    if (survey.failure) throw survey.failure;
    if (survey.refused) terminal.problem("warning", toFailure(survey.refused));
    const plan = planRetention([...survey.copies.values()], retentionRules(config, "bucket", series), survey.nowMs);
    stored = await pruneBucket(folder, plan, { cluster: config.cluster, by, dryRun }, signal);
    if (!dryRun)
      await expireSidecars(folder, survey, config.cluster, config.history, signal).catch((error: unknown) =>
        terminal.problem("warning", toFailure(error)),
      );
  }
  return { results: [...stored, ...(await pruneDisk(member, request, signal))], dryRun };
}

export async function run(invocation: Invocation<{ series?: string; dryRun?: boolean }>) {
  const { options, terminal, signal } = invocation;
  const series = options.series === undefined ? undefined : checked("--series", options.series, SeriesName);
  const isSet = [...invocation.loaded.sources.keys()].some((key) => key.startsWith("retention."));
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
  const summary = `Copies ${dryRun ? "to delete" : "deleted"}: ${deleted}, ${dryRun ? "to keep" : "kept"}: ${results.length - deleted}.\n`;
  await terminal.result(output, () => (rows.length > 0 ? table(["FATE", "REASON", "LOCATION"], rows) : "") + summary);
  explainCopies(terminal, output);
  return touched.every(isDone) ? EXIT.done : EXIT.partial;
}
