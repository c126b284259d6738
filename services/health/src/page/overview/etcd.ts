import {
  DATA_LOST,
  formatSize,
  type Headline,
  type MemberVerdict,
  type MemberView,
  type StatusOutput,
  type Tone,
} from "@etcdward/contracts";
import { count, facts } from "./wording.ts";

const NEARLY_FULL = 0.8;

const ratioOf = ({ dbSize, quota }: MemberVerdict) => (dbSize !== null && quota ? dbSize / quota : null);
const isNearlyFull = (member: MemberVerdict) => (ratioOf(member) ?? 0) >= NEARLY_FULL;
const isSurvivor = ({ reason }: MemberVerdict) => reason === "NoQuorum";

/** A learner and a defragmentation are not ready by design, and pass. */
export function toneOfMember(ready: unknown, reason: unknown): Tone {
  if (reason === "Learner" || reason === "Defragmenting") return "warning";
  return ready === true ? "good" : ready === false ? "bad" : "unknown";
}

export function etcdHeadline({ quorum, faultTolerance, members, alarms, problems }: StatusOutput): Headline {
  const ready = members.filter((member) => member.ready).length;
  const tally = `${ready} of ${count(members.length, "node")} ready.`;
  if (quorum === false) {
    const survivors = members.filter(isSurvivor).map(({ node }) => node);
    const running = survivors.length > 0 ? ` Still running: ${survivors.join(", ")}.` : "";
    return { tone: "bad", label: "Quorum lost", detail: `${tally} etcd takes no writes.${running}` };
  }
  if (problems.some(({ id, severity }) => id === DATA_LOST && severity === "critical"))
    return { tone: "bad", label: "Data lost", detail: `${tally} etcd was wiped, or went back.` };
  if (alarms.length > 0) {
    const raised = [...new Set(alarms.map(({ alarm }) => alarm))].join(" and ");
    return { tone: "bad", label: `${raised} alarm`, detail: `${tally} etcd takes no writes.` };
  }
  if (quorum === null) return { tone: "unknown", label: "Unknown", detail: "No agent has reported on etcd lately." };
  const margin = faultTolerance ? `It can lose ${count(faultTolerance, "voter")}.` : "It cannot lose a voter.";
  if (members.some((member) => member.ready === false || member.seenByPeers === false))
    return { tone: "warning", label: "Degraded", detail: `${tally} ${margin}` };
  if (ready < members.length) {
    const isReached = members.every((member) => member.ready || member.seenByPeers);
    const rest = isReached ? "the others still reach the rest" : "the rest are not seen";
    return { tone: "unknown", label: "Partly unknown", detail: `${tally} etcd has quorum; ${rest}.` };
  }
  if (members.some(isNearlyFull)) return { tone: "warning", label: "Nearly full", detail: `${tally} ${margin}` };
  return { tone: "good", label: "Healthy", detail: `${tally} ${margin}` };
}

function conditionOf(member: MemberVerdict, quorum: boolean | null): Pick<MemberView, "state" | "note"> {
  const { ready, reason, message, seenByPeers } = member;
  if (seenByPeers === false)
    return { state: { tone: "bad", label: "Down" }, note: "its agent is silent, and the others cannot reach it" };
  if (quorum === false && isSurvivor(member))
    return { state: { tone: "warning", label: "Survivor" }, note: "it runs and has its data, but no quorum" };
  const note = ready ? null : `${message}${seenByPeers ? "; the others still reach it" : ""}`;
  return { state: { tone: toneOfMember(ready, reason), label: reason }, note };
}

export function describeMember(member: MemberVerdict, quorum: boolean | null): MemberView {
  const { node, id, leader, etcdVersion, dbSize, dbSizeInUse, quota } = member;
  const ratio = ratioOf(member);
  return {
    node,
    ...conditionOf(member, quorum),
    facts: facts(leader && "leader", etcdVersion && `etcd ${etcdVersion}`, id),
    database:
      dbSize === null
        ? null
        : {
            ratio,
            tone: ratio === null ? "unknown" : ratio >= 1 ? "bad" : isNearlyFull(member) ? "warning" : "good",
            label: ratio === null ? "quota unknown" : `${Math.floor(ratio * 100)}% of quota`,
            detail: facts(
              formatSize(dbSize) + (quota ? ` of ${formatSize(quota)}` : ""),
              dbSizeInUse !== null && `${formatSize(dbSizeInUse)} in use`,
            ).join(", "),
          },
  };
}
