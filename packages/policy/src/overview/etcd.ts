import {
  formatSize,
  type Headline,
  type MemberVerdict,
  type MemberView,
  type Problem,
  type StatusOutput,
  type Tone,
} from "@etcdward/contracts";
import { count, facts } from "./wording.ts";

const NEARLY_FULL = 0.8;

const ratioOf = ({ dbSize, quota }: MemberVerdict) => (dbSize !== null && quota ? dbSize / quota : null);
const isNearlyFull = (member: MemberVerdict) => (ratioOf(member) ?? 0) >= NEARLY_FULL;

/** A learner and a defragmentation are not ready by design, and pass. */
export function toneOfMember(ready: unknown, reason: unknown): Tone {
  if (reason === "Learner" || reason === "Defragmenting") return "warning";
  return ready === true ? "good" : ready === false ? "bad" : "unknown";
}

export function etcdHeadline({ quorum, faultTolerance, members, alarms }: StatusOutput): Headline {
  const ready = members.filter((member) => member.ready).length;
  const tally = `${ready} of ${count(members.length, "node")} ready.`;
  if (quorum === false) return { tone: "bad", label: "Quorum lost", detail: `${tally} etcd takes no writes.` };
  if (alarms.length > 0) {
    const raised = [...new Set(alarms.map(({ alarm }) => alarm))].join(" and ");
    return { tone: "bad", label: `${raised} alarm`, detail: `${tally} etcd takes no writes.` };
  }
  if (quorum === null) return { tone: "unknown", label: "Unknown", detail: "No agent has fresh word of etcd." };
  const margin = faultTolerance ? `It can lose ${count(faultTolerance, "voter")}.` : "It cannot lose a voter.";
  if (members.some((member) => member.ready === false))
    return { tone: "warning", label: "Degraded", detail: `${tally} ${margin}` };
  if (ready < members.length)
    return { tone: "unknown", label: "Partly unknown", detail: `${tally} etcd has quorum; the rest are not seen.` };
  if (members.some(isNearlyFull)) return { tone: "warning", label: "Nearly full", detail: `${tally} ${margin}` };
  return { tone: "good", label: "Healthy", detail: `${tally} ${margin}` };
}

export function describeMember(member: MemberVerdict): MemberView {
  const { node, id, ready, reason, leader, etcdVersion, dbSize, dbSizeInUse, quota } = member;
  const ratio = ratioOf(member);
  return {
    node,
    state: { tone: toneOfMember(ready, reason), label: reason },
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

export function etcdProblems({ quorum, members, alarms }: StatusOutput): Problem[] {
  const problems: Problem[] = [];
  const nodesOf = (some: MemberVerdict[]) => some.map(({ node }) => node).join(", ");
  if (quorum === false)
    problems.push({
      tone: "bad",
      label: "Quorum lost",
      message: "too few voters can reach each other",
      remedy:
        "Bring members back first: that loses nothing. If they are gone for good, run `etcdward save --direct` on a survivor before any `etcdward restore`.",
    });
  for (const { alarm, node, memberId, remedy } of alarms)
    problems.push({
      tone: "bad",
      label: `${node ?? `member ${memberId}`}: ${alarm}`,
      message: "etcd refuses writes while the alarm is raised",
      remedy,
    });
  const unready = members.filter(({ ready }) => !ready);
  for (const alike of Map.groupBy(unready, ({ reason, message }) => reason + message).values()) {
    const [{ ready, reason, message, remedy = "" }] = alike as [MemberVerdict];
    problems.push({ tone: toneOfMember(ready, reason), label: `${nodesOf(alike)}: ${reason}`, message, remedy });
  }
  const full = members.filter(isNearlyFull);
  if (full.length > 0 && !alarms.some(({ alarm }) => alarm === "NOSPACE"))
    problems.push({
      tone: "warning",
      label: `${nodesOf(full)}: nearly full`,
      message: "etcd stops taking writes when a database reaches its quota",
      remedy: "Run `etcdward defrag`. If most of it is in use, add --compact, delete data or raise etcd's quota.",
    });
  return problems;
}
