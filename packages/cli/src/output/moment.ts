import { formatDuration, type SnapshotReport } from "@etcdward/contracts";

/** Which revision and time a command reached, and how exact that time is. Nothing for a whole snapshot. */
export function momentLines({ moment }: Pick<SnapshotReport, "moment">): string[] {
  if (!moment) return [];
  const { timeline, revision, base, time, uncertaintyMs, askedTime, timezone } = moment;
  const reached = `That is revision ${revision}${timeline ? ` of timeline ${timeline}` : ""}, built from ${base}.`;
  if (time === null) return [`${reached} A snapshot does not say when its revisions were made.`];
  const doubt = uncertaintyMs ? formatDuration(uncertaintyMs) : undefined;
  const when = askedTime
    ? `It is the state at ${time}${timezone ? ` (the time was read in ${timezone})` : ""}, ${doubt ? `though a write of the last ${doubt} before then may be missing` : "exactly"}.`
    : doubt
      ? `It was made by ${time}, and at most ${doubt} earlier.`
      : `It is the state at ${time}, exactly.`;
  return [reached, when];
}
