import { latestOf, listUrl } from "@etcdward/backups";
import { formatSize, type ListedSnapshot, type ListOutput } from "@etcdward/contracts";
import { filterSnapshots } from "@etcdward/policy";
import { EXIT } from "../exit-codes.ts";
import { momentFlag } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { listSnapshots } from "../listing.ts";
import { table } from "../output/terminal.ts";
import { openLocalNode } from "../route.ts";

interface Options {
  latest?: boolean;
  all?: boolean;
  series?: string;
  node?: string[];
  since?: string;
  before?: string;
  pinned?: boolean;
}

async function list(invocation: Invocation<Options>): Promise<ListOutput> {
  const { args, options, signal } = invocation;
  if (args[0] === undefined) return listSnapshots(invocation, options.all);
  await using context = await openLocalNode(invocation);
  return await listUrl(context, args[0], signal);
}

const copiesCell = ({ copies }: ListedSnapshot) =>
  copies
    .map(({ destination, state, damaged, archived }) => {
      const marks = [damaged && "damaged", archived && "archived", state !== "available" && state].filter(Boolean);
      return `${destination}${marks.length > 0 ? ` (${marks.join(", ")})` : ""}`;
    })
    .join(", ");

function passedOverLines({ count, files }: NonNullable<ListOutput["passedOver"]>): string {
  const summary = `Passed over ${count === 1 ? "1 file that does not look like a snapshot" : `${count} files that do not look like snapshots`}`;
  const rows = files?.map(({ location, size, storedAt }) => [
    location,
    formatSize(size),
    storedAt.replace(/\.\d+Z$/, "Z"),
  ]);
  return rows
    ? `\n${summary}:\n${table(["LOCATION", "SIZE", "STORED"], rows)}`
    : `${summary}; --all shows ${count === 1 ? "it" : "them"}.\n`;
}

const notesCell = ({ pinned, pin, sound, origin, provenAt, encrypted, cluster }: ListedSnapshot) =>
  [
    pinned && (pin?.reason ? `pinned (${pin.reason})` : "pinned"),
    provenAt && "proven",
    encrypted && "encrypted",
    sound === false && "unsound",
    origin === "unknown" && "no manifest",
    origin === "k3s" && "from k3s",
    origin !== "etcdward" && cluster && "adopted",
  ]
    .filter(Boolean)
    .join(", ");

export async function run(invocation: Invocation<Options>) {
  const { args, config, loaded, options, terminal } = invocation;
  const filter = {
    series: options.series,
    nodes: options.node,
    sinceMs: momentFlag("--since", options.since, config.snapshot.timezone),
    beforeMs: momentFlag("--before", options.before, config.snapshot.timezone),
    pinned: options.pinned,
  };
  const { passedOver, ...output } = await list(invocation);
  const none = output.snapshots.length > 0 ? `No snapshots match, of ${output.snapshots.length}.\n` : "No snapshots.\n";
  output.snapshots = filterSnapshots(output.snapshots, filter);
  if (options.latest) output.snapshots = [latestOf(output, { config, isClusterStated: loaded.sources.has("cluster") })];
  const shown = passedOver?.count
    ? { count: passedOver.count, files: options.all ? passedOver.files : undefined }
    : undefined;
  const { snapshots, warnings = [] } = output;
  const showCluster = args.length > 0 || new Set(snapshots.flatMap(({ cluster }) => cluster ?? [])).size > 1;
  const row = (snapshot: ListedSnapshot) => [
    args.length > 0 ? snapshot.copies[0]?.location : snapshot.name,
    ...(showCluster ? [snapshot.cluster] : []),
    snapshot.node,
    snapshot.createdAt.replace(/\.\d+Z$/, "Z"),
    formatSize(snapshot.size),
    snapshot.revision,
    copiesCell(snapshot),
    notesCell(snapshot),
  ];
  const headings = [
    args.length > 0 ? "LOCATION" : "NAME",
    ...(showCluster ? ["CLUSTER"] : []),
    "NODE",
    "CREATED",
    "SIZE",
    "REVISION",
    "COPIES",
    "NOTES",
  ];
  await terminal.result(
    { ...output, ...(shown && { passedOver: shown }) },
    () => (snapshots.length > 0 ? table(headings, snapshots.map(row)) : none) + (shown ? passedOverLines(shown) : ""),
  );
  for (const warning of warnings) terminal.problem("warning", warning);
  if (output.error)
    terminal.problem("error", { ...output.error, message: `only local copies are shown: ${output.error.message}` });
  return output.error ? EXIT.partial : EXIT.done;
}
