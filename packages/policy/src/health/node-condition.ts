import type { MemberVerdict, NodeMemory } from "@etcdward/contracts";

export interface NodeCondition {
  status: "True" | "False" | "Unknown";
  reason: string;
  message: string;
}

export interface NodeHistory extends Pick<NodeMemory, "expectedSinceMs" | "voterUntilMs"> {
  /** When the Node object was created. A machine that takes over an old name starts afresh. */
  createdAtMs: number;
  /** Its condition already reads True or False, so it has finished joining whatever has been forgotten since. */
  judgedBefore: boolean;
}

/** A False condition can get a machine deleted, so it needs positive evidence against this very node. */
export function conditionOf(
  { ready, atFault, reason, message }: MemberVerdict,
  history: NodeHistory,
  joinGraceMs: number,
  nowMs: number,
): NodeCondition {
  if (ready) return { status: "True", reason, message };
  const hasJoined = history.judgedBefore || (history.voterUntilMs ?? -Infinity) > history.createdAtMs;
  const joining = !hasJoined && nowMs - Math.max(history.createdAtMs, history.expectedSinceMs) < joinGraceMs;
  if (atFault && joining) return { status: "Unknown", reason, message: `${message}; the node may still be joining` };
  return { status: atFault ? "False" : "Unknown", reason, message };
}
