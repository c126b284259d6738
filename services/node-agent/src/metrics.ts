import { type Observation, type SaveResult } from "@etcdward/contracts";
import type { Member } from "@etcdward/member";
import type { Metrics } from "@etcdward/service";
import { type MemberProbes } from "./member-probes.ts";
import { type Scheduler } from "./scheduler.ts";
import type { Uploader } from "./uploader.ts";
import { type Watcher } from "./watcher.ts";

interface Parts {
  uploader: Uploader;
  scheduler: Scheduler;
  watcher: Watcher;
  probes: MemberProbes;
}

export function registerAgentMetrics(
  metrics: Metrics,
  member: Member,
  { uploader, scheduler, watcher, probes }: Parts,
) {
  const { node } = member.config;
  const ofDatabase = (
    name: string,
    help: string,
    read: (status: NonNullable<Observation["status"]>) => number | null,
  ) =>
    metrics.gauge(name, help, ["node"], () => {
      const status = watcher.observation?.status;
      const value = status ? read(status) : null;
      return value === null ? [] : [[{ node }, value]];
    });
  metrics.gauge("member_ready", "1 only on fresh evidence that the member is a working voter.", ["node"], () => [
    [{ node }, Number(probes.verdict.ready === true)],
  ]);
  ofDatabase(
    "db_quota_used_ratio",
    "The database's size against its quota.",
    ({ dbSize, quota }) => quota && dbSize / quota,
  );
  ofDatabase("db_size_bytes", "The database's size.", ({ dbSize }) => dbSize);
  ofDatabase("db_size_in_use_bytes", "What a defragmentation would leave of it.", ({ dbSizeInUse }) => dbSizeInUse);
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
