import { ownPlaces, readPlaces, toList } from "@etcdward/backups";
import { CALLS, noChanges, type ReconcileOutput } from "@etcdward/contracts";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { askServices, busRoute, openLocalNode } from "../route.ts";
import { table } from "../output/terminal.ts";

/** Without a bus there is no inventory to correct, so this only proves that storage can be read. */
async function readDirectly(invocation: Invocation, dryRun: boolean): Promise<ReconcileOutput> {
  await using context = await openLocalNode(invocation);
  const view = await readPlaces(ownPlaces(context), invocation.signal);
  const { error, warnings = [] } = toList(view);
  if (error) throw view.failures[0]?.error;
  invocation.terminal.note("Without a bus there is no inventory: every command reads storage itself.");
  return { ...noChanges(dryRun), seen: view.copies.length, warnings };
}

export async function run(invocation: Invocation<{ dryRun?: boolean }>) {
  const { options, terminal, signal } = invocation;
  const dryRun = options.dryRun ?? false;
  const route = await busRoute(invocation);
  const output = route
    ? await askServices(invocation, route, (bus, { callReconciler }) =>
        callReconciler(bus, CALLS.reconcile, { version: 1, dryRun }, signal),
      )
    : await readDirectly(invocation, dryRun);

  const { added, updated, dropped, kept, seen, unreachableNodes, warnings } = output;
  const rows = [
    ...Object.entries({ added, updated, dropped }).flatMap(([change, entries]) =>
      entries.map(({ location }) => [dryRun ? `would be ${change}` : change, location]),
    ),
    ...kept.map(({ location, reason }) => [`kept (${reason})`, location]),
  ];
  const summary = `Storage holds ${seen} ${seen === 1 ? "copy" : "copies"}. Records${dryRun ? " to be" : ""} added: ${added.length}, updated: ${updated.length}, dropped: ${dropped.length}.\n`;
  await terminal.result(output, () => (rows.length > 0 ? table(["RECORD", "LOCATION"], rows) : "") + summary);
  for (const node of unreachableNodes)
    terminal.note(`warning: the agent of ${node} is silent, so its local copies were not checked`);
  for (const warning of warnings) terminal.problem("warning", warning);
  return warnings.length > 0 ? EXIT.partial : EXIT.done;
}
