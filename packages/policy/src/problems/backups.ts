// Problems with destinations, copies and drills.
import { formatDuration, type OpenProblem, shellWord, toToken } from "@etcdward/contracts";
import { parseSchedule } from "../schedule/schedule.ts";
import { isOverdue } from "../schedule/slots.ts";
import {
  counted,
  type Finding,
  freshReports,
  listed,
  type Rule,
  type Situation,
  timeInWords,
  timeOf,
} from "./finding.ts";
import type { DamagedCopy } from "./summary.ts";

const OUTAGES = ["StoreUnreachable", "StoreTimeout", "StoreUnavailable"];
const NAMES_IN_A_COMMAND = 10;

/** One for each destination, however many nodes, uploads and passes it fails. */
export const destinationProblems: Rule = (situation) => {
  const reports = freshReports(situation);
  // Direct mode has no inventory, and so then cannot tell whether there is any backup.
  const isInTheDark = !situation.services && situation.destinations.every(({ failure }) => failure);
  const findings = situation.destinations.flatMap(({ name, location, failure: unread }): Finding[] => {
    const backlogs = reports.flatMap((report) => {
      const { waiting = 0, failure } = report.facts?.uploads?.[name] ?? {};
      return { waiting, failure: failure && { ...failure, sinceMs: timeOf(situation, report, failure.forMs) } };
    });
    const failures = [...backlogs.flatMap(({ failure }) => failure ?? []), ...(unread ? [unread] : [])];
    const [failure] = failures;
    if (!failure) return [];
    const waiting = backlogs.reduce((sum, each) => sum + each.waiting, 0);
    const times = failures.flatMap(({ sinceMs }) => sinceMs ?? []);
    const isOutage = OUTAGES.includes(failure.reason);
    const state = isOutage ? "unreachable" : "failing";
    const backlog = waiting > 0 ? ` ${counted(waiting, "snapshot")} ${waiting === 1 ? "is" : "are"} waiting.` : "";
    const then =
      waiting > 0 && !isOutage
        ? "Then run `etcdward save`, after which the waiting snapshots follow."
        : "etcdward keeps trying, and catches up by itself.";
    return [
      {
        id: `destination/${name}`,
        reason: "DestinationFailing",
        severity: isInTheDark ? "critical" : "warning",
        message: (since) =>
          `Destination ${name}${location ? ` (${location})` : ""} has been ${state} since ${since}: ${failure.message}.${backlog}`,
        remedy: `${failure.remedy} ${then}`,
        sinceMs: times.length > 0 ? Math.min(...times) : undefined,
      },
    ];
  });
  return findings.map((each) => ({ ...each, stopsBackups: findings.length === situation.destinations.length }));
};

export function lastBackupInWords({ backups, evidence }: Situation): string {
  const ageMs = evidence.nowMs - Date.parse(backups?.lastStoredAt ?? "");
  return ageMs >= 0
    ? `the newest sound snapshot is from ${timeInWords(evidence.nowMs - ageMs, evidence.nowMs)}`
    : "there is no sound snapshot";
}

/** For when no other problem explains it. */
export function overdueProblem(situation: Situation): Finding {
  const failed = freshReports(situation).find(({ facts }) => facts?.saveFailure);
  const failure = failed?.facts?.saveFailure;
  return {
    id: "backup",
    reason: "BackupOverdue",
    severity: "critical",
    message: `The backup is overdue: ${lastBackupInWords(situation)}.${failure ? ` The last attempt on ${failed.node} failed: ${failure.message}.` : ""}`,
    remedy: failure
      ? `${failure.remedy} Then run \`etcdward save\`.`
      : "Run `etcdward save`. If that fails, it says why.",
  };
}

function mendingOf({ place, node, whole, pinned }: DamagedCopy, alike: readonly DamagedCopy[]): string {
  const words = (of: (copy: DamagedCopy) => string) =>
    alike
      .slice(0, NAMES_IN_A_COMMAND)
      .map((copy) => shellWord(of(copy)))
      .join(" ");
  const names = words(({ snapshot }) => snapshot);
  if (!whole)
    return `No whole copy is left. Run \`etcdward save\`, and then ${pinned ? `\`etcdward unpin ${names}\` and ` : ""}\`etcdward delete ${names}\`.`;
  if (place === "local")
    return `A destination has a whole copy. On ${node}, run \`rm ${words(({ location }) => decodeURIComponent(location.replace(/^file:\/\//, "")))}\`.`;
  const copy = `\`etcdward copy --to ${place} ${names}\``;
  return whole === "stored"
    ? `Run ${copy}, which replaces it from another destination.`
    : `On ${node}, whose disk has a whole copy, run ${copy}.`;
}

