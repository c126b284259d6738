// Whose turn it is to defragment: one member at a time, followers first, and only while the others are well.
import type { Failure, MaintenanceReport, MemberVerdict, Turn } from "@etcdward/contracts";
import type { ClusterVerdict } from "../health/verdicts.ts";
import { hasOwnNoSpace, isNearQuota } from "./defragmentation.ts";

/** An agent looks for its turn every second. One that has not claimed it by now is not going to. */
export const CLAIM_WITHIN_MS = 10_000;

/** `member replace` renews its hold while it runs. This leaves a distribution the time to add the member afterwards. */
const HOLD_LAPSES_MS = 3_600_000;

export interface Rota {
  cluster: ClusterVerdict;
  /** The last report of every agent on the bus. `current` is false for one that predates a gap in the bus. */
  agents: readonly { node: string; maintenance: MaintenanceReport; current: boolean }[];
  turn: (Turn & { ageMs: number }) | undefined;
  /** Silent nodes that an operator has vouched for with `defrag --release`. */
  released: { has(node: string): boolean };
  pauseMs: number;
  /** How long the wish of a member that goes late waits, so that others which ask at the same moment go first. */
  settleMs: number;
}

export type TurnPlan =
  | { kind: "grant"; node: string; memberId: string }
  | { kind: "end"; reason: "Unclaimed" | "MemberRemoved" | "Replaced" | "Lapsed" }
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

/**
 * Lower goes first, and the leader after the followers. Clearing NOSPACE lets writes in again, so a member that holds
 * the alarm goes after all, if others are nearly full too.
 */
export function lateness(
  { members, alarms }: Pick<ClusterVerdict, "members" | "alarms">,
  member: MemberVerdict,
): number {
  const holdsAlarm = ({ id }: MemberVerdict) => hasOwnNoSpace({ alarms, memberId: id ?? "" });
  const othersAreFull = members.some((each) => !holdsAlarm(each) && isNearQuota(each.dbSize ?? 0, each.quota));
  return (othersAreFull && holdsAlarm(member) ? 2 : 0) + (member.leader ? 1 : 0);
}

export function planTurn({ cluster, agents, turn, released, pauseMs, settleMs }: Rota): TurnPlan {
  const voters = cluster.members.filter(({ id, learner }) => id !== null && !learner);
  const verdictOf = (node: string) => cluster.members.find((member) => member.node === node);
  const asking = agents.flatMap(({ node, maintenance: { wish }, current }) => {
    const voter = voters.find((each) => each.node === node);
    return wish && current && voter?.id && !isSilent(voter)
      ? { node, wish, memberId: voter.id, late: lateness(cluster, voter) }
      : [];
  });
  const defer = (failure: Failure): TurnPlan => ({ kind: "defer", nodes: asking.map(({ node }) => node), failure });

  if (turn?.state === "granted")
    return turn.ageMs > CLAIM_WITHIN_MS
      ? { kind: "end", reason: "Unclaimed" }
      : { kind: "wait", reason: "TurnUnderWay" };
  if (turn?.state === "claimed" && turn.replacing !== undefined) {
    if (verdictOf(turn.replacing)?.ready && turn.ageMs > settleMs) return { kind: "end", reason: "Replaced" };
    if (turn.ageMs > HOLD_LAPSES_MS) return { kind: "end", reason: "Lapsed" };
    if (asking.length === 0) return { kind: "wait", reason: "NobodyAsks" };
    return defer({
      reason: "MemberJoining",
      message: `the member of ${turn.replacing} is being replaced`,
      remedy: `Finish that with \`etcdward member replace ${turn.replacing}\`. If it was given up, run \`etcdward defrag --release ${turn.replacing}\`.`,
    });
  }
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

  const [next] = asking.toSorted((a, b) => a.late - b.late || (a.node < b.node ? -1 : 1));
  if (!next || (next.late > 0 && next.wish.forMs < settleMs)) return { kind: "wait", reason: "Settling" };
  return { kind: "grant", node: next.node, memberId: next.memberId };
}
