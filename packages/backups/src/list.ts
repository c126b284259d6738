// Lists snapshots straight from storage, with no bus and no inventory.
import {
  destinationUnreachable,
  iso,
  type ListedSnapshot,
  type ListOutput,
  OperatorError,
  toFailure,
  usageError,
} from "@etcdward/contracts";
import type { NodeContext } from "@etcdward/node";
import { buildCatalog, chooseLatest } from "@etcdward/policy";
import type { Scan } from "@etcdward/store";
import { ownPlaces } from "./own-disk.ts";
import { type Places, readPlaces, type View } from "./places.ts";
import { Urls } from "./urls.ts";

/** While any destination can be read, the others are warnings. With none, the list is only of the disks. */
export function toList({ copies, scans, failures, nowMs }: View): ListOutput {
  const snapshots = buildCatalog(copies, () => true, nowMs);
  const [first] = failures;
  if (!first) return { snapshots };
  if (scans.length === 0) return { snapshots, error: toFailure(first.error) };
  return {
    snapshots,
    warnings: failures.map(({ destination, error }) => destinationUnreachable(destination.name, toFailure(error))),
  };
}

const passedOverIn = (scans: readonly Scan[]) =>
  scans.flatMap(({ destination, passedOver }) =>
    passedOver.map(({ key, size, storedAtMs }) => ({
      location: destination.locationOf(key.slice(destination.prefix.length)),
      destination: destination.name,
      size,
      storedAt: iso(storedAtMs),
    })),
  );

const counted = (files: ReturnType<typeof passedOverIn>) => ({ passedOver: { count: files.length, files } });

/** This node's copies and the destinations'. */
export async function listStorage(context: NodeContext, signal: AbortSignal): Promise<ListOutput> {
  const view = await readPlaces(ownPlaces(context), signal);
  const [first] = view.failures;
  if (first && view.scans.length === 0 && view.copies.length === 0) throw first.error;
  const local = (await context.disk.passedOver().catch(() => [])).map((file) => ({ ...file, destination: "local" }));
  return { ...toList(view), ...counted([...passedOverIn(view.scans), ...local]) };
}

/** Everything at or below a URL. Each folder has a catalog of its own. */
export async function listUrl(context: NodeContext, url: string, signal: AbortSignal): Promise<ListOutput> {
  using urls = new Urls(context);
  const view = await urls.scan(url, signal);
  const { error, warnings } = toList({ ...view, copies: [] });
  if (error) throw view.failures[0]?.error;
  const folders = [...Map.groupBy(view.scans, ({ destination }) => destination.locationOf("")).values()];
  const snapshots = folders.flatMap((scans) =>
    buildCatalog(
      scans.flatMap(({ copies }) => [...copies.values()]),
      () => true,
      view.nowMs,
    ),
  );
  if (folders.length > 1) snapshots.sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
  return { snapshots, ...(warnings && { warnings }), ...counted(passedOverIn(view.scans)) };
}

const describe = ({ name, cluster, revision }: ListedSnapshot) => `${name} (cluster ${cluster}, revision ${revision})`;

/** The snapshot that `latest` means. From a list that no destination stands behind it gives an error, not a guess. */
export function latestOf(
  { snapshots, error, warnings = [] }: ListOutput,
  { config, isClusterStated }: Pick<Places, "config" | "isClusterStated">,
): ListedSnapshot {
  const gap = error ?? warnings.find(({ reason }) => reason === "PassFailed" || reason === "NoReconciler");
  if (gap) throw new OperatorError(`cannot tell which snapshot is the latest: ${gap.message}`, gap);
  const latest = chooseLatest(snapshots.filter(({ cluster }) => !isClusterStated || cluster === config.cluster));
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