/** One for each place. Its remedy mends the newest copy there, and those that can be mended in the same way. */
export const damageProblems: Rule = ({ backups }) => {
  const placeOf = ({ place, node }: DamagedCopy) => (place === "local" ? `local/${toToken(node ?? "")}` : place);
  return [...Map.groupBy(backups?.damaged ?? [], placeOf)].map(([place, copies]) => {
    const [newest] = copies as [DamagedCopy];
    const wayOf = ({ whole, node, pinned }: DamagedCopy) => (whole === "local" ? node : (whole ?? pinned));
    const where = newest.place === "local" ? `on the disk of ${newest.node}` : `in destination ${place}`;
    const names = listed(copies.map(({ snapshot }) => snapshot));
    return {
      id: `damage/${place}`,
      reason: "DamagedCopy",
      severity: "warning",
      message: `${copies.length === 1 ? `The copy of ${names} ${where} is` : `The copies of ${names} ${where} are`} damaged, and cannot be restored.`,
      remedy: mendingOf(
        newest,
        copies.filter((copy) => wayOf(copy) === wayOf(newest)),
      ),
    };
  });
};

/** `causedBy` is the id of a problem that would keep any drill from passing. */
export function drillProblems(situation: Situation, causedBy: string | undefined): Finding[] {
  const { backups, evidence } = situation;
  const drillers = freshReports(situation).flatMap(({ node, facts }) =>
    facts?.drills ? { node, ...facts.drills } : [],
  );
  if (!backups?.firstStoredAt || drillers.length === 0) return [];
  const provenAtMs = backups.lastProvenAt ? Date.parse(backups.lastProvenAt) : undefined;
  const common = { id: "drill", severity: "warning", causedBy } as const;
  const byHand = "`etcdward verify latest --drill`";

  // Perhaps only one node has the key, so a slot has failed only once every agent has had its go.
  const slotMs = Math.min(...drillers.map((each) => each.slotMs ?? -Infinity));
  const failed = drillers.find(({ failure }) => failure);
  if (failed?.failure && slotMs > (provenAtMs ?? 0))
    return [
      {
        ...common,
        reason: "DrillFailed",
        message: `The last restore drill could not run on ${failed.node}: ${failed.failure.message}.`,
        remedy: `${failed.failure.remedy} Then run ${byHand} there.`,
      },
    ];

  const unproven = drillers.find(({ momentFailure }) => momentFailure);
  if (unproven?.momentFailure)
    return [
      {
        ...common,
        reason: "DrillFailed",
        message: `The last drill of a recorded moment failed on ${unproven.node}: ${unproven.momentFailure.message}.`,
        remedy: `${unproven.momentFailure.remedy} \`etcdward verify @end --drill\` tries it again, and this closes with the next scheduled drill that passes.`,
      },
    ];

  const isLate = ({ schedule, timezone, overdueAfterMs, sinceMs }: (typeof drillers)[number]) => {
    const firstMs = Math.max(sinceMs, Date.parse(backups.firstStoredAt ?? ""));
    const facts = { lastStoredAtMs: provenAtMs, sinceMs: provenAtMs ?? firstMs, overdueAfterMs };
    try {
      return isOverdue(parseSchedule(schedule, timezone), facts, evidence.nowMs);
    } catch {
      // A schedule from a later release.
      return false;
    }
  };
  const late = drillers.find(isLate);
  if (!late) return [];
  const last = provenAtMs ? `the last one passed at ${timeInWords(provenAtMs, evidence.nowMs)}` : "none has passed yet";
  return [
    {
      ...common,
      reason: "DrillOverdue",
      message: `The restore drill is over ${formatDuration(late.overdueAfterMs)} late: ${last}.`,
      remedy: `Run ${byHand} on ${late.node}. If that fails, it says why.`,
    },
  ];
}

/** An agent that has restarted knows nothing of earlier drills, so only one that passes shows that the trouble is over. */
export const awaitsDrill = (situation: Situation, { id, since }: OpenProblem) =>
  id === "drill" &&
  (situation.backups?.lastProvenAt ?? "") < since &&
  freshReports(situation).some(({ facts }) => facts?.drills && facts.drills.slotMs === undefined);
