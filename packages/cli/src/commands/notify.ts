import { sendTestMessages } from "@etcdward/notifications";
import { actor } from "../actor.ts";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { table } from "../output/terminal.ts";

export async function run({ config, options, terminal, signal }: Invocation<{ dryRun?: boolean }>) {
  const output = await sendTestMessages(config, actor(), options.dryRun ?? false, signal);
  const sent = output.dryRun ? "would be sent" : "sent";
  const rows = output.results.map(({ receiver, outcome }) => [receiver, outcome === "sent" ? sent : outcome]);
  await terminal.result(output, () => table(["RECEIVER", "TEST MESSAGE"], rows));
  const failed = output.results.filter(({ outcome }) => outcome === "failed");
  for (const result of failed) terminal.problem("error", result);
  return failed.length === 0 ? EXIT.done : failed.length < rows.length ? EXIT.partial : EXIT.failed;
}
