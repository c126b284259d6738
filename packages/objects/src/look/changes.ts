// `changes`: what happened to the selected objects, from the recording or from a snapshot's own history.
import { type ChangesOutput, iso, type ObjectChange, usageError } from "@etcdward/contracts";
import { DEFINITIONS, type KeyParts, parseKey } from "../encoding/kinds.ts";
import { type KubeObject, mapsAt, textAt } from "../encoding/object.ts";
import { reasonToLeaveOut } from "../recover/leaving-out.ts";
import { type Backup, nameOfKey } from "./backup.ts";
import { ChangeList, type Happened, type Seen } from "./change-list.ts";
import { isChurn, type Selection } from "./selection.ts";

const MAX_CHANGES = 500_000;
const USUAL_SPAN_MS = 3_600_000;
/** A deletion that began this long before --since is still traced to its start. */
const LOOK_BACK_MS = 600_000;
const PLAIN_KEY: Seen = { isSelected: true, isTerminating: false, isDisposable: false };

export interface Tracing {
  selection: Selection;
  /** Also Leases and Events, and each object of a deleted namespace by itself. */
  all: boolean;
  onlyDeletions: boolean;
}

/** The latest time that an object tells of its own writing. */
function writtenAtMs(object: KubeObject | undefined): number {
  const times = [
    textAt(object, "spec", "renewTime"),
    object?.metadata.creationTimestamp,
    // Any other kind's lies a grace period ahead.
    object?.kind === "Namespace" ? object.metadata.deletionTimestamp : undefined,
    ...mapsAt(object, "metadata", "managedFields").map((entry) => textAt(entry, "time")),
  ];
  return Math.max(...times.map((time) => Date.parse(time ?? "") || 0));
}

/** What happened above revision `after`. */
export async function trace(backup: Backup, after: number, until: number, tracing: Tracing): Promise<Happened[]> {
  const { selection, all, onlyDeletions } = tracing;
  const { prefix } = selection;
  const isSelected = (parts: KeyParts) => {
    const kind = backup.kinds.of(parts.resource);
    return (
      selection.includesWithNamespace(parts, kind) && (all || !isChurn(parts.resource) || selection.namesKind(kind))
    );
  };
  const isWatched = (parts: KeyParts) => parts.resource === "namespaces" || isSelected(parts);
  const see = (parts: KeyParts, object: KubeObject | undefined): Seen => ({
    isSelected: isSelected(parts) && selection.matchesLabels(object),
    isTerminating: Boolean(object?.metadata.deletionTimestamp),
    isDisposable: object !== undefined && reasonToLeaveOut(object) !== undefined,
  });
  const partsOf = (key: string) => (prefix === undefined ? parseKey(key) : undefined);

  const start = await backup.select(after, selection, isWatched);
  const before = (key: string) => {
    const parts = partsOf(key);
    return start.keys.has(key) ? (parts ? see(parts, start.decode(key)?.object) : PLAIN_KEY) : undefined;
  };
  const list = new ChangeList(before, { folds: !all, onlyDeletions });
  // The API server renews its own Lease every ten seconds, which gives a snapshot's history a clock.
  const isClock = (parts: KeyParts) =>
    !backup.isRecording && parts.resource === "leases" && parts.namespace === "kube-system";
  const isWanted = (key: string) => {
    const parts = partsOf(key);
    if (!parts) return prefix !== undefined && key.startsWith(prefix);
    return parts.resource === DEFINITIONS || isClock(parts) || isWatched(parts);
  };
  let clockMs = 0;
  await backup.follow(after, until, isWanted, ({ key, revision, value }, recordedMs) => {
    const parts = partsOf(key);
    const object = parts && value && backup.decode(key, value, revision).object;
    if (object && parts.resource === DEFINITIONS) backup.kinds.define(object);
    clockMs = Math.max(clockMs, writtenAtMs(object));
    if (parts && !isWatched(parts)) return;
    const seen = value && (parts ? see(parts, object) : PLAIN_KEY);
    list.add({ key, parts, revision, timeMs: recordedMs ?? (clockMs || undefined), seen });
    if (list.size > MAX_CHANGES)
      throw usageError(
        `there are more than ${MAX_CHANGES} changes, which is the limit`,
        "Select fewer objects, or give `etcdward changes` a shorter time with --since and --until, or --deleted.",
      );
  });
  return list.happened;
}

export interface Period {
  sinceMs: number | undefined;
  untilMs: number | undefined;
}

export async function listChanges(backup: Backup, tracing: Tracing, period: Period): Promise<ChangesOutput> {
  const { untilMs } = period;
  if (!backup.isRecording && tracing.selection.prefix !== undefined && (period.sinceMs ?? untilMs) !== undefined)
    throw usageError(
      "a snapshot does not say when its keys were written",
      "Leave out --since and --until, or use @end.",
    );
  const endMs = untilMs ?? backup.timeMs;
  const sinceMs = period.sinceMs ?? (backup.isRecording && endMs !== undefined ? endMs - USUAL_SPAN_MS : undefined);
  if ((sinceMs ?? 0) > (untilMs ?? Infinity)) throw usageError("--since is later than --until", "Swap them.");
  const after = sinceMs === undefined ? backup.first : await backup.revisionAt(sinceMs - LOOK_BACK_MS);
  const until = untilMs === undefined || !backup.isRecording ? backup.last : await backup.revisionAt(untilMs);
  const happened = await trace(backup, after, until, tracing);
  tracing.selection.requireKnownKinds(backup.kinds);

  const firstMs = happened.find(({ timeMs }) => timeMs)?.timeMs;
  const isInPeriod = ({ timeMs = firstMs, untilMs: lastMs = timeMs }: Happened) =>
    (lastMs ?? Infinity) >= (sinceMs ?? 0) && (timeMs ?? 0) <= (untilMs ?? Infinity);
  const changes = happened
    .filter(isInPeriod)
    .map(({ key, parts, change, revision, timeMs, beganEarlier, objects, isUnfinished }): ObjectChange => ({
      ...(parts ? backup.nameOf(key, parts) : nameOfKey(key)),
      change,
      revision,
      time: timeMs === undefined ? null : iso(timeMs),
      ref: beganEarlier ? null : backup.refAt(revision - 1).ref,
      objects,
      unfinished: isUnfinished || undefined,
    }));
  return {
    since: sinceMs === undefined ? null : iso(sinceMs),
    fromRevision: after,
    toRevision: until,
    timeline: backup.refAt(until).timeline,
    timesAreEstimates: !backup.isRecording,
    changes,
    warnings: backup.warnings,
  };
}
