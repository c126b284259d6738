import { dirname } from "node:path";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { keepPlainFile, requireNewFile } from "../plain-file.ts";
import { printable } from "../terminal.ts";
import { withSnapshot } from "../with-snapshot.ts";

export async function run(invocation: Invocation<{ dryRun?: boolean }>) {
  const { args, options, terminal } = invocation;
  const file = await requireNewFile(args[1] ?? "");
  const dryRun = options.dryRun ?? false;
  const report = await withSnapshot(invocation, dirname(file), async ({ workspace, open }) => {
    const opened = await open();
    if (!dryRun) await keepPlainFile(opened.path, workspace, file);
    return opened.report;
  });
  const summary = `${dryRun ? "Would write" : "Wrote"} ${file} from ${report.location}: revision ${report.revision}, ${report.keys} keys.`;
  await terminal.result({ ...report, file, dryRun }, () => `${printable(summary)}\n`);
  for (const warning of report.warnings) terminal.problem("warning", warning);
  return EXIT.done;
}
