import { fetchSnapshot } from "@etcdward/recovery";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { momentLines } from "../output/moment.ts";
import { printable } from "../output/terminal.ts";
import { withReading } from "../reading.ts";

export async function run(invocation: Invocation<{ dryRun?: boolean }>) {
  const { args, terminal } = invocation;
  const output = await withReading(invocation, (reading) => fetchSnapshot(reading, args[1] ?? ""));
  const summary = `${output.dryRun ? "Would write" : "Wrote"} ${output.file} from ${output.location}: revision ${output.revision}, ${output.keys} keys.`;
  await terminal.result(output, () => `${[summary, ...momentLines(output)].map(printable).join("\n")}\n`);
  for (const warning of output.warnings) terminal.problem("warning", warning);
  return EXIT.done;
}
