// What a node can say of its own disk and uploads, for the list of problems.
import { dirname } from "node:path";
import type { Failure, NodeFacts } from "@etcdward/contracts";
import { freeBytes, ifPresent } from "@etcdward/runtime";
import type { NodeContext } from "../context.ts";
import type { Waiting } from "../copies/backlog.ts";

/** Undefined where the file system cannot be asked. */
export async function diskFacts({ config, layout }: NodeContext): Promise<NodeFacts["disk"]> {
  // The folder is made with the first snapshot.
  const freeAt = async (path: string): Promise<number> => (await ifPresent(freeBytes(path))) ?? freeAt(dirname(path));
  return freeAt(layout.snapshots).then(
    (free) => ({ folder: layout.snapshots, freeBytes: free, reserveBytes: config.snapshot.diskReserve }),
    () => undefined,
  );
}

/** How many snapshots wait for one destination, and why. A damaged file is its own problem, and not the destination's. */
export function backlogFacts(backlog: readonly Waiting[]): { waiting: number; failure: Failure | undefined } {
  const waiting = backlog.filter(
    ({ state, presumed }) => presumed !== "stored" && state.lastFailure?.reason !== "LocalCopyDamaged",
  );
  const last = waiting.find(({ state }) => state.lastFailure)?.state.lastFailure;
  return {
    waiting: waiting.length,
    failure: last && { reason: last.reason, message: last.message, remedy: last.remedy },
  };
}

/** Undefined where drills are off. */
export function drillPlan({ drill, snapshot }: NodeContext["config"], sinceMs: number): NodeFacts["drills"] {
  const { timezone, overdueAfter: overdueAfterMs } = snapshot;
  return drill.schedule === "off" ? undefined : { schedule: drill.schedule, timezone, overdueAfterMs, sinceMs };
}
