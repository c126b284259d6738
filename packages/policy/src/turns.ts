// Whose turn it is to defragment: one member at a time, followers first, and only while the others are well.
import type { Failure, MaintenanceReport, MemberVerdict, Turn } from "@etcdward/contracts";
import type { ClusterVerdict } from "./verdicts.ts";

/** An agent looks for its turn every second. One that has not claimed it by now is not going to. */
export const CLAIM_WITHIN_MS = 10_000;

export interface Rota {
  cluster: ClusterVerdict;
  /** The last report of every agent on the bus. `current` is false for one that predates a gap in the bus. */
  agents: readonly { node: string; maintenance: MaintenanceReport; current: boolean }[];
  turn: (Turn & { ageMs: number }) | undefined;
  /** Silent nodes that an operator has vouched for with `defrag --release`. */
  released: { has(node: string): boolean };
  pauseMs: number;
  /** How long the leader's wish waits, so that followers which ask at the same moment go first. */
  settleMs: number;
}

export type TurnPlan =
  | { kind: "grant"; node: string; memberId: string }
  | { kind: "end"; reason: "Unclaimed" | "MemberRemoved" }
  | { kind: "wait"; reason: "NobodyAsks" | "TurnUnderWay" | "Pause" | "Settling" }
  | { kind: "defer"; nodes: string[]; failure: Failure };

const isSilent = ({ reason }: MemberVerdict) => reason === "Stale" || reason === "NoAgent";

/** NOSPACE does not count against a member, since this is its cure. */
function objectionTo(voter: MemberVerdict, released: Rota["released"]): Failure | undefined {
  if (voter.ready || (isSilent(voter) && released.has(voter.node))) return undefined;
  if (!isSilent(voter))
    return {
      reason: voter.reason,
      message: `${voter.node} is not ready: ${voter.message}`,
      remedy: voter.remedy ?? "",
    };
  return {
    reason: voter.reason,
    message: `${voter.node} may be defragmenting: ${voter.message}`,
    remedy: `Start its agent on this bus. If its member is idle, \`etcdward defrag --release ${voter.node}\` lets the others go on; \`etcdward defrag --direct\` treats one member alone.`,
  };
}

export function planTurn({ cluster, agents, turn, released, pauseMs, settleMs }: Rota): TurnPlan {
  const voters = cluster.members.filter(({ id, learner }) => id !== null && !learner);
  const verdictOf = (node: string) => cluster.members.find((member) => member.node === node);
  const asking = agents.flatMap(({ node, maintenance: { wish }, current }) => {
    const voter = voters.find((each) => each.node === node);
    return wish && current && voter?.id && !isSilent(voter)
      ? { node, wish, memberId: voter.id, leader: voter.leader }
      : [];
  });
  const defer = (failure: Failure): TurnPlan => ({ kind: "defer", nodes: asking.map(({ node }) => node), failure });

  if (turn?.state === "granted")
    return turn.ageMs > CLAIM_WITHIN_MS
      ? { kind: "end", reason: "Unclaimed" }
      : { kind: "wait", reason: "TurnUnderWay" };
  if (turn?.state === "claimed") {
    if (cluster.quorum && !cluster.members.some(({ id }) => id === turn.memberId))
      return { kind: "end", reason: "MemberRemoved" };
    const holder = verdictOf(turn.node);
    if (holder && !isSilent(holder)) return { kind: "wait", reason: "TurnUnderWay" };
    const remedy = `Start that agent. If its member is no longer defragmenting, \`etcdward defrag --release ${turn.node}\` ends the turn.`;
    return defer({ reason: "TurnHeld", message: `${turn.node} holds the turn, and its agent is silent`, remedy });
  }
  if (asking.length === 0) return { kind: "wait", reason: "NobodyAsks" };

  const corrupt = cluster.alarms.find(({ alarm }) => alarm === "CORRUPT");
  if (corrupt)
    return defer({
      reason: "Corrupt",
      message: `etcd has raised CORRUPT for ${corrupt.node ?? `member ${corrupt.memberId}`}, so nothing is defragmented and no alarm is cleared`,
      remedy: corrupt.remedy,
    });
  const heard = agents.filter(({ node }) => voters.some((voter) => voter.node === node && !isSilent(voter)));
  // After a wipe the record of a running turn is gone, and only its agent's report tells of it.
  if (heard.some(({ maintenance }) => maintenance.phase === "busy" || maintenance.phase === "defragmenting"))
    return { kind: "wait", reason: "TurnUnderWay" };
  const objection = voters.map((voter) => objectionTo(voter, released)).find(Boolean);
  if (objection) return defer(objection);
  if (heard.some(({ current, maintenance }) => !current || maintenance.phase === "starting"))
    return { kind: "wait", reason: "Settling" };
  if (turn?.state === "finished" && turn.ageMs < pauseMs) return { kind: "wait", reason: "Pause" };

  const [next] = asking.toSorted((a, b) => Number(a.leader) - Number(b.leader) || (a.node < b.node ? -1 : 1));
  if (!next || (next.leader && next.wish.forMs < settleMs)) return { kind: "wait", reason: "Settling" };
  return { kind: "grant", node: next.node, memberId: next.memberId };
}
