// Settings that are legal, but probably not what was meant.
import { statSync } from "node:fs";
import { type Failure, formatDuration, formatSize } from "@etcdward/contracts";
import { nextSlots } from "@etcdward/policy";
import type { DestinationRetention } from "./destinations.ts";
import type { Loaded } from "./load.ts";
import { scheduleOf } from "./rules.ts";
import { COUNTS, settingOf } from "./settings.ts";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const SLOTS_EXAMINED = 100;

const isLoopback = (url: string) => /^(127\.[\d.]+|localhost|\[::1\])$/.test(new URL(url).hostname);

/** Each set of retention rules that is in force, by the section that holds it. */
function retentionsOf({ config, sources }: Loaded): Map<string, DestinationRetention> {
  if (config.destinations.length === 0) return new Map([["retention", config.retention]]);
  return new Map(
    config.destinations.map(({ section, retention }) => {
      const isOwn = Object.keys(COUNTS).some((rule) => sources.has(`${section}.retention.${rule}`));
      return [isOwn ? `${section}.retention` : "retention", retention];
    }),
  );
}

export function adviseOn(loaded: Loaded, nowMs: number): Failure[] {
  const { config, sources, file } = loaded;
  const { etcd, s3, destinations, snapshot, retention, reconcile } = config;
  const advice: Failure[] = [];
  const warn = (when: unknown, reason: string, message: string, remedy: string) =>
    when && advice.push({ reason, message, remedy });

  const strayKey = [...sources.keys()].find((key) => key.startsWith("s3."));
  warn(
    destinations.length === 0,
    "NoBucket",
    `${strayKey ? `${strayKey} is set but ` : ""}s3.bucket is not set, so snapshots are lost with this node`,
    "Set s3.bucket, or add a destination under destinations.",
  );
  warn(
    destinations.length > 0 && strayKey && !s3.bucket,
    "UnusedS3Settings",
    `${strayKey} is set but s3.bucket is not, and no other destination takes settings from that section`,
    "Set s3.bucket, or move the setting to the destination that it is for.",
  );
  warn(
    destinations.length > 0 && !sources.has("cluster"),
    "NoClusterName",
    "cluster is not set, so services refuse to start with a destination",
    "Set cluster to a name that no other cluster uses.",
  );
  for (const destination of destinations) {
    if (destination.type === "directory") continue;
    const { section, endpoint } = destination;
    warn(
      endpoint && /^http:/i.test(endpoint) && !isLoopback(endpoint),
      "PlainHttp",
      `${section}.endpoint is plain HTTP, and a snapshot holds every Secret of the cluster`,
      "Use https.",
    );
    if (destination.type !== "s3") continue;
    warn(
      destination.skipTlsVerify,
      "UnverifiedTls",
      `${section}.skipTlsVerify is set, so anybody on the way can pose as the store`,
      `Set ${section}.caFile instead.`,
    );
    warn(
      /^(GLACIER|DEEP_ARCHIVE)$/.test(destination.storageClass ?? ""),
      "ColdStorage",
      `${section}.storageClass is ${destination.storageClass}, where objects take hours to get back`,
      "Choose a storage class that can be read at once.",
    );
  }
  warn(
    etcd.certFile && etcd.endpoint.startsWith("http:"),
    "UnusedCertificate",
    "etcd.certFile is set, but etcd.endpoint is plain HTTP",
    "Use https:// in etcd.endpoint.",
  );

  const schedule = scheduleOf(config, "snapshot");
  warn(
    !schedule,
    "NoSchedule",
    "snapshot.schedule is off, so snapshots are taken only on request",
    "Set snapshot.schedule.",
  );
  if (schedule) {
    const slots = nextSlots(schedule, nowMs, SLOTS_EXAMINED);
    const gaps = slots.slice(1).map((slotMs, index) => slotMs - (slots[index] ?? 0));
    const [shortestMs, longestMs] = [Math.min(...gaps), Math.max(...gaps)];
    warn(
      shortestMs < 5 * MINUTE_MS,
      "FrequentSchedule",
      `snapshot.schedule "${snapshot.schedule}" takes snapshots ${formatDuration(shortestMs)} apart`,
      'For every 12 hours write "0 */12 * * *": a * in the first field means every minute, or with six fields every second.',
    );
    warn(
      longestMs > 8 * 24 * HOUR_MS,
      "RareSchedule",
      `snapshot.schedule leaves up to ${formatDuration(longestMs)} between snapshots`,
      "The fields are minute, hour, day, month and weekday.",
    );
    const meanMs = gaps.reduce((sum, gap) => sum + gap, 0) / gaps.length;
    for (const [section, { keep, hourly, daily, weekly, monthly }] of retentionsOf(loaded)) {
      warn(
        hourly > 0 && shortestMs > HOUR_MS,
        "TierFinerThanSchedule",
        `${section}.hourly is set, but snapshots are at least ${formatDuration(shortestMs)} apart`,
        `It keeps that many restore points. Use ${section}.keep, or take snapshots hourly.`,
      );
      const spanMs =
        keep === "all" || daily + weekly + monthly > 0 ? Infinity : Math.max(keep * meanMs, hourly * HOUR_MS);
      warn(
        spanMs < 24 * HOUR_MS,
        "ShortRetention",
        `${section} reaches back only about ${formatDuration(spanMs)}, so a fault noticed next morning has no backup from before it`,
        `Add ${section}.daily, or raise ${section}.keep.`,
      );
    }
  }
  warn(
    retention.local === "all",
    "UnboundedDisk",
    "retention.local is all, so the disk fills until snapshots are refused",
    "Set retention.local to a number.",
  );
  warn(
    snapshot.series === "on-demand",
    "SharedSeries",
    "snapshot.series is on-demand, so manual snapshots are pruned automatically too",
    "Give the schedule a series of its own.",
  );
  warn(
    snapshot.diskReserve < 100 * 1024 ** 2,
    "SmallReserve",
    `snapshot.diskReserve is only ${formatSize(snapshot.diskReserve)}`,
    "A size without a unit is in bytes. etcd alone allocates 64 MB for each log file.",
  );
  warn(
    reconcile.grace < 10_000,
    "ShortGrace",
    `reconcile.grace is only ${formatDuration(reconcile.grace)}`,
    "Leave at least 10s for listings that lag.",
  );
  warn(
    config.history < 24 * HOUR_MS,
    "ShortHistory",
    `history is only ${formatDuration(config.history)}`,
    "The unit m is minutes; three months is 90d.",
  );

  const inline = [...sources].find(([key, source]) => settingOf(key)?.secret && source.startsWith(`${file}:`))?.[0];
  const mode = inline && file ? (statSync(file, { throwIfNoEntry: false })?.mode ?? 0) : 0;
  warn(
    mode & 0o004,
    "ReadableSecret",
    `${file} holds ${inline}, and every user can read it`,
    `Run chmod 600 on it, or use ${inline}File.`,
  );
  return advice;
}
