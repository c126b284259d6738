import type { Recorder } from "@etcdward/changes";
import { type EventPayload, type Observation, type SaveResult } from "@etcdward/contracts";
import type { NodeContext, Uploader } from "@etcdward/node";
import type { Metrics } from "@etcdward/service";
import { type MemberProbes } from "./member-probes.ts";
import { type Scheduler } from "./scheduler.ts";
import { type MemberMonitor } from "./member-monitor.ts";

interface Parts {
  uploaders: Uploader[];
  scheduler: Scheduler;
  monitor: MemberMonitor;
  probes: MemberProbes;
  recorder: Recorder | undefined;
}

const STATES = ["waiting", "abandoned"];

function registerUploadMetrics(metrics: Metrics, uploaders: readonly Uploader[], scheduler: Scheduler) {
  const ofDestinations = uploaders.flatMap((uploader) => {
    const destination = uploader.backlog.destination?.name;
    return destination ? { destination, uploader, newest: uploader.backlog.newest } : [];
  });
  const newestMs = (where: "local" | "stored") =>
    Math.max(0, ...uploaders.map(({ backlog }) => backlog.newest[where] ?? 0)) || undefined;
  const pending = ({ waiting }: Uploader, state: string) =>
    waiting.filter((each) => each.state.upload === state && each.presumed !== "stored").length;

  metrics.gauge("snapshot_overdue", "1 when a slot has gone snapshot.overdueAfter without a stored snapshot.", [], () =>
    Number(scheduler.isOverdue(newestMs(ofDestinations.length > 0 ? "stored" : "local"))),
  );
  metrics.gauge(
    "snapshot_last_success_timestamp_seconds",
    "When this node's newest snapshot on its disk, and in any destination, was taken.",
    ["location"],
    () =>
      Object.entries({ local: newestMs("local"), s3: newestMs("stored") }).flatMap(([location, atMs]) =>
        atMs ? [[{ location }, atMs / 1000]] : [],
      ),
  );
  metrics.gauge("uploads_pending", "Uploads of local snapshots that are still to be made.", ["state"], () =>
    STATES.map((state) => [{ state }, uploaders.reduce((sum, each) => sum + pending(each, state), 0)]),
  );
  metrics.gauge(
    "destination_overdue",
    "1 when a slot has gone snapshot.overdueAfter without reaching it.",
    ["destination"],
    () =>
      ofDestinations.map(({ destination, newest }) => [{ destination }, Number(scheduler.isOverdue(newest.stored))]),
  );
  metrics.gauge(
    "destination_last_success_timestamp_seconds",
    "When this node's newest snapshot there was taken.",
    ["destination"],
    () =>
      ofDestinations.flatMap(({ destination, newest }) =>
        newest.stored ? [[{ destination }, newest.stored / 1000]] : [],
      ),
  );
  metrics.gauge(
    "destination_uploads_pending",
    "Local snapshots that have not reached it.",
    ["destination", "state"],
    () =>
      ofDestinations.flatMap(({ destination, uploader }) =>
        STATES.map((state): [Record<string, string>, number] => [{ destination, state }, pending(uploader, state)]),
      ),
  );
}

function registerRecorderMetrics(metrics: Metrics, recorder: Recorder) {
  metrics.gauge("changes_recorder", "1 on the agent that records.", [], () => Number(recorder.facts.isRecorder));
  metrics.gauge(
    "changes_recorded_until_timestamp_seconds",
    "Every write before this time is in a destination.",
    [],
    () => {
      const { recordedUntil } = recorder.facts;
      return recordedUntil ? Date.parse(recordedUntil) / 1000 : undefined;
    },
  );
  metrics.gauge(
    "changes_spool_bytes",
    "Segments on this disk that some destination lacks.",
    [],
    () => recorder.spool.bytes,
  );
}

export function registerAgentMetrics(
  metrics: Metrics,
  context: NodeContext,
  { uploaders, scheduler, monitor, probes, recorder }: Parts,
) {
  const { node } = context.config;
  const ofDatabase = (
    name: string,
    help: string,
    read: (status: NonNullable<Observation["status"]>) => number | null,
  ) =>
    metrics.gauge(name, help, ["node"], () => {
      const status = monitor.observation?.status;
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
  registerUploadMetrics(metrics, uploaders, scheduler);
  if (recorder) registerRecorderMetrics(metrics, recorder);
  const events = metrics.counter("agent_events_total", "Events that this agent has raised.", ["type", "reason"]);
  const saves = metrics.seconds("save_duration_seconds", "From a save request to its answer.", ["outcome"]);
  return {
    onEvent: ({ type, data }: EventPayload) => events.inc({ type, reason: "reason" in data ? data.reason : "" }),
    onSave: ({ outcome }: SaveResult, seconds: number) => saves.observe({ outcome }, seconds),
  };
}
