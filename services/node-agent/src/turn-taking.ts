// The agent's side of the turn: claim it, confirm it just before sending, and end it.
import { type Bus, readRoster, Turns } from "@etcdward/bus";
import { OperatorError } from "@etcdward/contracts";
import { CLAIM_WITHIN_MS } from "@etcdward/policy";

export const turnLost = (cause: unknown) =>
  new OperatorError("the turn was lost before it could be used", {
    reason: "TurnLost",
    remedy: "Nothing: the agent asks again.",
    cause,
  });

interface Stance {
  wanting: boolean;
  /** How this node's last turn went. Only one that sent a Defragment is followed by the pause. */
  lastEnding: "finished" | "returned";
  /** Called before the claim, so that a bus which loses the claim still learns of it from the agent's report. */
  onClaiming: () => void;
}

/**
 * Call only while nothing is running here. If the turn is this node's and wanted, it is claimed, and the result
 * throws unless it is still held.
 */
export async function claimTurn(
  bus: Bus,
  { wanting, lastEnding, onClaiming }: Stance,
): Promise<(() => Promise<void>) | undefined> {
  const { node } = bus.config;
  const turns = new Turns(bus);
  // The link to the bus reports the bus's faults.
  if ((await turns.holder().catch(() => undefined)) !== node) return undefined;
  const { turn } = await turns.read().catch(() => ({ turn: undefined }));
  if (turn?.node !== node) return undefined;
  // A claimed turn is over, whether it ended just now or before a restart.
  const isUnusable = turn.state === "granted" && (!wanting || turn.ageMs > CLAIM_WITHIN_MS);
  if (turn.state === "claimed" || isUnusable)
    await turns.write({ ...turn, state: isUnusable ? "returned" : lastEnding }, turn.revision);
  if (turn.state !== "granted" || isUnusable) return undefined;

  onClaiming();
  const claimed = await turns.write({ ...turn, state: "claimed" }, turn.revision);
  if (claimed === undefined) return undefined;
  return async () => {
    const [now, { agents }] = await Promise.all([turns.read(), readRoster(bus)]).catch((cause: unknown) =>
      Promise.reject(turnLost(cause)),
    );
    const rival = agents.some(
      (agent) => agent.node !== node && agent.fresh && agent.maintenance.phase === "defragmenting",
    );
    if (now.revision !== claimed || now.turn?.node !== node || rival) throw turnLost("the turn has changed hands");
  };
}
