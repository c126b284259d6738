// Reads what is recorded where a REF points, and chooses the one run that holds its moment.
import { type ChangeLog, readChangeLog, type References } from "@etcdward/backups";
import { clusterOfTimeline, configError, hasReason, OperatorError, shellWord, usageError } from "@etcdward/contracts";
import type { NodeContext } from "@etcdward/node";
import { chooseRun, type Damage, findRuns, isBase, isDamaged, type MomentRef } from "@etcdward/policy";
import { type Fetching, locationOf, mendedAmong } from "./segments.ts";

export interface Wanted {
  timeline: string | undefined;
  isClusterStated: boolean;
}

/** Two clusters may also go by one name, as when neither sets any. Only their folders tell them apart then. */
function requireOneCluster({ runs, view }: ChangeLog, { destinations }: NodeContext) {
  const clusters = [...new Set(runs.map((each) => clusterOfTimeline(each.timeline)))];
  if (clusters.length > 1)
    throw usageError(
      `several clusters have recorded changes there: ${clusters.join(", ")}`,
      "Give --cluster, or --timeline ID.",
    );
  const folders = view.scans.flatMap(({ destination, copies }) => {
    const bases = [...copies.values()].filter(isBase).map(({ manifest }) => manifest.base.timeline);
    const timelines = new Set(bases).intersection(new Set(runs.map(({ timeline }) => timeline)));
    return timelines.size > 0 ? { destination, timelines } : [];
  });
  const areOurs = folders.every(({ destination }) => destinations.includes(destination));
  if (areOurs || folders.every((a) => folders.every((b) => !a.timelines.isDisjointFrom(b.timelines)))) return;
  const refs = folders.map(({ destination }) => shellWord(destination.locationOf("")));
  throw usageError(
    `several folders hold recordings of their own: ${refs.join(", ")}`,
    "Put one of them before the @, or give --timeline ID.",
  );
}

function damageIn({ segments, view }: ChangeLog): Damage[] {
  const timelines = new Set(segments.map(({ timeline }) => timeline));
  const bases = view.copies
    .filter(isBase)
    .filter((base) => timelines.has(base.manifest.base.timeline) && isDamaged(base));
  return [
    ...segments.filter(({ damaged }) => damaged).map((each) => ({ ...each, location: locationOf(each) })),
    ...bases.map(({ location, manifest: { base, finishedAt } }) => {
      const { timeline, untilRevision: last } = base;
      return { timeline, after: last - 1, last, untilMs: Date.parse(finishedAt), location };
    }),
  ];
}

export async function findRun(
  references: References,
  { folder, target }: Extract<MomentRef, { kind: "recorded" }>,
  { timeline, isClusterStated }: Wanted,
  fetching: Pick<Fetching, "context" | "workspace" | "dryRun">,
  signal: AbortSignal,
) {
  const { context } = fetching;
  const { config } = context;
  if (!folder && config.destinations.length === 0)
    throw configError(
      "changes are recorded in destinations, and this command has none",
      "Set s3.bucket or destinations, or name the folder, as in s3://BUCKET/FOLDER/@end.",
    );
  const view = await references.viewOf(folder);
  const log = await readChangeLog(config, view, isClusterStated ? config.cluster : undefined, signal);
  if (timeline === undefined) requireOneCluster(log, context);
  const prefix = folder && `${folder}/`;
  const choose = () => {
    const run = chooseRun({ runs: log.runs, damaged: damageIn(log), prefix }, target, timeline);
    return { log, run, prefix };
  };
  try {
    return choose();
  } catch (error) {
    const marked = hasReason(error, "Damaged") ? log.segments.filter(({ damaged }) => damaged) : [];
    const mended = await mendedAmong(marked, fetching, signal);
    for (const segment of mended) segment.damaged = false;
    log.runs = findRuns(log.segments, view.copies, view.nowMs);
    if (mended.length > 0) return choose();
    const [unread] = log.warnings;
    if (!unread || !(error instanceof OperatorError)) throw error;
    throw new OperatorError(
      `${error.message}. A destination that may hold more was not read: ${unread.message}`,
      error,
    );
  }
}
