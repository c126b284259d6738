import { listTimelines } from "@etcdward/changes";
import { configError } from "@etcdward/contracts";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { table } from "../output/terminal.ts";
import { openLocalNode } from "../route.ts";

export async function run(invocation: Invocation) {
  const { args, config, loaded, terminal, signal } = invocation;
  if (!args[0] && config.destinations.length === 0)
    throw configError(
      "changes are recorded in destinations, and this command has none",
      "Set s3.bucket or destinations, or give a URL such as s3://BUCKET/FOLDER.",
    );
  await using context = await openLocalNode(invocation);
  const output = await listTimelines(context, args[0] ?? "", loaded.sources.has("cluster"), signal);
  const rows = output.timelines.flatMap(({ id, windows }) =>
    windows.map(({ from, to, fromRevision, toRevision }) => [id, from, to, fromRevision, toRevision]),
  );
  const gaps = rows.length > 1 ? "\nThe moments between two rows cannot be restored.\n" : "";
  await terminal.result(output, () =>
    rows.length > 0
      ? `${table(["TIMELINE", "FROM", "TO", "FIRST REVISION", "LAST REVISION"], rows)}${gaps}`
      : `No moment can be restored. ${config.continuous.enabled ? "`etcdward status` says whether an agent records." : "To record changes, set continuous.enabled."}\n`,
  );
  for (const warning of output.warnings ?? []) terminal.problem("warning", warning);
  return EXIT.done;
}
