import { type AdoptRequest, CALLS, type ChangeOutput, OperatorError, SeriesName } from "@etcdward/contracts";
import { stampOf } from "@etcdward/distribution";
import { adoptOnDisk } from "@etcdward/member";
import { adoptInBucket, surveyFolder } from "@etcdward/store";
import { actor } from "../actor.ts";
import { explainCopies, isDone, outcomeCell } from "../copy-report.ts";
import { EXIT } from "../exit-codes.ts";
import { checked } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { askServices, busRoute, openLocalMember } from "../route.ts";
import { table } from "../terminal.ts";

async function adoptDirectly(invocation: Invocation, request: AdoptRequest): Promise<ChangeOutput> {
  const { config, signal } = invocation;
  await using member = await openLocalMember(invocation);
  const { folder } = member;
  const stored = folder
    ? await adoptInBucket(folder, await surveyFolder(folder, () => undefined, signal), request, config.cluster, signal)
    : [];
  return { results: [...stored, ...(await adoptOnDisk(member, request))], dryRun: request.dryRun };
}

export async function run(invocation: Invocation<{ series: string; clusterId?: string; dryRun?: boolean }>) {
  const { config, options, terminal, log, signal } = invocation;
  const series = checked("--series", options.series, SeriesName);
  const own = options.clusterId ? undefined : (await stampOf(config, log)?.(signal))?.provenance;
  const request: AdoptRequest = {
    version: 1,
    series,
    clusterId: options.clusterId ?? own?.clusterId,
    tokenHash: own?.tokenHash,
    by: actor(),
    dryRun: options.dryRun ?? false,
  };
  const route = await busRoute(invocation);
  const output = await (route
    ? askServices(invocation, route, (bus, { callReconciler }) => callReconciler(bus, CALLS.adopt, request, signal))
    : adoptDirectly(invocation, request));

  const { results, dryRun } = output;
  if (results.length === 0) {
    throw new OperatorError(`no other tool's snapshot is named ${series}-<node>-<seconds>`, {
      reason: "NotFound",
      remedy:
        "See `etcdward list`. k3s calls its series etcd-snapshot and on-demand; its local files show once `distribution` is set.",
    });
  }
  const adopted = results.filter(isDone);
  const points = new Set(
    adopted.filter(({ location }) => location?.startsWith("s3:")).map(({ restorePoint }) => restorePoint),
  );
  const rows = results.map((result) => [
    outcomeCell(result, output),
    result.restorePoint ?? result.reason,
    result.location,
  ]);
  const summary = [
    `Copies ${dryRun ? "to adopt" : "adopted"}: ${adopted.length}${points.size > 0 ? `; those in the bucket make ${points.size} restore points` : ""}.`,
    series === config.snapshot.series
      ? "This is the scheduled series, so the services prune it from then on, without being asked."
      : `Nothing is deleted until \`etcdward prune --series ${series}\`, or until snapshot.series names this series.`,
  ];
  await terminal.result(
    output,
    () => `${table(["OUTCOME", "RESTORE POINT OR REASON", "LOCATION"], rows)}${summary.join("\n")}\n`,
  );
  explainCopies(terminal, output);
  return results.every((result) => isDone(result) || result.outcome === "kept") ? EXIT.done : EXIT.partial;
}
