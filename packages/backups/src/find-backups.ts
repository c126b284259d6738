// Finds backups that are not in the folder which the settings name, as on a rescue host that knows only a bucket.
import { variableOf } from "@etcdward/config";
import { type Copy, type Failure, type ListOutput, shellWord } from "@etcdward/contracts";
import { buildCatalog } from "@etcdward/policy";
import { Scope } from "@etcdward/runtime";
import { type Destination, type Scan, scanTree } from "@etcdward/store";
import { toList } from "./list.ts";
import { type Places, readPlaces, type View } from "./places.ts";

/** The bucket may hold millions of other objects. */
const SEARCH_MS = 10_000;

export interface FoundBackups extends ListOutput {
  /** Whose backups count: `cluster`, or where that is not set, the only cluster that has any. */
  cluster: string;
  /** The places as they are configured. */
  view: View;
}

/** Every folder of each destination that has no folder set, and no snapshot at its top. */
async function searchBelow(scans: readonly Scan[], signal: AbortSignal) {
  using patience = new Scope(signal, SEARCH_MS);
  const bare = scans.filter(({ destination, copies }) => destination.prefix === "" && copies.size === 0);
  const ended = await Promise.allSettled(bare.map(({ destination }) => scanTree(destination, "", patience.signal)));
  signal.throwIfAborted();
  return {
    folders: ended.flatMap((each) => (each.status === "fulfilled" ? each.value : [])),
    isComplete: ended.every(({ status }) => status === "fulfilled"),
  };
}

function noneFound(cluster: string, others: readonly string[], scans: readonly Scan[], isComplete: boolean): Failure {
  const places = scans.map(({ destination }) => destination.locationOf("")).join(", ");
  const found = others.length > 0 ? `, only those of ${others.map((each) => `"${each}"`).join(", ")}` : "";
  return {
    reason: "NoBackupFound",
    message: `found no backup of cluster "${cluster}" in ${places}${found}${isComplete ? "" : "; not every folder there could be searched"}`,
    remedy: found
      ? "If one of those is this cluster, give its name with --cluster."
      : "If its backups are elsewhere, set the destination's folder, as with ETCDWARD_S3_FOLDER. If it has none yet, run `etcdward save`.",
  };
}

/** Warns, with where it looked, if the destinations hold none. */
export async function findBackups(places: Places, signal: AbortSignal): Promise<FoundBackups> {
  const { config, isClusterStated } = places;
  const view = await readPlaces(places, signal);
  const listed = toList(view);
  const { folders, isComplete } = await searchBelow(view.scans, signal);
  const snapshots = [
    ...listed.snapshots,
    ...folders.flatMap(({ copies }) => buildCatalog([...copies.values()], () => true, view.nowMs)),
  ];
  if (folders.length > 0) snapshots.sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));

  const stored = snapshots.filter(({ copies }) => copies.some(({ destination }) => destination !== "local"));
  const clusters = [...new Set(stored.flatMap(({ cluster }) => cluster ?? []))].sort();
  const cluster = (!isClusterStated && clusters.length === 1 && clusters[0]) || config.cluster;
  const found = { ...listed, snapshots, cluster, view };
  if (view.scans.length === 0 || clusters.includes(cluster)) return found;
  return { ...found, warnings: [...(listed.warnings ?? []), noneFound(cluster, clusters, view.scans, isComplete)] };
}

/** Says in which other folder of a bucket or container another tool's series lies, and how to adopt it there. */
export async function findSeriesElsewhere(
  destinations: readonly Destination[],
  series: string,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  using patience = new Scope(signal, SEARCH_MS);
  for (const own of destinations.filter(({ settings }) => settings.type !== "directory")) {
    const folders = await scanTree(own, "", patience.signal).catch(() => []);
    signal.throwIfAborted();
    const isTheirs = ({ name, manifest }: Copy) => !manifest && name.startsWith(`${series}-`);
    const found = folders.flatMap(({ destination, copies }) =>
      destination.prefix !== own.prefix && copies.values().some(isTheirs) ? destination : [],
    );
    const [first] = found;
    if (!first) continue;
    const [key, folder] = [`${own.settings.section}.folder`, shellWord(first.prefix.replace(/(.)\/$/, "$1") || "/")];
    const there = (command: string) =>
      `\`${own.name === "s3" ? "" : `${variableOf(key)}=${folder} `}etcdward ${command} --series ${series} --direct${own.name === "s3" ? ` --s3-folder ${folder}` : ""}\``;
    return {
      reason: "NotFound",
      message: `the snapshots named ${series}-<node>-<seconds> are in ${found
        .slice(0, 10)
        .map((each) => each.locationOf(""))
        .join(" and ")}, and ${key} leads to ${own.locationOf("")}`,
      remedy: `If they are this cluster's, run ${there("adopt")}. The services prune only their own folder, so use ${there("prune")} for that one.`,
    };
  }
  return undefined;
}
