import { resolve } from "node:path";
import { type RestoreOutput, usageError } from "@etcdward/contracts";
import {
  buildDataDir,
  buildPlaceFor,
  findTool,
  type Membership,
  moveIntoPlace,
  requireEmpty,
  requireFit,
} from "@etcdward/recovery";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { meansLatest } from "../references.ts";
import { accessFlags, membersOf, nextSteps, reportRestore } from "../restore-steps.ts";
import { withSnapshot } from "../with-snapshot.ts";

/** etcd's own example: about a week of 1,500 writes a second. */
const KUBERNETES_BUMP = 1_000_000_000;
const LARGEST_BUMP = 1e15;

interface Options extends Membership {
  dataDir?: string;
  tokenFile?: string;
  file?: string;
  bumpRevision?: string | false;
  markCompacted?: boolean;
  dryRun?: boolean;
}

/** Undefined leaves the choice to the snapshot's content. */
function askedBump({ bumpRevision, markCompacted }: Options): number | undefined {
  const bump =
    bumpRevision === undefined
      ? markCompacted
        ? KUBERNETES_BUMP
        : undefined
      : /^\d+$/.test(bumpRevision || "0")
        ? Number(bumpRevision)
        : Infinity;
  if (bump !== undefined && bump > LARGEST_BUMP)
    throw usageError(
      `--bump-revision must be a whole number up to ${LARGEST_BUMP}`,
      "Correct it and run the command again.",
    );
  if (bump === 0 && markCompacted)
    throw usageError("--mark-compacted needs the revision to be bumped", "Leave one of the two flags out.");
  return bump;
}

/** Refuses now what etcdutl would refuse only after the download, and fills in the flag that the others imply. */
function readMembership(
  ref: string,
  { name, initialCluster, initialClusterToken, initialAdvertisePeerUrls }: Options,
): Membership {
  const members = membersOf(initialCluster);
  if (members.size > 1 && meansLatest(ref)) {
    throw usageError(
      "all members must restore the very same snapshot, and `latest` may differ between them",
      "Give a name: `etcdward list --latest` shows which it is now.",
    );
  }
  const own = name ?? "default";
  if (initialCluster !== undefined && !members.has(own))
    throw usageError(`--initial-cluster has no member named ${own}`, "Give this member's name with --name.");
  const peerUrls = initialAdvertisePeerUrls ?? members.get(own) ?? "http://localhost:2380";
  return {
    name: own,
    initialCluster:
      initialCluster ??
      peerUrls
        .split(",")
        .map((url) => `${own}=${url}`)
        .join(","),
    initialClusterToken,
    initialAdvertisePeerUrls: peerUrls,
  };
}

export async function run(invocation: Invocation<Options>) {
  const { args, config, options, terminal, signal } = invocation;
  const { distribution } = config;
  const isReset = options["distribution"] !== undefined || options.dataDir === undefined;
  if (isReset && (distribution === "k3s" || distribution === "rke2"))
    return (await import("../cluster-reset.ts")).reset(invocation, distribution);
  if (options.dataDir === undefined)
    throw usageError("--data-dir is required", "Name a new folder, or on k3s or RKE2 give --distribution.");
  if (options.tokenFile ?? options.file)
    throw usageError("--token-file and --file are for k3s and RKE2", "Give --distribution, or leave them out.");
  if (options.dataDir.trim() === "") throw usageError("--data-dir is empty", "Name a new folder.");
  const dataDir = resolve(options.dataDir);
  const dryRun = options.dryRun ?? false;
  const membership = readMembership(args[0] ?? "", options);
  const asked = askedBump(options);
  await requireEmpty(dataDir);
  const etcdutl = await findTool(config, "etcdutl", signal);

  const output = await withSnapshot(
    invocation,
    await buildPlaceFor(dataDir),
    async ({ workspace, onProgress, open }): Promise<RestoreOutput> => {
      const { path, report } = await open();
      // Clients have seen later revisions. Without the bump their caches would stay wrong, and nothing would say so.
      const revisionBump = asked ?? (report.kubernetes ? KUBERNETES_BUMP : 0);
      await requireFit(etcdutl, report, revisionBump, workspace, 0);
      onProgress({ phase: "building the data directory", doneBytes: 0, totalBytes: 0 });
      if (!dryRun)
        await moveIntoPlace(await buildDataDir(etcdutl, path, workspace, membership, revisionBump, signal), dataDir);
      const flags = [...(asked === undefined ? [] : ["--bump-revision", String(asked)]), ...accessFlags(options)];
      return { ...report, dataDir, revisionBump, nextSteps: nextSteps(report, dataDir, membership, flags), dryRun };
    },
  );

  const lines = [
    `${dryRun ? "Would restore" : "Restored"} ${output.location} into ${dataDir}: revision ${output.revision}, ${output.keys} keys.`,
    ...(output.revisionBump > 0
      ? [`The revision is raised by ${output.revisionBump} and marked compacted, so that clients list afresh.`]
      : []),
  ];
  await reportRestore(terminal, output, lines);
  return EXIT.done;
}
