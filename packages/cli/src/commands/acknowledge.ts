import { type AcknowledgeOutput, DATA_LOST, OperatorError, RECORDING_GAP, usageError } from "@etcdward/contracts";
import { acknowledgeHere } from "@etcdward/node";
import { sleep } from "@etcdward/runtime";
import { actor } from "../actor.ts";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { busRoute, openLocalNode, overBus } from "../route.ts";
import { readDirectly } from "./status.ts";

const CLOSING_MS = 10_000;

type Problems = { problems?: readonly { id: string; reason: string; remedy: string }[] | undefined };

/** The problem's reason is taken for its id, since `status` shows both. */
function requireOpen(asked: string, { problems = [] }: Problems) {
  const problem = problems.find(
    ({ id, reason }) => [id, reason.toLowerCase()].includes(asked.toLowerCase()) || id === asked,
  );
  if (!problem)
    throw new OperatorError(`no problem with the id ${asked.slice(0, 100)} is open`, {
      reason: "UnknownProblem",
      remedy: `\`etcdward status\` shows the open ones: ${problems.map(({ id }) => id).join(", ") || "there are none"}.`,
    });
  if (problem.id !== DATA_LOST && problem.id !== RECORDING_GAP)
    throw usageError(
      `${problem.id} closes by itself once its cause is gone, and cannot be acknowledged`,
      problem.remedy,
    );
  return problem.id;
}

export async function run(invocation: Invocation<{ dryRun?: boolean }>) {
  const { args, config, options, terminal, signal } = invocation;
  const [asked = "", dryRun = false] = [args[0], options.dryRun];
  const route = await busRoute(invocation);
  let [id, nodes] = ["", [] as string[]];
  if (route) {
    nodes = await overBus(route, signal, async (bus, { acknowledgeOnAgents, readStatus }) => {
      id = requireOpen(asked, await readStatus(bus, signal));
      if (dryRun) return [];
      const told = await acknowledgeOnAgents(bus, id, actor(), signal);
      if (told.length === 0)
        throw new OperatorError("no agent is running to record the acknowledgement", {
          reason: "NotRunning",
          remedy: "Start the agents, or run this with --direct on an etcd node.",
        });
      // So that a `status` right after this agrees.
      const isOpen = async () => (await readStatus(bus, signal)).problems.some((each) => each.id === id);
      for (const deadline = performance.now() + CLOSING_MS; performance.now() < deadline && (await isOpen());)
        await sleep(200, signal);
      return told;
    });
  } else {
    id = requireOpen(asked, await readDirectly(invocation));
    await using context = await openLocalNode(invocation);
    if (!dryRun) await acknowledgeHere(context, id, actor(), signal).then(() => (nodes = [config.node]));
  }
  const output: AcknowledgeOutput = { id, acknowledged: !dryRun, nodes, dryRun };
  await terminal.result(output, () => `${dryRun ? "Would acknowledge" : "Acknowledged"} ${id}.\n`);
  return EXIT.done;
}
