// While a member is being replaced the cluster may have no failure to spare, so the turn to defragment is taken away.
import { OperatorError } from "@etcdward/contracts";
import type { Bus } from "./connection.ts";
import { Turns } from "./turns.ts";

const RENEW_AFTER_MS = 60_000;

/**
 * The hold is a claimed turn under a name that no agent has, which every release's reconciler respects. `voterId` is
 * a member that stays, since they end the turn of one that is removed.
 */
export async function holdDefragmentation(bus: Bus, node: string, voterId: string) {
  const turns = new Turns(bus);
  const { turn, revision } = await turns.read();
  const isHeld = turn?.state === "claimed";
  if (isHeld && turn.replacing === node && turn.ageMs < RENEW_AFTER_MS) return;
  const rival = isHeld && turn.replacing === undefined && turn.node !== node ? turn.node : undefined;
  const hold = { state: "claimed", node: `replacing-${node}`, memberId: voterId, replacing: node } as const;
  if (!rival && (await turns.write(hold, revision)) !== undefined) return;
  throw new OperatorError(`${rival ?? "another member"} has the turn to defragment`, {
    reason: "TurnHeld",
    remedy: `Run this again when that is over.${rival ? ` If its agent is gone, \`etcdward defrag --release ${rival}\` ends the turn.` : ""}`,
  });
}

export async function releaseDefragmentation(bus: Bus, node: string) {
  const turns = new Turns(bus);
  const { turn, revision } = await turns.read();
  if (turn?.replacing === node && turn.state === "claimed") await turns.write({ ...turn, state: "returned" }, revision);
}
