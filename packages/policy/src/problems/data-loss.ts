// etcd was wiped or went back. It then calls itself healthy, so only a memory of how far it had got can tell.
import { DATA_LOST, type HighWater, type NodeFacts, type Position } from "@etcdward/contracts";
import type { Report } from "../health/verdicts.ts";
import { type Rule, timeInWords, timeOf } from "./finding.ts";

type Break = Pick<NonNullable<HighWater["loss"]>, "from" | "to">;

/** A restore starts the raft log afresh, also where it raises the revision. */
export const isContinuous = ({ from, to }: Break) =>
  from.clusterId === to.clusterId &&
  to.revision >= from.revision &&
  (to.raftIndex ?? Infinity) >= (from.raftIndex ?? 0);

/** The revision fell. A restore that raised it was somebody's decision, and a wipe may be nobody's. */
export const wentBack = ({ from, to }: { from: Pick<Position, "revision">; to: Pick<Position, "revision"> }) =>
  to.revision < from.revision;

/**
 * Is this node's loss no news of the cluster? So it is if a person has acknowledged it on any node, or if another
 * member kept its history all through the time in question, as when this one alone was wiped and has joined again.
 */
export function isLossSettled(report: Report, reports: readonly Report[]): boolean {
  const loss = report.facts?.loss;
  if (!loss) return true;
  const [lastSeenAgoMs, noticedAgoMs] = [loss.lastSeenAgoMs + report.ageMs, loss.noticedAgoMs + report.ageMs];
  const outlived = ({ whole, loss: own }: NodeFacts, ageMs: number) =>
    !own && whole && whole.fromAgoMs + ageMs >= lastSeenAgoMs && whole.toAgoMs + ageMs < noticedAgoMs;
  return reports.some(
    ({ facts = {}, ageMs }) => (facts.acknowledgedAgoMs ?? Infinity) + ageMs < lastSeenAgoMs || outlived(facts, ageMs),
  );
}

export const dataLossProblems: Rule = (situation, { members }) => {
  const { reports, nowMs } = situation.evidence;
  const isApart = ({ node }: Report) => members.some((each) => each.node === node && each.reason === "OtherCluster");
  const losses = reports
    .filter((report) => !isApart(report) && !isLossSettled(report, reports))
    .flatMap((report) => {
      const loss = report.facts?.loss;
      const at = (agoMs: number) => timeOf(situation, report, agoMs);
      return loss ? { ...loss, lastSeenAtMs: at(loss.lastSeenAgoMs), noticedAtMs: at(loss.noticedAgoMs) } : [];
    })
    .sort((a, b) => Number(wentBack(b)) - Number(wentBack(a)) || b.from.revision - a.from.revision);
  const [loss] = losses;
  if (!loss) return [];

  const { from, to } = loss;
  const when = `after ${timeInWords(loss.lastSeenAtMs, nowMs)}`;
  const acknowledge = `\`etcdward acknowledge ${DATA_LOST}\``;
  return [
    {
      id: DATA_LOST,
      reason: "DataLost",
      sinceMs: Math.min(...losses.map(({ noticedAtMs }) => noticedAtMs)),
      ...(wentBack(loss)
        ? {
            severity: "critical",
            message: `etcd was wiped or went back ${when}: its revision fell from ${from.revision} to ${to.revision}. Snapshots taken since then lack the lost data.`,
            remedy: `If that was not meant, choose the last snapshot from before then in \`etcdward list\`, and restore it by its name. Once etcd holds what it should, run ${acknowledge}.`,
          }
        : {
            severity: "warning",
            message: `etcd was restored ${when}, when it had reached revision ${from.revision}. What was written after the snapshot that it came from is gone.`,
            remedy: `If that was meant, run ${acknowledge}.`,
          }),
    },
  ];
};
