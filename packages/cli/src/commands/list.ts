import type { Config } from "@etcdward/config";
import {
  type Failure,
  formatSize,
  hasReason,
  type ListedSnapshot,
  type ListOutput,
  toFailure,
} from "@etcdward/contracts";
import { sleep } from "@etcdward/runtime";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { latestOf } from "../latest.ts";
import { listBelowUrl, listOwnStorage } from "../reading-storage.ts";
import { askServices, busRoute, openLocalMember } from "../route.ts";
import { table } from "../terminal.ts";

const CATCH_UP_MS = 1000;
const FIRST_PASS_MS = 3000;

/** The inventory, or the reason why storage has to be read instead. */
async function listInventory(
  invocation: Invocation,
  route: Config,
): Promise<{ output: ListOutput } | { fallBack: Failure }> {
  const { signal } = invocation;
  try {
    return await askServices(
      invocation,
      route,
      async (bus, { CatalogReader, eventsApplied, NO_RECONCILER, NOT_BUILT }) => {
        const reader = new CatalogReader(bus);
        let warnings = await reader.warnings();
        const building = () => warnings.includes(NOT_BUILT) && !warnings.includes(NO_RECONCILER);
        for (
          const deadline = performance.now() + FIRST_PASS_MS;
          building() && performance.now() < deadline;
          warnings = await reader.warnings()
        ) {
          await sleep(100, signal);
        }
        if (warnings.includes(NOT_BUILT)) return { fallBack: NOT_BUILT };
        if (!warnings.includes(NO_RECONCILER)) await eventsApplied(bus, CATCH_UP_MS, signal);
        return { output: await reader.list(signal) };
      },
    );
  } catch (error) {
    if (!hasReason(error, "BusUnreachable", "UnknownCluster", "JetStreamDisabled")) throw error;
    return { fallBack: toFailure(error) };
  }
}

async function listSnapshots(invocation: Invocation): Promise<ListOutput> {
  const { args, config, signal } = invocation;
  if (args[0] !== undefined) return listBelowUrl(args[0], config, signal);
  const route = await busRoute(invocation);
  const inventory = route && (await listInventory(invocation, route));
  if (inventory && "output" in inventory) return inventory.output;
  await using member = await openLocalMember(invocation);
  const output = await listOwnStorage(member, signal);
  if (!inventory) return output;
  const { reason, message } = inventory.fallBack;
  const remedy = `Listing ${member.folder ? "the bucket and " : ""}this node's folder directly instead; other nodes' local copies are not shown.`;
  return { ...output, warnings: [{ reason, message, remedy }] };
}

const copiesCell = ({ copies }: ListedSnapshot) =>
  copies
    .map(
      ({ location, state }) =>
        `${location.startsWith("s3:") ? "s3" : "local"}${state === "available" ? "" : ` (${state})`}`,
    )
    .join(", ");

const notesCell = ({ pinned, sound, origin, provenAt, encrypted, cluster }: ListedSnapshot) =>
  [
    pinned && "pinned",
    provenAt && "proven",
    encrypted && "encrypted",
    sound === false && "unsound",
    origin === "unknown" && "no manifest",
    origin === "k3s" && "from k3s",
    origin !== "etcdward" && cluster && "adopted",
  ]
    .filter(Boolean)
    .join(", ");

export async function run(invocation: Invocation<{ latest?: boolean }>) {
  const { args, terminal } = invocation;
  const output = await listSnapshots(invocation);
  if (invocation.options.latest) output.snapshots = [latestOf(output, invocation.loaded)];
  const { snapshots } = output;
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
  await terminal.result(output, () => (snapshots.length > 0 ? table(headings, snapshots.map(row)) : "No snapshots.\n"));
  for (const warning of output.warnings ?? []) terminal.problem("warning", warning);
  if (output.error)
    terminal.problem("error", { ...output.error, message: `only local copies are shown: ${output.error.message}` });
  return output.error ? EXIT.partial : EXIT.done;
}
