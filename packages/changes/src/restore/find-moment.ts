// From a REF to one revision of one timeline, and the bases that it can be built on.
import type { References, Source } from "@etcdward/backups";
import { type Failure, formatDuration, iso, type Moment, type RecordedHash } from "@etcdward/contracts";
import { type Base, findRuns, type MomentRef, nearestMoments, type Run, type Target } from "@etcdward/policy";
import type { Destination, StoredSegment } from "@etcdward/store";
import type { RevisionTimes } from "../records.ts";
import { findRun, type Wanted } from "./find-run.ts";
import { type Fetching, SegmentFiles } from "./segments.ts";

/** Up to this, the doubt about a time is the usual one: the second between two marks. */
const USUAL_DOUBT_MS = 2500;

export interface MomentPlan {
  run: Run<StoredSegment>;
  revision: number;
  files: SegmentFiles;
  /** The newest base first, and each one's copies together. */
  sources: [Source, ...Source[]];
  /** A REF for the same moment that works on another host, as far as the segments read so far show. */
  locate(): string;
  /** The REF of another revision of the run, as its folder was given, with `--timeline` where that is needed. */
  refAt(revision: number): { ref: string; timeline?: string };
  /** The nearest moments that need none of its bases, if there are any. */
  withoutBases(): string | undefined;
  moment: Omit<Moment, "base">;
  warnings: Failure[];
  /** The last revision made by then, or the run's first that can be restored. */
  revisionAt(atMs: number): Promise<number>;
  /** Planning the same run's moments again. */
  at(revision: number): MomentPlan;
}

const finishedAtMs = ({ manifest }: Base) => Date.parse(manifest.finishedAt);

/** The times of the revisions of the one segment that holds this revision. */
async function* timesAround(files: SegmentFiles, revision: number): AsyncGenerator<RevisionTimes> {
  for (const segment of await files.fetch(revision - 1, revision))
    for await (const { times } of files.read(segment)) yield* times;
}

/** The last revision that is known to have been made by then, and the next one. */
async function revisionAt(run: Run<StoredSegment>, files: SegmentFiles, atMs: number) {
  const floor = run.bases.findLast((base) => finishedAtMs(base) <= atMs) ?? (run.bases[0] as Base);
  // A segment's time says that everything before it is there, and nothing of what it holds beyond that.
  const known = run.segments.reduce(
    (highest, { after, untilMs }) => (untilMs <= atMs ? Math.max(highest, after) : highest),
    0,
  );
  const ceiling = run.segments.reduce(
    (lowest, { last, untilMs }) => (untilMs > atMs ? Math.min(lowest, last) : lowest),
    run.last,
  );
  const lowest = floor.manifest.base.untilRevision;
  let revision = Math.max(lowest, Math.min(ceiling, known));
  // While a recorder catches up, its segments' time stands still, and they hold changes made well after it.
  while (revision > lowest) {
    let [first, isMade] = [revision, false];
    for await (const times of timesAround(files, revision)) {
      first = Math.min(first, times.revision);
      if (times.revision === revision) isMade = times.latestMs <= atMs;
    }
    if (isMade) break;
    revision = Math.max(lowest, first - 1);
  }
  while (revision < ceiling) {
    for await (const times of timesAround(files, revision + 1)) {
      if (times.revision <= revision) continue;
      if (times.latestMs > atMs) return { revision, next: times };
      revision = times.revision;
    }
  }
  return { revision, next: undefined };
}

async function timeOf(run: Run<StoredSegment>, files: SegmentFiles, revision: number) {
  // A base's own revision may be older than the recording, and needs no segment.
  const base = run.bases.find(
    ({ manifest }) => manifest.etcd.revision === revision && manifest.base.untilRevision === revision,
  );
  if (base) return { time: base.manifest.finishedAt, uncertaintyMs: 0 };
  for await (const { revision: each, earliestMs, latestMs } of timesAround(files, revision))
    if (each === revision) return { time: iso(latestMs), uncertaintyMs: Math.round(latestMs - earliestMs) };
  return { time: null, uncertaintyMs: null };
}

async function locate(run: Run<StoredSegment>, files: SegmentFiles, target: Target) {
  const warnings: Failure[] = [];
  if (target.kind !== "time") {
    const revision = target.kind === "end" ? run.last : target.revision;
    const made = await timeOf(run, files, revision);
    const isStill = target.kind === "end" && run.untilMs >= Date.parse(made.time ?? "");
    return { revision, warnings, ...(isStill ? { time: iso(run.untilMs), uncertaintyMs: 0 } : made) };
  }
  const { atMs, timezone } = target;
  const { revision, next } = await revisionAt(run, files, atMs);
  const uncertaintyMs = Math.max(0, Math.round(atMs - (next?.earliestMs ?? atMs)));
  if (next && uncertaintyMs > 0 && next.latestMs - next.earliestMs > USUAL_DOUBT_MS)
    warnings.push({
      reason: "TimeInexact",
      message: `no agent was following etcd from ${iso(next.earliestMs)} to ${iso(next.latestMs)}, so when the changes in between were made is not known. This is the state at the start of that, up to ${formatDuration(uncertaintyMs)} before the time asked for`,
      remedy: `For the state at its end, use @${iso(next.latestMs)}. Any revision in between can be named by its number.`,
    });
  return { revision, warnings, time: iso(atMs), uncertaintyMs, askedTime: iso(atMs), timezone };
}

