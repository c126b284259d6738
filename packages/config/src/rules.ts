// Settings in the shape that the policies take them.
import { parseSchedule, type RetentionCounts, type RetentionRules, type Schedule } from "@etcdward/policy";
import type { Config } from "./complete.ts";

/** A disk is often etcd's own, so it keeps a plain count and no tiers. */
export function retentionRules(
  { cluster, retention, reconcile, snapshot }: Config,
  place: "bucket" | "disk",
  series = snapshot.series,
): RetentionRules {
  const { keep, hourly, daily, weekly, monthly } = retention;
  return {
    cluster,
    series,
    ...(place === "bucket"
      ? { keep, hourly, daily, weekly, monthly }
      : { keep: retention.local, hourly: 0, daily: 0, weekly: 0, monthly: 0 }),
    formerLineagesMs: retention.formerLineages,
    graceMs: reconcile.grace,
    timezone: snapshot.timezone,
  };
}

/** Undefined when that schedule is off. */
export function scheduleOf(config: Config, section: "snapshot" | "maintenance" | "drill"): Schedule | undefined {
  const { schedule } = config[section];
  return schedule === "off" ? undefined : parseSchedule(schedule, config.snapshot.timezone);
}

export function retentionCounts({
  retention: { keep, hourly, daily, weekly, monthly, local },
}: Config): RetentionCounts {
  return Object.fromEntries(
    Object.entries({ keep, hourly, daily, weekly, monthly, local }).map(([rule, count]) => [
      rule,
      count === "all" ? null : count,
    ]),
  );
}
