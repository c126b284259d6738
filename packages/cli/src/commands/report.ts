import { reportOnBackups } from "@etcdward/backups";
import { EXIT } from "../exit-codes.ts";
import { momentFlag } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { reportAsHtml } from "../output/report/html.ts";
import { reportAsText } from "../output/report/text.ts";
import { openLocalNode } from "../route.ts";

export async function run(invocation: Invocation<{ since?: string }>) {
  const { config, loaded, options, terminal, signal } = invocation;
  const sinceMs = momentFlag("--since", options.since, config.snapshot.timezone);
  await using context = await openLocalNode(invocation);
  const report = await reportOnBackups({ ...context, isClusterStated: loaded.sources.has("cluster") }, sinceMs, signal);
  const isPage = options.output === "html";
  await terminal.result(report, () => (isPage ? reportAsHtml(report) : reportAsText(report)));
  // The text has them in it. A page goes to a file, which its maker may not open.
  if (isPage || terminal.format !== "table")
    for (const warning of report.warnings) terminal.problem("warning", warning);
  return EXIT.done;
}
