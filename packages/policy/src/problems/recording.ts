// Problems with continuous backup.
import { formatDuration, RECORDING_GAP, type RecordingFacts } from "@etcdward/contracts";
import { type Finding, freshReports, type Situation, timeInWords, timeOf } from "./finding.ts";

/** The newest word of any agent, silent ones too: what was stored stays stored. */
export const recordedUntilOf = ({ evidence }: Situation) =>
  evidence.reports
    .flatMap(({ facts }) => facts?.recording?.recordedUntil ?? [])
    .sort()
    .at(-1) ?? null;

/** The recorder knows best. Without one, the standbys say how long they have seen etcd ahead of the destinations. */
function lagOf(situation: Situation) {
  const views = freshReports(situation).flatMap((report) => {
    const recording = report.facts?.recording;
    return recording
      ? { ...recording, node: report.node, sinceMs: timeOf(situation, report, recording.behindForMs) }
      : [];
  });
  const recorders = views.filter(({ isRecorder }) => isRecorder).sort((a, b) => a.behindForMs - b.behindForMs);
  return recorders[0] ?? views.sort((a, b) => b.behindForMs - a.behindForMs)[0];
}

export const unrecordedSecondsOf = (situation: Situation) => {
  const lag = lagOf(situation);
  return lag?.recordedUntil ? Math.round(lag.behindForMs / 100) / 10 : null;
};

/** `causedBy` is the id of a problem that would keep any recorder from storing. */
export function recordingProblems(situation: Situation, causedBy: string | undefined): Finding[] {
  const { nowMs, reports } = situation.evidence;
  const findings: Finding[] = [];
  const lag = lagOf(situation);
  if (lag && lag.behindForMs > lag.patienceMs) {
    const failure =
      lag.failure ?? freshReports(situation).find(({ facts }) => facts?.recording?.failure)?.facts?.recording?.failure;
    findings.push({
      id: "recording",
      reason: "RecordingLags",
      severity: "warning",
      message: `Continuous backup is behind: changes of the last ${formatDuration(lag.behindForMs)} are in no destination.${failure ? ` The cause: ${failure.message}.` : ""}`,
      remedy:
        failure?.remedy ??
        `Run \`etcdward doctor\` on ${lag.node}, and see its agent's log. Meanwhile, \`etcdward save\` takes a snapshot.`,
      sinceMs: lag.sinceMs,
      causedBy,
    });
  }

  const recordings = reports.flatMap(({ facts }): RecordingFacts | [] => facts?.recording ?? []);
  const gap = recordings
    .flatMap((each) => each.gap ?? [])
    .sort((a, b) => Date.parse(b.until) - Date.parse(a.until))
    .slice(0, 1)
    .find(({ untilRevision }) => !recordings.some(({ acknowledgedGap }) => acknowledgedGap === untilRevision));
  if (gap) {
    const isLost = gap.cause === "Lost";
    const [from, until] = [gap.from, gap.until].map((time) => timeInWords(Date.parse(time), nowMs));
    findings.push({
      id: RECORDING_GAP,
      reason: "RecordingGap",
      severity: "warning",
      message: `Continuous backup has a gap from ${from} to ${until}: the changes after revision ${gap.afterRevision} ${isLost ? "are missing or damaged in every destination" : "were compacted by etcd while no agent was recording"}. The moments in between cannot be restored. Recording goes on from revision ${gap.untilRevision}.`,
      remedy: `${isLost ? "If a destination was down for long, raise continuous.spoolLimit; if not, find out what deletes or alters its files" : "Keep an agent running on every member, or have etcd compact less eagerly"}. Then run \`etcdward acknowledge ${RECORDING_GAP}\`.`,
      sinceMs: Date.parse(gap.until),
    });
  }
  return findings;
}
