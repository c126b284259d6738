import { copySnapshots } from "@etcdward/backups";
import { SnapshotName } from "@etcdward/contracts";
import { actor } from "../actor.ts";
import { checked } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { conclude, explainCopies, isDone, outcomeCell } from "../output/copy-report.ts";
import { progressBars } from "../output/progress-bars.ts";
import { table } from "../output/terminal.ts";
import { openLocalNode, tellServices } from "../route.ts";

export async function run(
  invocation: Invocation<{ to: string; from?: string; unencrypted?: boolean; dryRun?: boolean }>,
) {
  const { args, loaded, options, terminal, signal } = invocation;
  const { to, from, unencrypted = false, dryRun = false } = options;
  const names = args.map((arg) => checked("the snapshot name", arg, SnapshotName));
  await using context = await openLocalNode(invocation);
  using bars = progressBars(terminal, [to]);
  const output = await copySnapshots(
    context,
    {
      to,
      from,
      names,
      unencrypted,
      dryRun,
      isClusterStated: loaded.sources.has("cluster"),
      by: actor(),
      onProgress: (progress) => bars.update(to, progress),
    },
    signal,
  );
  if (!dryRun) await tellServices(invocation, context);

  const { results } = output;
  const exitCode = conclude(output, (result) => isDone(result) || result.outcome === "kept");
  const countOf = (reason: string) => results.filter((result) => result.reason === reason).length;
  const rows = results
    .filter(({ outcome }) => outcome !== "kept")
    .map((result) => [outcomeCell(result, output), result.reason, result.location ?? result.snapshot, result.from]);
  const deleted = countOf("DeletedThere");
  const summary = [
    `Snapshots ${dryRun ? "to copy" : "copied"} to ${to}: ${results.filter((each) => isDone(each) && each.snapshot).length}. Already there: ${countOf("AlreadyThere")}.`,
    ...(deleted > 0
      ? [`Left out, because they were deleted from there: ${deleted}. To copy one anyway, give its name.`]
      : []),
  ];
  await terminal.result(
    output,
    () => `${rows.length > 0 ? table(["OUTCOME", "REASON", "LOCATION", "FROM"], rows) : ""}${summary.join("\n")}\n`,
  );
  explainCopies(terminal, output);
  return exitCode;
}
