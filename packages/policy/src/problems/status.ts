// The one place where status is computed. The CLI, over the bus or direct, and the health service only gather evidence.
import {
  type Failure,
  iso,
  type OpenProblem,
  type ProblemMemory,
  type StatusOutput,
  toToken,
} from "@etcdward/contracts";
import { type ClusterVerdict, judgeCluster } from "../health/verdicts.ts";
import {
  awaitsDrill,
  damageProblems,
  destinationProblems,
  drillProblems,
  lastBackupInWords,
  overdueProblem,
} from "./backups.ts";
import { dataLossProblems } from "./data-loss.ts";
import { type Finding, restartGraceMs, type Situation, timeInWords } from "./finding.ts";
import { BUS, certificateProblems, clockProblems, diskProblems, serviceProblems } from "./machines.ts";
import { isSilent, memberProblems, QUORUM } from "./members.ts";
import { recordedUntilOf, recordingProblems, unrecordedSecondsOf } from "./recording.ts";
import { spaceProblems } from "./space.ts";

/** The gravest first. The first that stops backups is the one blamed for an overdue backup. */
const RULES = [
  dataLossProblems,
  memberProblems,
  spaceProblems,
  destinationProblems,
  diskProblems,
  serviceProblems,
  damageProblems,
  certificateProblems,
  clockProblems,
];

export const NO_PROBLEMS: ProblemMemory = { open: [], recoveredAtMs: 0 };

const kindOf = ({ id }: { id: string }) => id.split("/")[0] ?? "";

function findAll(situation: Situation, cluster: ClusterVerdict): Finding[] {
  const findings = RULES.flatMap((rule) => rule(situation, cluster));
  const inTheWay = findings.find((each) => ["destination", "damage", "reconciler"].includes(kindOf(each)));
  findings.push(...drillProblems(situation, inTheWay?.id));
  const stopsRecording = findings.find(
    (each) => each.stopsBackups && ["destination", "node", QUORUM].includes(kindOf(each)),
  );
  findings.push(...recordingProblems(situation, stopsRecording?.id));
  if (!situation.backups?.overdue) return findings;
  const cause = findings.find(
    ({ stopsBackups, causedBy }) => stopsBackups && !findings.some(({ id }) => id === causedBy),
  );
  const overdue = { ...overdueProblem(situation), causedBy: cause?.id };
  const worsened = ({ message, ...rest }: Finding): Finding => ({
    ...rest,
    severity: "critical",
    message: (since) =>
      `${typeof message === "string" ? message : message(since)} The backup is overdue: ${lastBackupInWords(situation)}.`,
  });
  return [...findings.map((each) => (each === cause ? worsened(each) : each)), overdue];
}

/** The kinds and ids of problems that have not been seen to end just because nothing is found, as nobody can look right now. */
function findUnseen({ backups }: Situation, { quorum, members }: ClusterVerdict, pending: readonly Finding[]) {
  const isRestarting =
    pending.some(({ reason }) => ["MemberDown", "AgentDown", "NoQuorum"].includes(reason)) ||
    members.some(({ reason }) => reason === "Defragmenting");
  return [
    ...(backups ? [] : ["backup", "damage", "destination", "drill"]),
    ...(quorum ? [] : ["space", "alarm", "fault-tolerance"]),
    ...(quorum === null ? [QUORUM] : []),
    ...(isRestarting ? ["space", "fault-tolerance", "disk", "clock", "certificates", "drill"] : []),
    ...(pending.some(({ reason }) => reason === "AgentDown") ? ["destination", "backup", "data-lost"] : []),
    ...(members.every(isSilent) ? ["clock", "certificates", "drill"] : []),
    ...members.filter(isSilent).map(({ node }) => `disk/${toToken(node)}`),
  ];
}

function openProblems(situation: Situation, cluster: ClusterVerdict, memory: ProblemMemory): ProblemMemory {
  const { nowMs } = situation.evidence;
  const before = new Map(memory.open.map((problem) => [problem.id, problem]));
  const isBlind = Boolean(situation.services && situation.busFailure);
  const findings = isBlind ? serviceProblems(situation, cluster) : findAll(situation, cluster);
  const isFound = (id: string | undefined) => findings.some((finding) => finding.id === id);
  const hasRecovered =
    !situation.services?.isMemoryBorrowed && [QUORUM, BUS].some((id) => before.has(id) && !isFound(id));
  const recoveredAtMs = hasRecovered ? Math.round(nowMs) : memory.recoveredAtMs;
  const hasSettled = nowMs - recoveredAtMs >= restartGraceMs(situation);
  const hasLasted = ({ id, sinceMs, graceMs = 0 }: Finding) =>
    !situation.services ||
    graceMs === 0 ||
    before.has(id) ||
    (nowMs - (sinceMs ?? nowMs) >= graceMs && (hasSettled || id === BUS));
  // A problem that was open before its supposed cause is no symptom of it.
  const standing = findings.filter(({ id, causedBy }) => before.has(id) || !isFound(causedBy));

  const open = standing.filter(hasLasted).map(({ id, reason, severity, message, remedy, sinceMs }): OpenProblem => {
    const since = before.get(id)?.since ?? iso(Math.min(sinceMs ?? nowMs, nowMs));
    const text = typeof message === "string" ? message : message(timeInWords(Date.parse(since), nowMs));
    return { id, reason, severity, since, message: text, remedy };
  });
  const pending = standing.filter((finding) => !hasLasted(finding));
  const unseen = findUnseen(situation, cluster, pending);
  const carried = memory.open.filter(
    (each) =>
      !isFound(each.id) &&
      (isBlind || unseen.includes(kindOf(each)) || unseen.includes(each.id) || awaitsDrill(situation, each)),
  );
  const rank = ({ severity }: OpenProblem) => Number(severity === "warning");
  return { open: [...open, ...carried].sort((a, b) => rank(a) - rank(b)), recoveredAtMs };
}

/** `memory` is what the look before returned. `warnings` are passed through. */
export function judgeStatus(
  situation: Situation,
  memory: ProblemMemory,
  warnings: Failure[],
): { status: StatusOutput; memory: ProblemMemory } {
  const cluster = judgeCluster(situation.evidence);
  const next = openProblems(situation, cluster, memory);
  const { quorum, writable, faultTolerance, members, alarms } = cluster;
  const { lastStoredAt = null, overdue = false } = situation.backups ?? {};
  const healthy =
    writable === true &&
    members.every(({ ready }) => ready) &&
    !overdue &&
    next.open.every(({ severity }) => severity !== "critical");
  const backup = {
    lastStoredAt,
    overdue,
    recordedUntil: recordedUntilOf(situation),
    unrecordedSeconds: unrecordedSecondsOf(situation),
  };
  return {
    status: { healthy, quorum, writable, faultTolerance, problems: next.open, backup, members, alarms, warnings },
    memory: next,
  };
}
