// Two clusters that share a folder, a node name and a schedule give their snapshots the same names.
import { type Copy, type Failure, shellWord } from "@etcdward/contracts";
import { groupCopies } from "@etcdward/policy";
import type { Places } from "./places.ts";

export const clusterOf = (group: readonly Copy[]) =>
  group.flatMap(({ manifest, adoption }) => (manifest ?? adoption)?.cluster ?? [])[0];

const isOnDisk = (group: readonly Copy[]) => group.some(({ holder }) => holder !== null);

/** Splits the copies of one name into those of the snapshot that the caller can mean, and the others. */
export function claim({ config, isClusterStated }: Pick<Places, "config" | "isClusterStated">, named: readonly Copy[]) {
  const groups = groupCopies(named);
  const isOurCluster = (group: Copy[]) => (clusterOf(group) ?? config.cluster) === config.cluster;
  let candidates = groups.filter((group) => !isClusterStated || isOurCluster(group) || isOnDisk(group));
  for (const isBetter of [isOnDisk, isOurCluster])
    if (candidates.some(isBetter)) candidates = candidates.filter(isBetter);
  const own = candidates.length === 1 ? (candidates[0] ?? []) : [];
  return { own, others: named.filter((copy) => !own.includes(copy)) };
}

/** Why a copy of the right name is left alone. */
export function notOurs({ config }: Pick<Places, "config">, copy: Copy): Failure {
  const cluster = clusterOf([copy]) ?? config.cluster;
  return cluster === config.cluster
    ? {
        reason: "NameTaken",
        message: `${copy.location} is a different snapshot of the same name`,
        remedy: "Give each cluster its own name and folder. To read that one, give its URL.",
      }
    : {
        reason: "OtherCluster",
        message: `${copy.location} is a snapshot of cluster "${cluster}", not of "${config.cluster}"`,
        remedy: `If that is the one you mean, add --direct --cluster ${shellWord(cluster)}.`,
      };
}
