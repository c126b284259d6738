import { type CloudEvent, type EventType, type EventView, shortType, type Tone } from "@etcdward/contracts";
import { toneOfMember } from "./etcd.ts";

const LONGEST_TEXT = 600;

const TONES = new Map<string, Tone>(
  Object.entries({
    "snapshot.saved": "good",
    "snapshot.uploaded": "good",
    "snapshot.verified": "good",
    "snapshot.deleted": "good",
    "snapshot.failed": "bad",
    "snapshot.damaged": "bad",
    "snapshot.missing": "warning",
    "drill.skipped": "warning",
    "upload.failed": "warning",
    "upload.abandoned": "bad",
    "maintenance.started": "good",
    "maintenance.progress": "good",
    "maintenance.finished": "good",
    "maintenance.deferred": "warning",
    "maintenance.failed": "bad",
    "alarm.raised": "bad",
    "alarm.cleared": "good",
  } satisfies Record<Exclude<EventType, "health.changed">, Tone>),
);

function toneOf(type: string, data: CloudEvent["data"]): Tone {
  if (data["neverUploaded"]) return "warning";
  if (type !== "health.changed") return TONES.get(type) ?? "unknown";
  if ("ready" in data) return toneOfMember(data["ready"], data["reason"]);
  if (data["healthy"]) return "good";
  return data["writable"] === false ? "bad" : data["writable"] ? "warning" : "unknown";
}

/** One line for an event, or for a message that is none. Only named fields are passed on, and at a bounded length. */
export function describeEvent(sequence: number, event: CloudEvent | undefined): EventView {
  if (!event) {
    const message = "not an event of this cluster";
    return { sequence, time: null, state: { tone: "unknown", label: "unreadable" }, node: null, message };
  }
  const { data, time } = event;
  const type = shortType(event);
  const tone = toneOf(type, data);
  const parts = [data["snapshot"], data["reason"], tone !== "good" && data["message"], data["remedy"]];
  const text = parts.filter((part) => typeof part === "string").join(" · ");
  const message = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
  return { sequence, time, state: { tone, label: type.slice(0, 60) }, node: data.node, message };
}
