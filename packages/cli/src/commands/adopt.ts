import { adopt, findSeriesElsewhere, ownPlaces, readPlaces } from "@etcdward/backups";
import { type AdoptRequest, CALLS, type ChangeOutput, OperatorError, SeriesName } from "@etcdward/contracts";
import { stampOf } from "@etcdward/distribution";
import { actor } from "../actor.ts";
import { explainCopies, isDone, outcomeCell } from "../output/copy-report.ts";
import { EXIT } from "../exit-codes.ts";
import { checked } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { askServices, busRoute, openLocalNode } from "../route.ts";
import { table } from "../output/terminal.ts";

async function adoptDirectly(invocation: Invocation, request: AdoptRequest): Promise<ChangeOutput> {
  await using context = await openLocalNode(invocation);
  const places = ownPlaces(context);
  return await adopt(places, await readPlaces(places, invocation.signal), request, invocation.signal);
}

async function lookElsewhere(invocation: Invocation, series: string) {
  await using context = await openLocalNode(invocation);
  return await findSeriesElsewhere(context.destinations, series, invocation.signal);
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
  const isAnyStored = results.some(({ location, destination }) =>
    destination ? destination !== "local" : location?.startsWith("s3:"),
  );
  const elsewhere = isAnyStored ? undefined : await lookElsewhere(invocation, series);
  if (results.length === 0) {
    const { message, ...details } = elsewhere ?? {
      reason: "NotFound",
      message: `no other tool's snapshot is named ${series}-<node>-<seconds>`,
      remedy:
        "See `etcdward list`. k3s calls its series etcd-snapshot and on-demand; its local files show once `distribution` is set.",
    };
    throw new OperatorError(message, details);
  }
  if (elsewhere) terminal.problem("warning", elsewhere);
  const adopted = results.filter(isDone);
  const points = new Set(
    adopted
      .filter(({ destination, location }) => (destination ? destination !== "local" : location?.startsWith("s3:")))
      .map(({ restorePoint }) => restorePoint),
  );
  const rows = results.map((result) => [
    outcomeCell(result, output),
    result.restorePoint ?? result.reason,
    result.location,
  ]);
  const summary = [
    `Copies ${dryRun ? "to adopt" : "adopted"}: ${adopted.length}${points.size > 0 ? `; those off the nodes make ${points.size} restore points` : ""}.`,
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
