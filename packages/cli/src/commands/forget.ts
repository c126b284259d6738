import { CALLS, configError, NodeName, OperatorError } from "@etcdward/contracts";
import { EXIT } from "../exit-codes.ts";
import { checked } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { busRoute, overBus } from "../route.ts";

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

  const stillExpected = await overBus(
    route,
    signal,
    async (bus, { callAgent, forgetAgent, judgeRoster, readEvidence }) => {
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
      if (!dryRun) await forgetAgent(bus, node);
      if (last?.selected.includes(node)) return "matches kubernetes.nodeSelector";
      return judgeRoster(bus, roster, last).members.some((member) => member.node === node && member.id)
        ? "is an etcd member"
        : undefined;
    },
  );
  await terminal.result(
    { node, forgotten: !dryRun, dryRun },
    () => `${dryRun ? "Would forget" : "Forgot"} ${node}. Its snapshots in the bucket stay.\n`,
  );
  if (stillExpected) terminal.note(`note: status expects ${node} for as long as it ${stillExpected}`);
  return EXIT.done;
}
