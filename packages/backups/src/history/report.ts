// What happened to a cluster's backups, from the destinations alone.
import type { Config } from "@etcdward/config";
import {
  configError,
  type Failure,
  formatDuration,
  iso,
  type ReportOutput,
  secondsInName,
  toFailure,
  toOperatorError,
  usageError,
} from "@etcdward/contracts";
import { recipientLabel } from "@etcdward/node";
import { buildReport, type Fact } from "@etcdward/policy";
import { clusterTag, type Destination } from "@etcdward/store";
import { askEach } from "../asking.ts";
import {
  describing,
  type Holdings,
  NO_LOCK,
  parseRecords,
  readHoldings,
  readLocks,
  readMetadata,
  snapshotsIn,
} from "./reading.ts";

interface Asking {
  config: Config;
  destinations: readonly Destination[];
  /** If not, the one cluster that the destinations hold is meant. */
  isClusterStated: boolean;
}

const count = (amount: number, thing: string) => `${amount} ${thing}${amount === 1 ? "" : "s"}`;

function chooseCluster({ config, isClusterStated }: Asking, found: readonly string[]) {
  if (isClusterStated || found.includes(config.cluster)) return config.cluster;
  if (found.length <= 1) return found[0] ?? config.cluster;
  throw usageError(`the destinations hold several clusters: ${found.join(", ")}`, "Choose one with --cluster.");
}

async function copiesIn(holdings: Holdings, known: ReadonlyMap<string, Fact[]>, cluster: string, signal: AbortSignal) {
  const { destination } = holdings;
  // Another tool's snapshot names no cluster, and is shown as it may need a key too.
  const ours = snapshotsIn(holdings).filter(
    ([name, object]) => (describing(known.get(name), object)?.cluster ?? cluster) === cluster,
  );
  const locks = await readLocks(destination, ours, signal);
  return ours.map(([snapshot, object]): ReportOutput["copies"][number] => {
    const described = describing(known.get(snapshot), object);
    const encrypted = described?.encrypted ?? snapshot.endsWith(".age");
    return {
      snapshot,
      destination: destination.name,
      location: destination.locationOf(snapshot),
      createdAt: described?.at ?? iso((secondsInName(snapshot) ?? 0) * 1000 || object.storedAtMs),
      size: object.size,
      encrypted,
      recipients: encrypted ? (described?.recipients ?? null) : [],
      ...(locks.get(snapshot) ?? NO_LOCK),
    };
  });
}

function warningsOn(
  { cluster, from, to, destinations, history }: Omit<ReportOutput, "warnings">,
  { historyMs, damagedFiles, clusters }: { historyMs: number; damagedFiles: string[]; clusters: string[] },
): Failure[] {
  const before = history.since ? `History begins at ${history.since}.` : "There is no history yet.";
  return [
    ...destinations.flatMap(({ name, location, error }) =>
      error
        ? {
            reason: "DestinationUnreachable",
            message: `destination ${name}, ${location}, cannot be read, so its copies are not in this report: ${error.message}`,
            remedy: error.remedy,
          }
        : [],
    ),
    history.damagedRecords > 0 && {
      reason: "DamagedRecords",
      message: `${count(history.damagedRecords, "record")} cannot be read, being damaged or of a later release${damagedFiles[0] ? `; see ${damagedFiles.slice(0, 3).join(", ")}` : ""}`,
      remedy: "The rest was used. If another destination has the same record undamaged, nothing is missing.",
    },
    history.fromMetadata > 0 && {
      reason: "BeforeHistory",
      message: `history has no record of ${history.fromMetadata} of the entries, as for the time before a release that keeps it, so manifests and tombstones were used`,
      remedy: `${before} Manifests and tombstones do not show failures, missed slots, or how long a drill took.`,
    },
    Date.parse(to) - Date.parse(from) > historyMs + 60_000 && {
      reason: "BeyondHistory",
      message: `history is kept for ${formatDuration(historyMs)}, so before that only the snapshots that are left may be known, and gaps may look longer than they were`,
      remedy: "Raise `history` to report on longer periods.",
    },
    clusters.length > 0 &&
      !clusters.includes(cluster) && {
        reason: "OtherCluster",
        message: `the destinations hold no snapshot of cluster "${cluster}", only of ${clusters.join(", ")}`,
        remedy: "Choose one with --cluster.",
      },
  ].filter((warning) => warning !== false);
}

