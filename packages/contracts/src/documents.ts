// The contracts for other languages: a JSON Schema of each, and an AsyncAPI document of the events.
import * as z from "zod";
import { TimelineOutput } from "./changes.ts";
import { CloudEvent, EVENT_DATA, EVENT_TYPE_PREFIX, type EventType } from "./events.ts";
import { ForgetOutput, StatusOutput } from "./health.ts";
import { HistoryRecord, ReportOutput } from "./history.ts";
import { DefragOutput } from "./maintenance.ts";
import { KitOutput, MemberCheckOutput, ReplaceOutput } from "./members.ts";
import { LineageEnd, Manifest, Pin, Proof, Tombstone } from "./metadata.ts";
import { ChangesOutput, DiffOutput, RecoverOutput } from "./objects.ts";
import {
  ChangeOutput,
  ConfigOutput,
  DoctorOutput,
  ErrorOutput,
  ListOutput,
  ReconcileOutput,
  SaveOutput,
} from "./output.ts";
import { ProbesOutput } from "./probes.ts";
import { AcknowledgeOutput, NotifyOutput } from "./problems.ts";
import { Adoption } from "./provenance.ts";
import { FetchOutput, ResetOutput, RestoreOutput, VerifyOutput } from "./recovery.ts";

const MEANINGS: Record<EventType, string> = {
  "snapshot.saved": "A whole file is on a node's disk",
  "snapshot.failed": "No snapshot could be taken",
  "snapshot.uploaded": "A snapshot is in a destination",
  "snapshot.deleted": "One copy was deleted",
  "snapshot.missing": "An object is gone, without a tombstone",
  "snapshot.pinned": "A snapshot was pinned",
  "snapshot.unpinned": "A snapshot's pin was ended",
  "schedule.missed": "Slots of the schedule passed without a try",
  "snapshot.verified": "A drill passed",
  "snapshot.damaged": "A copy was found damaged",
  "drill.skipped": "A drill could not run",
  "upload.failed": "An attempt to upload failed",
  "upload.abandoned": "An upload is given up until the store works again",
  "maintenance.started": "A defragmentation was sent",
  "maintenance.progress": "A defragmentation is still running",
  "maintenance.finished": "A defragmentation has ended",
  "maintenance.failed": "A defragmentation broke off, or NOSPACE still stands",
  "maintenance.deferred": "A defragmentation is wanted and cannot run",
  "alarm.raised": "etcd has a new alarm",
  "alarm.cleared": "An alarm is gone",
  "changes.recording": "An agent has begun to record, or has begun a new timeline",
  "changes.gap": "Some changes could not be recorded or stored",
  "changes.verified": "A drill rebuilt a moment, and it had the hash that etcd gave at the time",
  "changes.damaged": "A segment was found damaged, or a rebuilt moment had another hash",
  "problem.opened": "Something needs a person, or has become critical for a new reason",
  "problem.closed": "It no longer does",
  "notification.test": "Sent to webhooks by `notify --test`, and never published on the bus",
  "health.changed": "A node's verdict, or the cluster's, has changed",
};

const OTHERS: Record<string, Record<string, z.ZodType>> = {
  stored: {
    manifest: Manifest,
    pin: Pin,
    tombstone: Tombstone,
    proof: Proof,
    lineage: LineageEnd,
    adoption: Adoption,
    history: HistoryRecord,
  },
  output: {
    error: ErrorOutput,
    save: SaveOutput,
    list: ListOutput,
    change: ChangeOutput,
    reconcile: ReconcileOutput,
    status: StatusOutput,
    timeline: TimelineOutput,
    acknowledge: AcknowledgeOutput,
    notify: NotifyOutput,
    defrag: DefragOutput,
    verify: VerifyOutput,
    fetch: FetchOutput,
    restore: RestoreOutput,
    reset: ResetOutput,
    doctor: DoctorOutput,
    config: ConfigOutput,
    report: ReportOutput,
    diff: DiffOutput,
    changes: ChangesOutput,
    recover: RecoverOutput,
    "member-check": MemberCheckOutput,
    "member-replace": ReplaceOutput,
    kit: KitOutput,
    forget: ForgetOutput,
    probes: ProbesOutput,
  },
};

/** As a reader sees them: unknown fields pass. A pattern is left out where a format says it, or few engines could read it. */
const toJsonSchema = (schema: z.ZodType) =>
  z.toJSONSchema(schema, {
    target: "draft-7",
    io: "input",
    override({ jsonSchema }) {
      if (jsonSchema.format || /\\[pP]\{/.test(jsonSchema.pattern ?? "")) delete jsonSchema.pattern;
    },
  });

function eventSchema(type: EventType) {
  const data: z.ZodObject | z.ZodUnion<readonly z.ZodObject[]> = EVENT_DATA[type];
  const addressed = (each: z.ZodObject) => z.object({ ...CloudEvent.shape.data.shape, ...each.shape });
  const event = CloudEvent.extend({
    type: z.literal(EVENT_TYPE_PREFIX + type),
    data: "options" in data ? z.union(data.options.map(addressed)) : addressed(data),
  });
  return toJsonSchema(event.meta({ title: type, description: MEANINGS[type] }));
}

function asyncApi(version: string, types: EventType[]) {
  const each = <T>(describe: (type: EventType) => T) => Object.fromEntries(types.map((type) => [type, describe(type)]));
  const token = "Bytes outside A-Za-z0-9- are written _ and two hex digits.";
  return {
    asyncapi: "3.0.0",
    info: {
      title: "etcdward",
      version,
      description:
        "CloudEvents 1.0 in the JetStream stream ETCDWARD_EVENTS_{cluster}. Delivery is at least once, and a repeat has the same id. Later releases add types and fields.",
    },
    defaultContentType: "application/cloudevents+json",
    servers: { bus: { host: "{host}", protocol: "nats", variables: { host: { default: "localhost:4222" } } } },
    channels: each((type) => ({
      address: `etcdward.v1.{cluster}.event.{node}.${type}`,
      parameters: {
        cluster: { $ref: "#/components/parameters/cluster" },
        node: { $ref: "#/components/parameters/node" },
      },
      messages: { event: { $ref: `#/components/messages/${type}` } },
    })),
    operations: each((type) => ({ action: "send", summary: MEANINGS[type], channel: { $ref: `#/channels/${type}` } })),
    components: {
      parameters: {
        cluster: { description: `The cluster's name. ${token}` },
        node: { description: `The node's name, or _ for the whole cluster. ${token}` },
      },
      messages: each((type) => {
        const { $schema: _, ...payload } = eventSchema(type);
        return { name: EVENT_TYPE_PREFIX + type, payload };
      }),
    },
  };
}

/** Every file of schemas/, by its path there. */
export function describeContracts(version: string): Map<string, object> {
  const types = Object.keys(EVENT_DATA) as EventType[];
  return new Map<string, object>([
    ["asyncapi.json", asyncApi(version, types)],
    ...types.map((type) => [`events/${type}.json`, eventSchema(type)] as const),
    ...Object.entries(OTHERS).flatMap(([folder, schemas]) =>
      Object.entries(schemas).map(([name, schema]) => [`${folder}/${name}.json`, toJsonSchema(schema)] as const),
    ),
  ]);
}