export async function findMoment(
  references: References,
  ref: Extract<MomentRef, { kind: "recorded" }>,
  wanted: Wanted,
  fetching: Omit<Fetching, "alternativesTo">,
  signal: AbortSignal,
): Promise<MomentPlan> {
  const { target } = ref;
  const { log, run, prefix } = await findRun(references, ref, wanted, fetching, signal);
  const nearestTo = (revision: number, segments: readonly StoredSegment[], copies = log.view.copies) => {
    const runs = findRuns(segments, copies, log.view.nowMs);
    return nearestMoments({ runs, prefix }, { kind: "revision", revision }, run.timeline);
  };
  const alternativesTo: Fetching["alternativesTo"] = (revision, without) =>
    nearestTo(
      revision,
      log.segments.filter((each) => !without.has(each)),
    ) ?? `Use the snapshot ${run.bases[0]?.location}.`;
  /** Where the segments of several destinations are needed, no one folder will do. */
  const locationOf = (revision: number, sources: readonly Source[]) => {
    const { failed } = files;
    const holdsIt = (destination: Destination) => {
      const own = run.segments.filter((each) => each.destination.address === destination.address && !failed.has(each));
      const bases = sources.flatMap((each) => (each.destination === destination && each.copy) || []);
      return findRuns(own, bases, log.view.nowMs).some((each) => each.bases.length > 0 && each.last >= revision);
    };
    const homes = [...new Set(sources.flatMap(({ destination }) => destination ?? []))].filter(holdsIt);
    // Where one segment is damaged, others that were not read may be too.
    const flawed = log.segments.filter((each) => each.damaged || failed.has(each));
    const home = homes.find(({ address }) => flawed.every((each) => each.destination.address !== address)) ?? homes[0];
    return `${home?.locationOf("") ?? prefix}@${revision}`;
  };
  const files = new SegmentFiles({ ...fetching, alternativesTo }, run.segments, signal);
  const { revision, warnings, ...found } = await locate(run, files, target);

  const planAt = (at: number, latestMs = Infinity): MomentPlan => {
    const below = run.bases.filter(({ manifest }) => manifest.base.untilRevision <= at).reverse();
    // Users and roles come from the base, so one that was taken after the time asked for comes last.
    const inOrder = below.toSorted(
      (a, b) =>
        Number(finishedAtMs(a) > latestMs) - Number(finishedAtMs(b) > latestMs) ||
        b.manifest.base.untilRevision - a.manifest.base.untilRevision ||
        finishedAtMs(b) - finishedAtMs(a) ||
        Number(a.holder !== null) - Number(b.holder !== null),
    );
    const sources = inOrder.flatMap((base) => references.sourcesOf(base, log.view)) as MomentPlan["sources"];
    return {
      run,
      revision: at,
      files,
      sources,
      locate: () => locationOf(at, sources),
      refAt: (each) => ({
        ref: `${prefix}@${each}`,
        ...(log.runs.some(({ timeline }) => timeline !== run.timeline) && { timeline: run.timeline }),
      }),
      withoutBases: () =>
        nearestTo(
          at,
          log.segments,
          log.view.copies.filter((copy) => !below.includes(copy as Base)),
        ),
      moment: {
        timeline: run.timeline,
        revision: at,
        ...(at === revision ? found : { time: null, uncertaintyMs: null }),
      },
      warnings: [...log.warnings, ...warnings],
      revisionAt: async (atMs) => (await revisionAt(run, files, atMs)).revision,
      at: planAt,
    };
  };
  return planAt(revision, target.kind === "time" ? target.atMs : Infinity);
}

/** The nearest moment for which etcd's own hash is on record. Undefined if there is none yet. */
export async function planDrill(plan: MomentPlan): Promise<{ plan: MomentPlan; hash: RecordedHash } | undefined> {
  const { run, revision, files } = plan;
  const first = (run.bases[0] as Base).manifest.base.untilRevision;
  const holders = run.segments.filter(({ after, last }) => after <= revision && revision <= last);
  const newest = await files.fetchAny(holders.sort((a, b) => b.untilMs - a.untilMs));
  let hash: RecordedHash | undefined;
  if (newest) for await (const { end } of files.read(newest)) hash = end?.hash;
  return hash && hash.revision >= first ? { plan: plan.at(hash.revision), hash } : undefined;
}
