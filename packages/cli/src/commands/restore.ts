import { resolve } from "node:path";
import { type SnapshotReport, usageError } from "@etcdward/contracts";
import { readKubeadmNode } from "@etcdward/distribution";
import { type Membership, prepareReset, restoreDataDir } from "@etcdward/recovery";
import { EXIT } from "../exit-codes.ts";
import { optionOf } from "../flags.ts";
import type { Invocation } from "../invocation.ts";
import { momentLines } from "../output/moment.ts";
import { stepLines } from "../output/steps.ts";
import { printable, type Terminal } from "../output/terminal.ts";
import { withReading } from "../reading.ts";

const ETCDUTL_FLAGS = ["name", "initial-cluster", "initial-advertise-peer-urls", "initial-cluster-token", "wal-dir"];
/** The flags that get a command to the snapshot. None holds a secret. */
const ACCESS_FLAGS = ["config", "s3-endpoint", "s3-region", "s3-ca-file", "identity-file"];
const LARGEST_BUMP = 1e15;

interface Options extends Membership {
  dataDir?: string;
  walDir?: string;
  skipHashCheck?: boolean;
  tokenFile?: string;
  file?: string;
  bumpRevision?: string | false;
  markCompacted?: boolean;
  dryRun?: boolean;
}

/** Undefined leaves the choice to the snapshot's content. */
function askedBump({ bumpRevision, markCompacted }: Options): number | "enough" | undefined {
  if (bumpRevision === undefined) return markCompacted ? "enough" : undefined;
  const bump = /^\d+$/.test(bumpRevision || "0") ? Number(bumpRevision) : Infinity;
  if (bump > LARGEST_BUMP)
    throw usageError(
      `--bump-revision must be a whole number up to ${LARGEST_BUMP}`,
      "Correct it and run the command again.",
    );
  if (bump === 0 && markCompacted)
    throw usageError("--mark-compacted needs the revision to be bumped", "Leave one of the two flags out.");
  return bump;
}

function describeBump({ revision, revisionBump }: { revision: number; revisionBump: number }): string[] {
  const raised = `The revision is raised by ${revisionBump}, to ${revision + revisionBump}, and marked compacted, so that clients list afresh.`;
  return revisionBump > 0 ? [raised] : [];
}

/** How either kind of restore ends: what was done, what to do next, and its warnings. */
async function report(terminal: Terminal, output: SnapshotReport & { nextSteps: string[] }, summary: string[]) {
  const steps = stepLines(output.nextSteps);
  await terminal.result(
    output,
    () => `${[...summary, ...momentLines(output), "", "Next:", ...steps].map(printable).join("\n")}\n`,
  );
  for (const warning of output.warnings) terminal.problem("warning", warning);
  return EXIT.done;
}

async function reset(invocation: Invocation<Options>, program: "k3s" | "rke2" | "talos") {
  const { config, loaded, options, terminal } = invocation;
  const stray = [...ETCDUTL_FLAGS, ...(program === "talos" ? ["data-dir", "token-file"] : [])].find(
    (flag) => options[optionOf(flag)] !== undefined,
  );
  if (stray)
    throw usageError(`--${stray} does not apply, since ${program} builds the data directory itself`, "Leave it out.");
  const bump = askedBump(options);
  const isStated = !loaded.sources.get("host.tokenFile")?.startsWith("distribution");
  const { output, tokenSource } = await withReading(invocation, (reading) =>
    prepareReset(reading, {
      program,
      dataDir: options.dataDir,
      tokenFile: options.tokenFile && resolve(options.tokenFile),
      configuredTokenFile: isStated ? config.host.tokenFile : undefined,
      file: options.file,
      bump,
    }),
  );
  return report(terminal, output, [
    `${output.dryRun ? "Would write" : "Wrote"} ${output.file} from ${output.location}: revision ${output.revision}, ${output.keys} keys.`,
    ...describeBump(output),
    ...(output.tokenChecked ? [`The token in ${tokenSource} is the one that it needs.`] : []),
  ]);
}

export async function run(invocation: Invocation<Options>) {
  const { config, options, terminal } = invocation;
  // A configured distribution gives way to a plain --data-dir.
  const distribution =
    options["distribution"] !== undefined || options.dataDir === undefined ? config.distribution : "none";
  if (distribution !== "none" && distribution !== "kubeadm") return reset(invocation, distribution);
  const node = distribution === "kubeadm" ? readKubeadmNode(config) : undefined;
  const dataDir = options.dataDir ?? (node && `${node.dataDir}-restored`);
  const walDir = options.walDir ?? (node?.walDir && `${node.walDir}-restored`);
  if (dataDir === undefined) throw usageError("--data-dir is required", "Name a new folder, or give --distribution.");
  if (options.tokenFile ?? options.file)
    throw usageError(
      "--token-file and --file are for k3s, RKE2 and Talos",
      "Give that --distribution, or leave them out.",
    );
  if (dataDir.trim() === "") throw usageError("--data-dir is empty", "Name a new folder.");
  if (node && walDir && !node.walDir)
    throw usageError(
      "--wal-dir is given, and etcd's manifest has none",
      "Leave it out, or add it to the manifest first.",
    );
  const accessFlags = ACCESS_FLAGS.flatMap((flag) => {
    const value = options[optionOf(flag)];
    return typeof value === "string" ? [`--${flag}`, value] : [];
  });
  const restore = {
    dataDir: resolve(dataDir),
    walDir: walDir ? resolve(walDir) : undefined,
    membership: options,
    bump: askedBump(options),
    accessFlags,
    kubeadm: node && { ...node, mayOnlyPrint: options.dataDir === undefined },
  };
  const output = await withReading(invocation, (reading) => restoreDataDir(reading, restore));

  const { dryRun, location, revision, keys } = output;
  const facts = `revision ${revision}, ${keys} keys.`;
  return report(terminal, output, [
    output.restoredHere
      ? `${dryRun ? "Would restore" : "Restored"} ${location} into ${output.dataDir}${output.walDir ? `, with its log in ${output.walDir}` : ""}: ${facts}`
      : `Checked ${location}: ${facts} Nothing was restored here, since ${config.node} is none of its members.`,
    ...describeBump(output),
  ]);
}
