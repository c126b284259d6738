import { chmod, copyFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { usageError } from "@etcdward/contracts";
import { exists, publishFile, syncFolder } from "@etcdward/runtime";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { printable } from "../terminal.ts";
import { withSnapshot } from "../with-snapshot.ts";

export async function run(invocation: Invocation<{ dryRun?: boolean }>) {
  const { args, options, terminal } = invocation;
  const file = resolve(args[1] ?? "");
  const dryRun = options.dryRun ?? false;
  if (args[1] === "-")
    throw usageError("fetch writes a file, since nothing is known to be whole until the end", "Give a file name.");
  if (await exists(file))
    throw usageError(`${file} already exists, and fetch never overwrites`, "Give the name of a new file.");
  if (!(await exists(dirname(file))))
    throw usageError(`the folder ${dirname(file)} does not exist`, "Create it first.");

  const report = await withSnapshot(invocation, dirname(file), async ({ workspace, open }) => {
    const opened = await open();
    if (dryRun) return opened.report;
    // A plain local source was checked where it lies, and stays there.
    const plain = dirname(opened.path) === workspace ? opened.path : join(workspace, "copy");
    if (plain !== opened.path) await copyFile(opened.path, plain);
    await chmod(plain, 0o600);
    await syncFolder(plain);
    await publishFile(plain, file);
    return opened.report;
  });
  const summary = `${dryRun ? "Would write" : "Wrote"} ${file} from ${report.location}: revision ${report.revision}, ${report.keys} keys.`;
  await terminal.result({ ...report, file, dryRun }, () => `${printable(summary)}\n`);
  for (const warning of report.warnings) terminal.problem("warning", warning);
  return EXIT.done;
}
