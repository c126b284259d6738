// Merges history files, evens them out between the destinations, and removes those that have served their time.
import type { Config } from "@etcdward/config";
import { toFailure } from "@etcdward/contracts";
import { planHistoryUpkeep } from "@etcdward/policy";
import type { Log } from "@etcdward/runtime";
import {
  clusterTag,
  type Destination,
  listHistoryFiles,
  packHistory,
  readHistoryFile,
  removeHistoryFile,
  type Scan,
  type StoredHistoryFile,
  writeHistoryFile,
} from "@etcdward/store";
import pMap from "p-map";

const AT_ONCE = 8;

interface Holder {
  destination: Destination;
  files: Map<string, StoredHistoryFile>;
  /** Nothing more is asked of a destination after its first failure. */
  failure?: unknown;
}

async function attempt<T>(holder: Holder, work: () => Promise<T>): Promise<T | undefined> {
  try {
    return holder.failure ? undefined : await work();
  } catch (error) {
    holder.failure ??= error;
    return undefined;
  }
}

const removeAll = (holder: Holder, names: readonly string[], signal: AbortSignal) =>
  pMap(
    names.filter((name) => holder.files.has(name)),
    (name) => attempt(holder, () => removeHistoryFile(holder.destination, name, signal)),
    { concurrency: AT_ONCE },
  );

/**
 * A file goes only once the same destination lists another that has all of its lines and more. So whatever other
 * merges run at the same time, and wherever one is cut off, each line is left in some file. Lines are not parsed, which
 * keeps a later release's intact. A file that is damaged everywhere stays as it is, for the report to count.
 */
async function merge(holders: readonly Holder[], targets: readonly Holder[], names: string[], signal: AbortSignal) {
  const readWhole = async (name: string) => {
    for (const holder of holders) {
      const file = holder.files.get(name);
      const found = file && (await attempt(holder, () => readHistoryFile(holder.destination, name, signal)));
      if (found?.whole) return [{ ...file, name, lines: found.lines } as StoredHistoryFile & { lines: string[] }];
    }
    return [];
  };
  const parts = (await pMap(names, readWhole, { concurrency: AT_ONCE })).flat();
  if (!parts[0]) return;
  const merged = packHistory(
    parts[0],
    parts.flatMap(({ lines }) => lines),
  );
  const replaced = parts.map(({ name }) => name).filter((name) => name !== merged.name);
  const replaceIn = async (holder: Holder) => {
    const { destination, files } = holder;
    const held = files.has(merged.name) ? await readHistoryFile(destination, merged.name, signal) : undefined;
    if (!held?.whole) await writeHistoryFile(destination, merged, signal);
    if (!replaced.some((name) => files.has(name))) return;
    if ((await listHistoryFiles(destination, signal, merged.name)).length > 0)
      await removeAll(holder, replaced, signal);
  };
  await Promise.all(targets.map((holder) => attempt(holder, () => replaceIn(holder))));
}

/**
 * For whoever prunes. With `into`, it only brings all of the history to that destination. It never fails: unmerged
 * history is as good, only slower to read.
 */
export async function keepUpHistory(
  { config, log }: { config: Config; log: Log },
  scans: readonly Scan[],
  signal: AbortSignal,
  into?: { destination: Destination; clusters: readonly string[] },
) {
  for (const tag of (into?.clusters ?? [config.cluster]).map(clusterTag)) {
    const held = scans.map((scan) => ({ ...scan, files: scan.history.filter((file) => file.tag === tag) }));
    const holders = held.map(({ destination, files }): Holder => ({
      destination,
      files: new Map(files.map((file) => [file.name, file])),
    }));
    const targets = holders.filter(({ destination }) => destination === (into?.destination ?? destination));
    const { expired, merges } = planHistoryUpkeep(held, into ? Infinity : config.history, { atOnce: Boolean(into) });
    for (const names of merges) {
      const isWanted = ({ failure, files }: Holder) => !failure && (names.length > 1 || !files.has(names[0] ?? ""));
      if (targets.some(isWanted)) await merge(holders, targets.filter(isWanted), names, signal);
    }
    await Promise.all(targets.map((holder) => removeAll(holder, [...expired], signal)));
    signal.throwIfAborted();
    for (const { destination, failure } of holders) {
      if (!failure) continue;
      const { message, ...details } = toFailure(failure);
      if (into) log.warn({ ...details, tell: true }, `the history may not have been copied whole: ${message}`);
      else log.info({ ...details, destination: destination.name }, `history was not merged: ${message}`);
    }
  }
}
