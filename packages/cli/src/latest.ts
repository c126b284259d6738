import type { Loaded } from "@etcdward/config";
import { type ListedSnapshot, type ListOutput, OperatorError, usageError } from "@etcdward/contracts";
import { chooseLatest } from "@etcdward/policy";

const describe = ({ name, cluster, revision }: ListedSnapshot) => `${name} (cluster ${cluster}, revision ${revision})`;

/** The snapshot that `latest` means. From a list that may be incomplete it gives an error, not a guess. */
export function latestOf({ snapshots, error, warnings = [] }: ListOutput, { config, sources }: Loaded): ListedSnapshot {
  const gap = error ?? warnings.find(({ reason }) => reason === "PassFailed" || reason === "NoReconciler");
  if (gap) throw new OperatorError(`cannot tell which snapshot is the latest: ${gap.message}`, gap);
  const latest = chooseLatest(snapshots.filter(({ cluster }) => !sources.has("cluster") || cluster === config.cluster));
  if (latest.kind === "found") return latest.snapshot;
  if (latest.kind === "none") {
    const unknown = snapshots.findLast(({ sound }) => sound === null);
    const hint = unknown ? `; those without a manifest, such as ${unknown.name}, must be named` : "";
    throw new OperatorError(`there is no sound snapshot that can be reached${hint}`, {
      reason: "NotFound",
      remedy: "See `etcdward list`, and choose one by name.",
    });
  }
  const candidates = latest.candidates.map(describe).join(", ");
  if (latest.reason === "SeveralClusters")
    throw usageError(
      `several clusters have a latest snapshot: ${candidates}`,
      "Give --cluster, or choose one by name.",
    );
  throw usageError(
    `etcd was wiped or restored, and an older snapshot holds a higher revision than the newest: ${candidates}`,
    "Choose one by name.",
  );
}
