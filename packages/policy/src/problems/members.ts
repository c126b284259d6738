// Problems with the quorum and with single members.
import { type MemberVerdict, shellWord, toToken } from "@etcdward/contracts";
import type { ClusterVerdict } from "../health/verdicts.ts";
import { counted, type Finding, listed, restartGraceMs, type Rule, type Situation, timeOf } from "./finding.ts";
import { CERTIFICATES } from "./machines.ts";

export const QUORUM = "quorum";
const AGENTS = "agents";
/** An agent that said goodbye is most likely being replaced, which may take an image pull. */
const ROLLOUT_GRACE_MS = 60_000;
const LONGEST_DEFRAGMENTATION_MS = 30 * 60_000;

export const isSilent = ({ reason }: MemberVerdict) => reason === "Stale" || reason === "NoAgent";
const reportOf = ({ evidence }: Situation, node: string) => evidence.reports.find((each) => each.node === node);

const hasExpiredCertificate = (situation: Situation, { node }: MemberVerdict) =>
  reportOf(situation, node)?.observation?.certificates?.some(
    ({ expiresAt }) => Date.parse(expiresAt) <= situation.evidence.nowMs,
  );

function troubleSinceMs(situation: Situation, member: MemberVerdict): number | undefined {
  const report = reportOf(situation, member.node);
  const { services } = situation;
  if (!report) return services?.expectedSinceMs.get(member.node) ?? services?.sinceMs;
  const forMs = report.observation?.troubleForMs ?? (isSilent(member) ? 0 : undefined);
  return forMs === undefined ? undefined : timeOf(situation, report, forMs);
}

function graceOf(situation: Situation, member: MemberVerdict): number {
  const report = reportOf(situation, member.node);
  const restartMs = restartGraceMs(situation);
  const isJoining = member.reason === "Learner" || (member.reason === "NotAMember" && !report?.observation?.identity);
  if (isJoining) return situation.services?.joinGraceMs ?? 0;
  if (member.reason === "Defragmenting") return LONGEST_DEFRAGMENTATION_MS;
  if (member.reason === "DuplicateNode" || member.reason === "OtherCluster") return 0;
  const isOnlyAgent = isSilent(member) && member.seenByPeers !== false && (!report || report.stopped);
  return isOnlyAgent ? Math.max(restartMs, ROLLOUT_GRACE_MS) : restartMs;
}

function marginOf({ quorum, faultTolerance }: ClusterVerdict): string {
  if (!quorum) return "";
  return faultTolerance
    ? ` The cluster can bear ${counted(faultTolerance, "more failure")}.`
    : " The cluster can bear no more failures.";
}

function wordingOf(member: MemberVerdict, cluster: ClusterVerdict): Pick<Finding, "reason" | "message" | "remedy"> {
  const { node, id, reason, message, remedy = "", seenByPeers } = member;
  const margin = marginOf(cluster);
  // Only a quorum can remove a member.
  const ifGone =
    cluster.quorum === false
      ? cluster.members.length > 1
        ? "If it is gone for good, follow the remedy of NoQuorum."
        : "If its data is gone for good, restore the newest snapshot: `etcdward list --latest --direct` names it."
      : `If its disk or the machine is gone for good, run \`etcdward member replace ${shellWord(node)}\` on another etcd node.`;
  if (reason === "Unreachable")
    return {
      reason: "MemberDown",
      message: `The etcd member on ${node} is down: ${message}.${margin}`,
      remedy: `Start etcd on ${node}. If it will not start, its log says why. ${ifGone}`,
    };
  if (isSilent(member) && seenByPeers === false)
    return {
      reason: "MemberDown",
      message: `Node ${node} is down: its agent is silent, and the other members cannot reach its member.${margin}`,
      remedy: `Bring ${node} back, with etcd and its agent. ${ifGone}`,
    };
  if (isSilent(member))
    return {
      reason: "AgentDown",
      message: `No agent reports from ${node}, so its member is neither watched nor backed up.${seenByPeers ? " The other members still reach it." : margin.replace("The cluster", "If the member is down too, the cluster")}`,
      remedy: `Start \`etcdward serve agent\` on ${node}. If it runs, \`etcdward doctor\` there says what keeps it from the bus. If the node has left for good, run \`etcdward forget ${shellWord(node)}\`.`,
    };
  if (reason === "NoQuorum")
    return {
      reason: "MemberCutOff",
      message: `The etcd member on ${node} runs, but cannot reach the others.${margin}`,
      remedy: `Mend the network between ${node} and the other members' peer ports. etcd's log there names what it cannot reach.`,
    };
  if (reason === "Defragmenting")
    return {
      reason: "MemberStuck",
      message: `The etcd member on ${node} has served nothing for half an hour, as in a defragmentation that does not end.${margin}`,
      remedy: `Look at the disk and at etcd's log on ${node}. If etcd still writes its new file, wait.`,
    };
  const exact = {
    Learner: `Once it has caught up, run \`etcdctl member promote ${id ?? "ID"}\`, unless \`etcdward member replace\` or the distribution is about to.`,
    NotAMember: `Add it to etcd again, with \`etcdward member replace ${shellWord(node)} --peer-url URL\`. If it has left for good, stop its agent and run \`etcdward forget ${shellWord(node)}\`.`,
    CannotObserve: `Run \`etcdward doctor\` on ${node}, which names the setting to correct.`,
  }[reason as string];
  return {
    reason,
    message: `Node ${node} is not ready: ${message}.${reason === "Learner" ? "" : margin}`,
    remedy: exact ?? remedy,
  };
}

