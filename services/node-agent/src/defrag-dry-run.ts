import { type Bus, foreseeDefrag, serve } from "@etcdward/bus";
import { CALLS } from "@etcdward/contracts";
import { defragment, type NodeContext } from "@etcdward/node";

/** Answers `defrag --dry-run` with the checks of a real run, by this agent's settings and disk. */
export function serveDefragDryRuns(bus: Bus, context: NodeContext, signal: AbortSignal) {
  const { node } = context.config;
  const call = CALLS.defragDryRun;
  return serve(bus, bus.names.agentCall(node, call.verb), call, signal, ({ force, compact }) => {
    const checkMember = () => defragment(context, { trigger: "Requested", force, compact, dryRun: true }, signal);
    return foreseeDefrag(bus, node, checkMember, signal);
  });
}
