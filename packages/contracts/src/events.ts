import * as z from "zod";
import { Gap } from "./changes.ts";
import { Failure } from "./errors.ts";
import { Alarm, MemberVerdict, StatusOutput } from "./health.ts";
import { MissedSlots } from "./history.ts";
import { DefragResult, Trigger } from "./maintenance.ts";
import { Actor, Manifest } from "./metadata.ts";
import { ClusterName, NodeName, SnapshotName } from "./names.ts";
import { Count, parseDocument, Timestamp } from "./parsing.ts";
import { OpenProblem } from "./problems.ts";

/** A destination's name, or `local`. Releases before destinations leave it out. */
const destination = z.string().optional();
const stored = { snapshot: SnapshotName, location: z.string(), destination, manifest: Manifest };
const drilled = { snapshot: z.string(), location: z.string(), destination };
const uploadFailure = { snapshot: SnapshotName, destination, ...Failure.shape, attempts: Count };

/** Each event type's `data`, besides `cluster` and `node`. */
export const EVENT_DATA = {
  "snapshot.saved": z.object(stored),
  "snapshot.failed": z.object({ series: z.string(), restorePoint: z.string(), ...Failure.shape }),
  "snapshot.uploaded": z.object(stored),
  "snapshot.deleted": z.object({
    snapshot: SnapshotName,
    location: z.string(),
    destination,
    reason: z.string(),
    by: Actor,
    /** True when a local file goes that reached no destination. */
    neverUploaded: z.boolean().optional(),
  }),
  "snapshot.missing": z.object({ snapshot: SnapshotName, location: z.string(), destination, reason: z.string() }),
  "snapshot.pinned": z.object({ snapshot: SnapshotName, by: Actor, reason: z.string().optional() }),
  "snapshot.unpinned": z.object({ snapshot: SnapshotName, by: Actor }),
  "schedule.missed": MissedSlots.extend({ message: z.string() }),
  "snapshot.verified": z.object({ ...drilled, revision: Count, keys: Count, provenAt: Timestamp }),
  "snapshot.damaged": z.object({ ...drilled, ...Failure.shape }),
  "drill.skipped": z.object({ ...drilled, ...Failure.shape }),
  "upload.failed": z.object({ ...uploadFailure, retryable: z.boolean() }),
  "upload.abandoned": z.object(uploadFailure),
  "maintenance.started": z.object({
    reason: Trigger,
    sizeBefore: Count,
    dbSizeInUse: Count,
    warning: z.string().optional(),
  }),
  "maintenance.progress": z.object({ reason: Trigger, elapsedMs: Count }),
  "maintenance.finished": DefragResult.pick({
    sizeBefore: true,
    sizeAfter: true,
    reclaimedBytes: true,
    durationMs: true,
    alarmCleared: true,
  }).extend({ reason: Trigger }),
  "maintenance.failed": Failure,
  "maintenance.deferred": Failure,
  "alarm.raised": Alarm.extend({ reason: z.string() }),
  "alarm.cleared": Alarm.extend({ reason: z.string() }),
  "changes.recording": z.object({ timeline: z.string(), revision: Count, reason: z.string() }),
  "changes.gap": Gap.extend({ timeline: z.string(), ...Failure.shape }),
  "changes.verified": z.object({ timeline: z.string(), revision: Count, keys: Count }),
  "changes.damaged": z.object({ location: z.string(), destination, ...Failure.shape }),
  "problem.opened": OpenProblem,
  /** The problem as it last stood. */
  "problem.closed": OpenProblem.extend({ closedAt: Timestamp }),
  /** Goes only to webhooks, never on the bus. */
  "notification.test": z.object({ message: z.string() }),
  /** Of one node, or with a null node of the cluster. */
  "health.changed": z.union([
    MemberVerdict.pick({ id: true, ready: true, live: true, message: true }).extend({
      reason: z.string(),
      previousReason: z.string().nullable(),
    }),
    StatusOutput.pick({ healthy: true, quorum: true, writable: true }).extend({ reason: z.string() }),
  ]),
};
export type EventType = keyof typeof EVENT_DATA;
export type EventData<T extends EventType> = z.infer<(typeof EVENT_DATA)[T]>;

export const EVENT_TYPE_PREFIX = "io.etcdward.";

/** A CloudEvent 1.0 of any type, including types that a later release adds. */
export const CloudEvent = z.looseObject({
  specversion: z.literal("1.0"),
  id: z.string().min(1),
  source: z.string().min(1),
  type: z.string().startsWith(EVENT_TYPE_PREFIX),
  time: z.iso.datetime({ offset: true }),
  datacontenttype: z.string().optional(),
  traceparent: z.string().optional(),
  data: z.looseObject({ cluster: ClusterName, node: NodeName.nullable() }),
});
export type CloudEvent = z.infer<typeof CloudEvent>;

export const shortType = (event: CloudEvent) => event.type.slice(EVENT_TYPE_PREFIX.length);

/** An event before it is addressed. With a `key`, the same happening always gets the same id. */
export type EventPayload = { [T in EventType]: { type: T; data: EventData<T>; key?: string } }[EventType];

/** The typed content of an event, or undefined for a type that this release does not know. */
export function payloadOf(event: CloudEvent): EventPayload | undefined {
  const type = shortType(event);
  if (!Object.hasOwn(EVENT_DATA, type)) return undefined;
  const schema: z.ZodType = EVENT_DATA[type as EventType];
  return { type, data: parseDocument(schema, JSON.stringify(event.data), `the data of event ${type}`) } as EventPayload;
}
