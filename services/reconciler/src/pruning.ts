import type { PruneHooks } from "@etcdward/backups";
import { readRoster } from "@etcdward/bus";
import { retentionCounts } from "@etcdward/config";
import { type CopyResult, OperatorError, type PruneRequest, usageError } from "@etcdward/contracts";
import { findStricterRule } from "@etcdward/policy";
import type { LeaderSession } from "./leader-session.ts";
import { recordDeletion } from "./places.ts";

/** The inventory follows each deletion, and only ever makes retention wait longer. */
export const pruneHooks = (session: LeaderSession, by: string): PruneHooks => ({
  // AWS dates a multipart object from the start of its upload, so its own date alone could shorten the grace.
  ageOf(copy, { nowMs }) {
    const enteredAt = session.inventory.get(copy)?.enteredAt;
    return Math.min(
      nowMs - Date.parse(copy.storedAt),
      enteredAt ? session.inventory.nowMs() - Date.parse(enteredAt) : 0,
    );
  },
  onRemoval: (result, reason) => recordDeletion(session, result, { reason, by }),
});

/** What retention should have deleted and could not. */
export function findStuck(results: readonly CopyResult[]): OperatorError | undefined {
  const stuck = results.filter(({ outcome }) => ["refused", "failed", "unreachable"].includes(outcome));
  const example = stuck.find(({ reason }) => reason !== "ObjectLocked") ?? stuck[0];
  if (!example) return undefined;
  const { location, message, reason = "Internal", remedy = "" } = example;
  return new OperatorError(`${stuck.length} could not be deleted, such as ${location}: ${message}`, { reason, remedy });
}

/** The services' policy is the one that applies. It must not delete what the caller's own settings would keep. */
export function requireAgreement({ config }: LeaderSession, { expected = {} }: PruneRequest) {
  const ours = retentionCounts(config);
  const rule = findStricterRule(ours, expected);
  if (!rule) return;
  throw usageError(
    `${rule.includes(".") ? rule : `retention.${rule}`} is ${expected[rule] ?? "all"} here but ${ours[rule]} in the services, which would delete more`,
    "Restart the services with the new settings, or add --direct to prune by these.",
  );
}

/** Finds what keeps retention from seeing snapshots that it should prune. */
export async function findBlindSpot({ bus, config, destinations }: LeaderSession): Promise<OperatorError | undefined> {
  const ours = destinations.map((each) => `${config.snapshot.series} in ${each.locationOf("")}`);
  const { agents } = await readRoster(bus);
  const theirs = agents
    .filter(({ fresh, backup }) => fresh && backup.schedule !== "off")
    .flatMap(({ backup: { series, destination, destinations: all } }) =>
      (all ? Object.values(all) : destination ? [destination] : []).map((location) => `${series} in ${location}`),
    )
    .find((each) => !ours.includes(each));
  if (!theirs) return undefined;
  return new OperatorError(`an agent schedules the series ${theirs}, and only ${ours.join(" and ")} is pruned`, {
    reason: "SettingsDiffer",
    remedy: "Give the agents and the reconciler the same snapshot.series, s3.bucket, s3.folder and destinations.",
  });
}
