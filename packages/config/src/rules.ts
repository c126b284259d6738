// Settings in the shape that the policies take them.
import { parseSchedule, type RetentionCounts, type RetentionRules, type Schedule } from "@etcdward/policy";
import type { Config } from "./complete.ts";
import type { DestinationSettings } from "./destinations.ts";

/** Without a destination, those of this node's disk. That is often etcd's own, so it keeps a plain count and no tiers. */
export function retentionRules(
  { cluster, retention, reconcile, snapshot }: Config,
  destination: DestinationSettings | undefined,
  series = snapshot.series,
): RetentionRules {
  const onDisk = { ...retention, keep: retention.local, hourly: 0, daily: 0, weekly: 0, monthly: 0 };
  const { keep, hourly, daily, weekly, monthly, formerLineages } = destination?.retention ?? onDisk;
  return {
    cluster,
    series,
    keep,
    hourly,
    daily,
    weekly,
    monthly,
    formerLineagesMs: formerLineages,
    graceMs: reconcile.grace,
    timezone: snapshot.timezone,
  };
}

/** Undefined when that schedule is off. */
export function scheduleOf(config: Config, section: "snapshot" | "maintenance" | "drill"): Schedule | undefined {
  const { schedule } = config[section];
  return schedule === "off" ? undefined : parseSchedule(schedule, config.snapshot.timezone);
}

/** By key: `retention.` is left off the general rules, and each named destination's have their whole key. */
export function retentionCounts({ retention, destinations }: Config): RetentionCounts {
  const countsOf = ({ keep, hourly, daily, weekly, monthly }: DestinationSettings["retention"], prefix: string) =>
    Object.entries({ keep, hourly, daily, weekly, monthly }).map(([rule, count]) => [prefix + rule, count] as const);
  const named = destinations.filter(({ name }) => name !== "s3");
  const counts = [
    ...countsOf(retention, ""),
    ["local", retention.local] as const,
    ...named.flatMap((each) => countsOf(each.retention, `${each.section}.retention.`)),
  ];
  return Object.fromEntries(counts.map(([rule, count]) => [rule, count === "all" ? null : count]));
}
