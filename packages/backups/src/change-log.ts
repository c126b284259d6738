// The recorded changes in every destination: reading them, expiring them, and giving one what it lacks.
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Config } from "@etcdward/config";
import {
  type Copy,
  type CopyResult,
  destinationUnreachable,
  type Failure,
  isTimelineOf,
  segmentKey,
  toFailure,
} from "@etcdward/contracts";
import { type NodeContext, openWorkspace, usualWorkPlace } from "@etcdward/node";
import {
  chainOf,
  findRuns,
  isBase,
  planWindow,
  type RetentionPlan,
  type Run,
  windowLostWithout,
} from "@etcdward/policy";
import {
  changesPrefix,
  type Destination,
  downloadObject,
  listSegments,
  markSegmentDamaged,
  putSegment,
  removeSegment,
  type Scan,
  type StoredSegment,
  unmarkSegment,
  type Verdict,
} from "@etcdward/store";
import pMap from "p-map";
import { askEach } from "./asking.ts";
import type { View } from "./places.ts";

const REQUESTS_AT_ONCE = 8;

export interface ChangeLog {
  view: View;
  /** Damaged ones too. */
  segments: StoredSegment[];
  runs: Run<StoredSegment>[];
  /** What could not be read, and may hold more. */
  warnings: Failure[];
}

/** A base names the folder of its changes, so a new host needs no setting for it. */
const foldersOf = ({ continuous }: Config, copies: readonly Copy[]) =>
  new Set([undefined, continuous.folder, ...copies.filter(isBase).map(({ manifest }) => manifest.base.folder)]);

/** Without a `cluster`, every cluster's. It throws if no destination can be read. */
export async function readChangeLog(
  config: Config,
  view: View,
  cluster: string | undefined,
  signal: AbortSignal,
): Promise<ChangeLog> {
  const folders = foldersOf(config, view.copies);
  const { answers, failures } = await askEach(
    view.scans.map(({ destination }) => destination),
    (each, asking) => listSegments(each, folders, { cluster }, asking),
    signal,
  );
  const unread = [...view.failures, ...failures];
  if (unread[0] && answers.length === 0) throw unread[0].error;
  // Folders of one bucket may share a folder for their changes.
  const byKey = new Map(
    answers.flatMap(({ value }) => value.map((each) => [`${each.destination.address} ${each.object.key}`, each])),
  );
  const segments = [...byKey.values()];
  return {
    view,
    segments,
    runs: findRuns(segments, view.copies, view.nowMs),
    warnings: unread.map(({ destination, error }) => destinationUnreachable(destination.name, toFailure(error))),
  };
}

/** Costs no request where nothing was ever recorded. */
export const readChangeLogIfAny = async (config: Config, view: View, cluster: string, signal: AbortSignal) =>
  view.copies.some((copy) => isBase(copy) && copy.manifest.cluster === cluster)
    ? readChangeLog(config, view, cluster, signal)
    : undefined;

/** Adds to one destination's retention plan the bases that the window no longer needs, and gives the segments to follow them. */
export async function withWindow(
  config: Config,
  { destination, nowMs }: Scan,
  plan: RetentionPlan,
  signal: AbortSignal,
) {
  const { cluster, continuous, reconcile } = config;
  if (!continuous.enabled) return { plan, expireSegments: async () => {} };
  const copies = plan.fates.map(({ copy }) => copy).filter(({ manifest }) => manifest?.cluster === cluster);
  const segments = await listSegments(destination, foldersOf(config, copies), { cluster }, signal);
  const { formerLineages: formerLineagesMs } = destination.settings.retention;
  const rules = { windowMs: continuous.window, formerLineagesMs, graceMs: reconcile.grace };
  const { expiredBases, expiredSegments } = planWindow(segments, copies, rules, nowMs);
  const expired = new Set<Copy>(expiredBases.filter(({ pinned }) => !pinned));
  const fates = plan.fates.map((fate) =>
    expired.has(fate.copy) && fate.reason === "WithinWindow"
      ? ({ copy: fate.copy, action: "delete", reason: "BeyondWindow" } as const)
      : fate,
  );
  // Oldest first, so that what is left always joins up.
  const expireSegments = async () => {
    await pMap(expiredSegments, (each) => removeSegment(each, signal), { concurrency: REQUESTS_AT_ONCE, signal });
  };
  return { plan: { ...plan, fates }, expireSegments };
}

