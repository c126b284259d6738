// Events in words. Their data comes from the bus, perhaps from another release, so no field is taken for granted.
import { type CloudEvent, type EventType, type EventView, formatSize, shortType, type Tone } from "@etcdward/contracts";
import { toneOfMember } from "./etcd.ts";
import { facts, shorten } from "./wording.ts";

type Data = CloudEvent["data"];

const WORDS: Record<string, [Tone, string] | undefined> = {
  "snapshot.saved": ["good", "Snapshot taken"],
  "snapshot.uploaded": ["good", "Snapshot uploaded"],
  "snapshot.verified": ["good", "Drill passed"],
  "snapshot.deleted": ["good", "Snapshot deleted"],
  "snapshot.pinned": ["good", "Snapshot pinned"],
  "snapshot.unpinned": ["good", "Snapshot unpinned"],
  "snapshot.failed": ["bad", "Snapshot failed"],
  "snapshot.damaged": ["bad", "Damaged copy found"],
  "snapshot.missing": ["warning", "Copy has gone missing"],
  "schedule.missed": ["warning", "Scheduled snapshot missed"],
  "drill.skipped": ["warning", "Drill could not run"],
  "upload.failed": ["warning", "Upload failed"],
  "upload.abandoned": ["bad", "Upload given up"],
  "maintenance.started": ["good", "Defragmentation started"],
  "maintenance.progress": ["good", "Still defragmenting"],
  "maintenance.finished": ["good", "Defragmentation finished"],
  "maintenance.deferred": ["warning", "Defragmentation put off"],
  "maintenance.failed": ["bad", "Defragmentation failed"],
  "alarm.raised": ["bad", "Alarm raised"],
  "alarm.cleared": ["good", "Alarm cleared"],
  "problem.opened": ["warning", "Problem opened"],
  "problem.closed": ["good", "Problem closed"],
  "notification.test": ["good", "Test notification"],
  "changes.recording": ["good", "Recording changes"],
  "changes.verified": ["good", "Drill of a moment passed"],
  "changes.gap": ["warning", "Gap in the recording"],
  "changes.damaged": ["bad", "Recorded changes damaged"],
} satisfies Record<Exclude<EventType, "health.changed">, [Tone, string]>;

const REASONS = new Map(
  Object.entries({
    Requested: "on request",
    BeyondRetention: "as retention no longer keeps it",
    LineageExpired: "as it is from a former lineage that has expired",
    BeyondUnsoundCount: "as newer unsound snapshots are kept",
    Startup: "as the agent started",
    Schedule: "on schedule",
    NoSpace: "to clear NOSPACE",
  }),
);

const CLUSTER_STATES = new Map<string, [Tone, string]>([
  ["Healthy", ["good", "Cluster is healthy"]],
  ["Degraded", ["warning", "Cluster is not healthy"]],
  ["NoQuorum", ["bad", "Cluster has no quorum"]],
  ["Alarm", ["bad", "Cluster takes no writes"]],
]);

function text(data: Data, key: string) {
  const value = data[key];
  return typeof value === "string" ? value : "";
}

function headingOf(type: string, data: Data): [Tone, string] {
  if (type === "health.changed") {
    const { ready, reason } = data;
    if (!("ready" in data)) return CLUSTER_STATES.get(text(data, "reason")) ?? ["unknown", "Cluster is not seen"];
    return [toneOfMember(ready, reason), `Member is ${ready ? "ready" : ready === false ? "not ready" : "not seen"}`];
  }
  const [tone, label] = (Object.hasOwn(WORDS, type) && WORDS[type]) || ["unknown", type.slice(0, 60)];
  if (data["neverUploaded"]) return ["warning", label];
  return [type === "problem.opened" && data["severity"] === "critical" ? "bad" : tone, label];
}

/** Releases before destinations name none, and had only the one that is now called s3. */
function placeOf({ data }: CloudEvent): string {
  const location = text(data, "location");
  const name = text(data, "destination") || (location === "" || location.startsWith("s3:") ? "s3" : "local");
  return name === "local" ? `the disk of ${data.node ?? "a node"}` : name;
}

/** `alike` are the events of one row, newest first. */
function sentenceOf(type: string, alike: [CloudEvent, ...CloudEvent[]]): string {
  const [{ data }] = alike;
  const [snapshot, reason, message, by] = ["snapshot", "reason", "message", "by"].map((key) => text(data, key));
  const places = [...new Set(alike.map(placeOf))].sort().join(" and ");
  const why = REASONS.get(reason ?? "") ?? reason;
  const size = (key: string) => formatSize(Number(data[key]) || 0);
  switch (type) {
    case "snapshot.saved":
    case "snapshot.verified":
      return `${snapshot}`;
    case "snapshot.uploaded":
      return `${snapshot}, to ${places}`;
    case "snapshot.deleted":
      return facts(
        `${snapshot}, from ${places}`,
        reason === "Requested" && by ? `as asked by ${by}` : why,
        alike.some((each) => each.data["neverUploaded"]) && "before it had reached any destination",
      ).join(", ");
    case "snapshot.pinned":
    case "snapshot.unpinned":
      return `${snapshot}, by ${by}${reason ? `: ${reason}` : ""}`;
    case "snapshot.missing":
      return `${snapshot} is no longer in ${places}, and etcdward did not delete it`;
    case "upload.failed":
    case "upload.abandoned":
      return `${snapshot}, to ${places}: ${message}`;
    case "snapshot.damaged":
      return `${snapshot}, in ${places}: ${message}`;
    case "maintenance.started":
    case "maintenance.progress":
      return `${why}`;
    case "maintenance.finished":
      return `The database went from ${size("sizeBefore")} to ${size("sizeAfter")}`;
    case "problem.closed":
      return `${reason} (${text(data, "id")}) is over`;
    case "health.changed":
      return data["ready"] ? "" : `${message}`;
    default:
      return facts(snapshot, message || reason).join(": ");
  }
}

export interface ReadEvent {
  sequence: number;
  /** Undefined for a message that is no event. */
  event: CloudEvent | undefined;
}

/** One deletion raises an event for each copy, and one save an event for each destination. */
function rowOf({ sequence, event }: ReadEvent) {
  if (!event || !["snapshot.deleted", "snapshot.uploaded"].includes(shortType(event))) return sequence;
  return JSON.stringify([event.type, ...["snapshot", "reason"].map((key) => text(event.data, key))]);
}

/** Both newest first. Only named fields are passed on, and at a bounded length. */
export function describeEvents(read: readonly ReadEvent[]): EventView[] {
  return [...Map.groupBy(read, rowOf).values()].map((row) => {
    const sequence = Math.min(...row.map((each) => each.sequence));
    const [event, ...earlier] = row.flatMap((each) => each.event ?? []);
    if (!event) {
      const state = { tone: "unknown", label: "Unreadable" } as const;
      return { sequence, time: null, type: "", state, node: null, message: "Not an event of this cluster", remedy: "" };
    }
    const type = shortType(event);
    const { data } = earlier.find((each) => each.data["neverUploaded"]) ?? event;
    const [tone, label] = headingOf(type, data);
    return {
      sequence,
      time: event.time,
      type: type.slice(0, 60),
      state: { tone, label },
      node: data.node,
      message: shorten(sentenceOf(type, [event, ...earlier])),
      // A problem's remedy stands in the list of problems, for as long as it applies.
      remedy: type.startsWith("problem.") ? "" : shorten(text(data, "remedy")),
    };
  });
}
