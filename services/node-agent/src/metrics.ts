import type { SaveResult } from "@etcdward/contracts";
import type { Member } from "@etcdward/member";
import type { Metrics } from "@etcdward/service";
import { type Scheduler } from "./scheduler.ts";
import type { Uploader } from "./uploader.ts";

export function registerAgentMetrics(metrics: Metrics, member: Member, uploader: Uploader, scheduler: Scheduler) {
  metrics.gauge("snapshot_overdue", "1 when a slot has gone snapshot.overdueAfter without a stored snapshot.", [], () =>
    Number(scheduler.overdue),
  );
  metrics.gauge(
    "snapshot_last_success_timestamp_seconds",
    "When this node's newest snapshot in each location was taken.",
    ["location"],
    () => Object.entries(member.backlog.newest).map(([location, atMs]) => [{ location }, atMs / 1000]),
  );
  metrics.gauge("uploads_pending", "Local snapshots that have not reached the bucket.", ["state"], () =>
    ["waiting", "abandoned"].map((state) => [
      { state },
      uploader.waiting.filter(({ delivery }) => delivery.upload === state).length,
    ]),
  );
  const events = metrics.counter("agent_events_total", "Events that this agent has raised.", ["type", "reason"]);
  member.outbox.onEvent = ({ type, data }) => events.inc({ type, reason: "reason" in data ? data.reason : "" });
  const saves = metrics.seconds("save_duration_seconds", "From a save request to its answer.", ["outcome"]);
  return { onSave: ({ outcome }: SaveResult, seconds: number) => saves.observe({ outcome }, seconds) };
}