/** Why deleting each of these snapshots, on top of those before it, would cost moments. */
export async function objectionsOfWindow(config: Config, view: View, names: readonly string[], signal: AbortSignal) {
  const { segments } = await readChangeLog(config, view, undefined, signal);
  const objections = new Map<string, Failure>();
  let { copies } = view;
  for (const name of names) {
    const lost = windowLostWithout(name, segments, copies, view.nowMs);
    if (lost)
      objections.set(name, {
        reason: "NeededBase",
        message: `continuous backup builds on it: without it, revisions ${lost.fromRevision} to ${lost.toRevision}, from ${lost.from} to ${lost.to}, cannot be restored`,
        remedy: "Leave it to retention, which deletes it once continuous.window has moved past it, or add --force.",
      });
    else copies = copies.filter((copy) => copy.name !== name);
  }
  return objections;
}

/** The segments elsewhere that hold what a destination lacks, or holds damaged. */
function lackedBy(target: Destination, { segments }: ChangeLog, from: string | undefined) {
  const isThere = ({ destination }: StoredSegment) => destination === target;
  return [...Map.groupBy(segments, ({ timeline }) => timeline).values()].flatMap((own) => {
    const there = findRuns(own.filter(isThere), [], 0);
    const sources = own.filter((each) => !isThere(each) && (from ?? each.destination.name) === each.destination.name);
    const isHeld = ({ after, last, untilMs }: StoredSegment) =>
      there.some((run) => run.after <= after && last <= run.last && untilMs <= run.untilMs);
    return findRuns(sources, [], 0)
      .flatMap((run) => {
        const newest = run.segments.filter(({ untilMs }) => untilMs === run.untilMs).slice(0, 1);
        return [...new Set([...chainOf(run.segments, run.after, run.last), ...newest])];
      })
      .filter((segment) => !isHeld(segment));
  });
}

/** One result for all of them; undefined if there is nothing to copy. */
export async function copySegments(
  context: NodeContext,
  log: ChangeLog,
  target: Destination,
  { from, unencrypted, dryRun }: { from: string | undefined; unencrypted: boolean; dryRun: boolean },
  signal: AbortSignal,
): Promise<(Verdict & Pick<CopyResult, "location">) | undefined> {
  const { config, layout } = context;
  const lacking = lackedBy(target, log, from);
  if (lacking.length === 0) return undefined;
  const prefix = changesPrefix(target, config.continuous.folder);
  const location = target.inFolder("").locationOf(prefix);
  if (config.encryption.recipients.length > 0 && !unencrypted && lacking.some(({ encrypted }) => !encrypted))
    return {
      location,
      outcome: "refused",
      reason: "Unencrypted",
      message: "some recorded changes are not encrypted, and encryption.recipients is set",
      remedy: "Add --unencrypted to copy them as they are.",
    };
  await using workspace = await openWorkspace(await usualWorkPlace(layout), signal);
  const marked = new Set(
    log.segments.flatMap((each) => (each.destination === target && each.damaged ? each.object.key : [])),
  );
  let damaged = 0;
  const copy = async (segment: StoredSegment, index: number) => {
    const [path, key] = [join(workspace.folder, `segment-${index}`), prefix + segmentKey(segment)];
    const sha256 = await downloadObject(segment.destination.store, segment.object, path, () => {}, signal);
    if (sha256.startsWith(segment.checksum)) {
      await putSegment(target, key, await readFile(path), signal);
      if (marked.has(key)) await unmarkSegment(target, key, signal);
    } else await markSegmentDamaged(segment, signal).finally(() => damaged++);
    await rm(path);
  };
  if (!dryRun) await pMap(lacking, copy, { concurrency: REQUESTS_AT_ONCE / 2, signal });
  if (damaged === 0)
    return { location, outcome: "copied", reason: "Changes", from: lacking[0]?.destination.locationOf("") };
  return {
    location,
    outcome: "failed",
    reason: "Damaged",
    message: `${damaged} of ${lacking.length} segments of changes are damaged where they are, and were not copied`,
    remedy: "Run the command again, which takes them from elsewhere if it can. `etcdward timeline` shows any gap.",
  };
}

/** The highest revision that any of a cluster's timelines reached. */
export const highestRecorded = (segments: readonly StoredSegment[], cluster: string) =>
  segments.reduce(
    (highest, { timeline, last }) => (isTimelineOf(cluster, timeline) ? Math.max(highest, last) : highest),
    0,
  );