/** Any one destination is enough. The others are named in `destinations` and `warnings` if they cannot be read. */
export async function reportOnBackups(
  asking: Asking,
  sinceMs: number | undefined,
  signal: AbortSignal,
): Promise<ReportOutput> {
  const { config, destinations, isClusterStated } = asking;
  if (destinations.length === 0)
    throw configError("history is kept in the destinations, and none is set", "Set s3.bucket or destinations.");
  const toMs = Date.now();
  const fromMs = Math.max(0, sinceMs ?? toMs - config.history);
  if (fromMs > toMs) throw usageError("--since is in the future", "Give a time in the past, such as 30d.");

  const tag = isClusterStated ? clusterTag(config.cluster) : undefined;
  const { answers, failures } = await askEach(destinations, (each, scope) => readHoldings(each, tag, scope), signal);
  const holdings = answers.map(({ value }) => value);
  /** One destination after another, so that what several hold is read once. */
  const inEach = async (read: (held: Holdings) => Promise<void>) => {
    for (const held of holdings) {
      if (failures.some(({ destination }) => destination === held.destination)) continue;
      await read(held).catch((error: unknown) => {
        signal.throwIfAborted();
        failures.push({ destination: held.destination, error: toOperatorError(error) });
      });
    }
    if (failures.length === destinations.length) throw failures[0]?.error;
  };

  const { records, damagedRecords, damagedFiles } = parseRecords(holdings);
  let [facts, unreadable]: [Fact[], number] = [records, 0];
  const bySnapshot = () => Map.groupBy(facts, (fact) => ("snapshot" in fact ? fact.snapshot : ""));
  await inEach(async (held) => {
    const found = await readMetadata(held, bySnapshot(), fromMs, signal);
    facts = facts.concat(found.facts);
    unreadable += found.unreadable;
  });
  const clustersWith = (isWanted: (fact: Fact) => boolean) =>
    [...new Set(facts.filter(isWanted).map((fact) => fact.cluster))].sort();
  const clusters = clustersWith(({ kind }) => kind === "stored");
  const cluster = chooseCluster(asking, clusters.length > 0 ? clusters : clustersWith(() => true));
  const [known, copies] = [bySnapshot(), new Map<Destination, ReportOutput["copies"]>()];
  await inEach(async (held) => void copies.set(held.destination, await copiesIn(held, known, cluster, signal)));

  const report = buildReport({
    fromMs,
    toMs,
    facts: facts.filter((fact) => fact.cluster === cluster),
    copies: [...copies.values()].flat().sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt)),
    configuredRecipients: config.encryption.recipients.map(recipientLabel),
    isComplete: failures.length === 0,
  });
  const own = records.filter((record) => record.cluster === cluster);
  const output = {
    cluster,
    from: iso(fromMs),
    to: iso(toMs),
    ...report,
    destinations: destinations.map((each) => {
      const error = failures.find(({ destination }) => destination === each)?.error;
      const held = copies.get(each)?.length ?? null;
      return {
        name: each.name,
        location: each.locationOf(""),
        copies: held,
        ...(error && { error: toFailure(error) }),
      };
    }),
    history: {
      since: own.reduce<string | null>((oldest, { at }) => (oldest && oldest < at ? oldest : at), null),
      records: own.length,
      damagedRecords: damagedRecords + unreadable,
      fromMetadata: [report.saves, report.drills, report.pins, report.deletions]
        .flat()
        .filter((each) => each.fromMetadata).length,
    },
  };
  return { ...output, warnings: warningsOn(output, { historyMs: config.history, damagedFiles, clusters }) };
}
