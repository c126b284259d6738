import { CALLS, configError, NodeName, OperatorError } from "@etcdward/contracts";
import { heldOnlyBy } from "@etcdward/policy";
import { EXIT } from "../exit-codes.ts";
import { checked } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { printable } from "../output/terminal.ts";
import { busRoute, overBus } from "../route.ts";

function describeLoss(onlyThere: readonly string[], isCertain: boolean) {
  if (onlyThere.length === 0)
    return isCertain ? "No snapshot exists only there.\n" : "Whether any snapshot exists only there is not known.\n";
  const names = onlyThere.map((name) => `  ${printable(name)}\n`).join("");
  return `These snapshots exist only on its disk, and are lost with it:\n${names}To keep them, copy the files from that disk.\n`;
}

export async function run(invocation: Invocation<{ dryRun?: boolean }>) {
  const { args, options, terminal, signal } = invocation;
  const node = checked("the node", args[0] ?? "", NodeName);
  const dryRun = options.dryRun ?? false;
  const route = await busRoute(invocation);
  if (!route)
    throw configError(
      "only the bus remembers nodes, and this command has none",
      "Set nats.servers, and leave out --direct.",
    );

  const { stillExpected, onlyThere, doubts } = await overBus(
    route,
    signal,
    async (bus, { CatalogReader, callAgent, forgetAgent, judgeRoster, readEvidence }) => {
      const { roster, last } = await readEvidence(bus);
      if (!roster.agents.some((agent) => agent.node === node)) {
        const remedy = `The nodes whose agents have reported are: ${roster.agents.map((agent) => agent.node).join(", ") || "none"}.`;
        throw new OperatorError(`no agent has reported as ${node}, so there is nothing to forget`, {
          reason: "UnknownNode",
          remedy,
        });
      }
      if (
        await callAgent(bus, node, CALLS.report, { version: 1 }, signal).then(
          () => true,
          () => false,
        )
      ) {
        throw new OperatorError(`the agent of ${node} is running, and would report again at once`, {
          reason: "StillReporting",
          remedy: "Stop that agent first.",
        });
      }
      // First, since the records of its copies go with it.
      const catalog = new CatalogReader(bus);
      const [warnings, copies] = await Promise.all([catalog.warnings(), catalog.copies(signal)]);
      if (!dryRun) await forgetAgent(bus, node);
      const isMember = judgeRoster(bus, roster, last).members.some((member) => member.node === node && member.id);
      return {
        stillExpected: last?.selected.includes(node)
          ? "matches kubernetes.nodeSelector"
          : isMember && "is an etcd member",
        onlyThere: heldOnlyBy(node, copies, roster.nowMs),
        doubts: warnings,
      };
    },
  );
  await terminal.result(
    { node, forgotten: !dryRun, dryRun, onlyThere },
    () => `${dryRun ? "Would forget" : "Forgot"} ${node}. ${describeLoss(onlyThere, doubts.length === 0)}`,
  );
  for (const doubt of doubts) terminal.problem("warning", doubt);
  if (stillExpected) terminal.note(`note: status expects ${node} for as long as it ${stillExpected}`);
  return EXIT.done;
}