function quorumFinding(situation: Situation, { members }: ClusterVerdict): Finding {
  const voters = members.filter(({ id, learner }) => id !== null && !learner);
  const survivors = voters.filter(({ reason }) => reason === "NoQuorum").map(({ node }) => node);
  const lost = voters.filter(({ ready, reason }) => !ready && reason !== "NoQuorum").map(({ node }) => node);
  const times = voters.flatMap((member) => troubleSinceMs(situation, member) ?? []).sort((a, b) => a - b);
  const why = lost.length > 0 ? `${listed(lost)} cannot be reached` : "the members cannot reach each other";
  const otherwise = survivors[0]
    ? `run \`etcdward save --direct\` on ${survivors[0]}, which still runs, before anything restarts it. Then \`etcdward member replace ${shellWord(lost[0] ?? "NODE")} --dry-run\` there prints how to fence the others and go on from that one member`
    : "restore the newest snapshot: `etcdward list --latest --direct` names it";
  return {
    id: QUORUM,
    reason: "NoQuorum",
    severity: "critical",
    message: `etcd has no quorum and takes no writes: ${why}.`,
    remedy: `Bring ${lost.length > 0 ? listed(lost) : "the network between them"} back first, which loses nothing. If that cannot be done, ${otherwise}.`,
    // It was lost with the voter that tipped the balance.
    sinceMs: times[Math.ceil(voters.length / 2) - 1] ?? times.at(-1),
    graceMs: restartGraceMs(situation),
    stopsBackups: true,
  };
}

export const memberProblems: Rule = (situation, cluster) => {
  const { members, quorum } = cluster;
  const voters = members.filter(({ id, learner }) => id !== null && !learner);
  const hasNoQuorum = quorum === false && voters.length > 1;
  const duplicate = members.find(({ reason }) => reason === "DuplicateNode");
  const idOf = ({ node }: MemberVerdict) => `node/${toToken(node)}`;
  const causeOf = (member: MemberVerdict) => {
    // One of the two agents belongs on the node that has none.
    if (duplicate && (member.reason === "NoAgent" || (isSilent(member) && member.seenByPeers))) return idOf(duplicate);
    if (member.reason === "CannotObserve" && hasExpiredCertificate(situation, member)) return CERTIFICATES;
    if (hasNoQuorum && (isSilent(member) || ["Unreachable", "NoQuorum"].includes(member.reason))) return QUORUM;
    return isSilent(member) ? AGENTS : undefined;
  };
  // CORRUPT is an alarm, and one look cannot tell a routine defragmentation from a stuck one.
  const skipped = ["Corrupt", ...(situation.services ? [] : ["Defragmenting"])];
  const findings = members
    .filter(({ ready, reason }) => !ready && !skipped.includes(reason))
    .map((member): Finding => ({
      id: idOf(member),
      severity: "critical",
      ...wordingOf(member, cluster),
      sinceMs: troubleSinceMs(situation, member),
      graceMs: graceOf(situation, member),
      causedBy: causeOf(member),
      stopsBackups: !members.some(({ ready }) => ready),
    }));

  if (hasNoQuorum) findings.unshift(quorumFinding(situation, cluster));
  if (members.length !== 1 && members.every(isSilent))
    findings.push({
      id: AGENTS,
      reason: "AgentDown",
      severity: "critical",
      message: "No agent reports, so etcd is neither watched nor backed up.",
      remedy:
        "Start `etcdward serve agent` on each etcd node. If one already runs, `etcdward doctor` says what keeps it from the bus.",
      sinceMs: Math.max(situation.services?.sinceMs ?? 0, ...findings.map(({ sinceMs = 0 }) => sinceMs)),
      graceMs: Math.max(restartGraceMs(situation), ...findings.map(({ graceMs = 0 }) => graceMs)),
      stopsBackups: true,
    });
  // A single member is a choice. Two are less safe than one, and nobody's choice for long.
  if (voters.length === 2 && members.every(({ ready }) => ready))
    findings.push({
      id: "fault-tolerance",
      reason: "NoFaultTolerance",
      severity: "warning",
      message: "etcd has two voters, so it can bear no failure: losing either one stops all writes.",
      remedy: "Add a third member.",
    });
  return findings;
};
