// Problems with etcd's quota, and its alarms.
import { formatSize, type MemberVerdict, toToken } from "@etcdward/contracts";
import { type Finding, freshReports, listed, type Rule, sentence, type Situation } from "./finding.ts";

const NEARLY_FULL = 0.8;
const ALMOST_NO_ROOM = 0.95;
const MAKE_ROOM =
  "delete keys (`etcdward inspect latest` shows what takes the room) and then run `etcdward defrag --compact`, or raise --quota-backend-bytes on every member";

interface Database {
  node: string;
  dbSize: number;
  dbSizeInUse: number;
  liveBytes: number | undefined;
  quota: number;
}

function databaseOf(situation: Situation, { node, id, dbSize, dbSizeInUse, quota }: MemberVerdict): Database[] {
  const liveBytes = freshReports(situation).find((each) => each.node === node)?.observation?.status?.liveBytes;
  return id && dbSize && dbSizeInUse && quota ? [{ node, dbSize, dbSizeInUse, liveBytes, quota }] : [];
}

/** Names the least drastic step after which the database is no longer nearly full. */
function causeOf({ dbSize, dbSizeInUse, liveBytes, quota }: Database) {
  const fits = (bytes: number) => bytes < NEARLY_FULL * quota;
  if (fits(dbSizeInUse))
    return {
      cause: `${formatSize(dbSize - dbSizeInUse)} of it is free space, which a defragmentation gives back.`,
      remedy: "Run `etcdward defrag`.",
    };
  if (liveBytes === undefined)
    return {
      cause: "It is filled by history or by live data, and not by free space.",
      remedy: `Run \`etcdward defrag --compact\`, which discards old revisions. If it stays full, ${MAKE_ROOM}.`,
    };
  if (fits(liveBytes))
    return {
      cause: `About ${formatSize(dbSizeInUse - liveBytes)} of it is history: old revisions that were never compacted.`,
      remedy:
        "Run `etcdward defrag --compact`, which discards them. To keep it from recurring, give etcd --auto-compaction-retention.",
    };
  return { cause: `About ${formatSize(liveBytes)} of it is live data.`, remedy: sentence(MAKE_ROOM) };
}

export const spaceProblems: Rule = (situation, { members, alarms }) => {
  const databases = members
    .flatMap((member) => databaseOf(situation, member))
    .sort((a, b) => b.dbSize / b.quota - a.dbSize / a.quota);
  const full = databases.filter(({ dbSize, quota }) => dbSize >= NEARLY_FULL * quota);
  const noSpace = alarms.filter(({ alarm, orphaned }) => alarm === "NOSPACE" && !orphaned);
  const findings = alarms
    .filter((each) => !noSpace.includes(each))
    .map(({ alarm, memberId, node, orphaned, remedy }): Finding => {
      const whose = orphaned ? `member ${memberId}, which has been removed` : (node ?? "a member that it cannot name");
      return {
        id: `alarm/${toToken(alarm)}-${memberId}`,
        reason: alarm === "CORRUPT" && !orphaned ? "Corrupt" : "Alarm",
        severity: "critical",
        message: `etcd takes no writes: it has raised ${alarm} for ${whose}.`,
        remedy,
        stopsBackups: alarm === "CORRUPT",
      };
    });

  const [fullest] = full;
  const advice = fullest && causeOf(fullest);
  const sizes =
    fullest &&
    `The database on ${fullest.node} is at ${Math.floor((100 * fullest.dbSize) / fullest.quota)}% of its quota (${formatSize(fullest.dbSize)} of ${formatSize(fullest.quota)})${full.length > 1 ? `, and ${listed(full.slice(1).map(({ node }) => node))} ${full.length > 2 ? "are" : "is"} nearly full too` : ""}. ${advice?.cause}`;
  // One id for both, since the alarm is the same trouble gone further.
  const id = "space";
  if (noSpace[0])
    findings.push({
      id,
      reason: "NoSpace",
      severity: "critical",
      message:
        `etcd takes no writes: it has raised NOSPACE for ${listed(noSpace.map(({ node, memberId }) => node ?? memberId))}. ${sizes ?? ""}`.trimEnd(),
      remedy: advice?.remedy ?? noSpace[0].remedy,
    });
  else if (advice)
    findings.push({
      id,
      reason: "QuotaNearlyFull",
      severity: fullest.dbSize >= ALMOST_NO_ROOM * fullest.quota ? "critical" : "warning",
      message: `${sizes} At the quota, etcd stops taking writes.`,
      remedy: advice.remedy,
    });
  return findings;
};
