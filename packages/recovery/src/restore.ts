// A REF becomes a plain file, or a new data directory.
import { dirname } from "node:path";
import type { Source } from "@etcdward/backups";
import { type Outline, outlineDatabase } from "@etcdward/bbolt";
import { type Failure, type RestoreOutput, usageError } from "@etcdward/contracts";
import type { KubeadmNode } from "@etcdward/distribution";
import { bumpAbove } from "@etcdward/policy";
import {
  buildDataDir,
  buildPlaceFor,
  discardBuild,
  moveIntoPlace,
  moveLog,
  requireEmpty,
  requireFit,
  requireWalDir,
} from "./data-dir.ts";
import { HeadStart } from "./head-start.ts";
import { completeMembership, type Membership, membershipIn } from "./membership.ts";
import { nextSteps, nextStepsUnderKubeadm } from "./next-steps.ts";
import { keepPlainFile, requireNewFile } from "./plain-file.ts";
import { findTool } from "./programs.ts";
import { Reader, type Reading } from "./reading.ts";

export async function fetchSnapshot(reading: Reading, given: string) {
  const file = await requireNewFile(given);
  await using reader = await Reader.start(reading, dirname(file));
  const { path, report } = await reader.open();
  if (!reading.dryRun) await keepPlainFile(path, reader.opening.workspace, file);
  return { ...report, file, dryRun: reading.dryRun };
}

export interface Restore {
  dataDir: string;
  membership: Membership;
  /** A number, or `enough` to get above every known revision. By default Kubernetes data gets `enough`, and other 0. */
  bump: number | "enough" | undefined;
  /** What another member's command needs, to get to the same snapshot. */
  accessFlags: string[];
  walDir?: string | undefined;
  /** The members then come from the snapshot, unless `membership` lists them. */
  kubeadm?: KubeadmNode & { mayOnlyPrint: boolean };
}

/** The highest revision that the snapshot's cluster is known to have reached, in any place and any lineage. */
async function highestKnown({ context }: Reading, reader: Reader, source: Source) {
  const { copies, failures, recordedRevision } = await reader.references.surroundings(source);
  const cluster = (source.manifest ?? source.copy?.adoption)?.cluster ?? context.config.cluster;
  const revision = copies.reduce(
    (highest, { manifest }) => (manifest?.cluster === cluster ? Math.max(highest, manifest.etcd.revision) : highest),
    recordedRevision,
  );
  const warnings = failures.map(({ destination, error }): Failure => ({
    reason: "RevisionUnchecked",
    message: `destination ${destination.name} may hold a higher revision than was found: ${error.message}`,
    remedy: "If this cluster was restored before, choose a higher --bump-revision, and the same on every member.",
  }));
  return { revision, warnings };
}

/** How far to raise the revision, and any warnings about that. */
export async function planBump(
  reading: Reading,
  reader: Reader,
  { report, source }: { report: Outline; source: Source },
  bump: Restore["bump"],
) {
  // Clients have seen later revisions. Without the bump their caches would stay wrong, and nothing would say so.
  const wanted = bump ?? (report.kubernetes ? "enough" : 0);
  const known = wanted === 0 ? { revision: 0, warnings: [] } : await highestKnown(reading, reader, source);
  const revisionBump = wanted === "enough" ? bumpAbove(report.revision, known.revision) : wanted;
  const warnings = wanted === "enough" ? [...known.warnings] : [];
  if (report.revision + revisionBump <= known.revision)
    warnings.push({
      reason: "RevisionGoesBack",
      message: `it is restored at revision ${report.revision + revisionBump}, and this cluster has been at ${known.revision}`,
      remedy: `Unless other members already have this bump, restore again with --bump-revision ${bumpAbove(report.revision, known.revision)}.`,
    });
  return { revisionBump, warnings };
}

/** Under kubeadm, where the flags leave it open. */
function membersOfSnapshot({ context }: Reading, report: Outline, { membership: given, kubeadm }: Restore) {
  const own = {
    name: given.name ?? context.config.node,
    peerUrls: given.initialAdvertisePeerUrls ?? kubeadm?.peerUrls,
    initialClusterToken: given.initialClusterToken,
  };
  const found = membershipIn(report, own);
  if (found.membership.name === undefined && (given.name !== undefined || !kubeadm?.mayOnlyPrint))
    throw usageError(
      `${own.name} is none of the snapshot's members, which are ${found.membership.initialCluster}`,
      "Give this node's name there with --name, or the new members with --initial-cluster.",
    );
  return found;
}

export async function restoreDataDir(reading: Reading, restore: Restore): Promise<RestoreOutput> {
  const { context, dryRun, onProgress, signal } = reading;
  const { dataDir, walDir, bump, kubeadm } = restore;
  const skipsHashCheck = reading.trailer === "ignored";
  const given = { ...restore.membership, name: restore.membership.name ?? (kubeadm && context.config.node) };
  const stated = kubeadm && given.initialCluster === undefined ? undefined : completeMembership(reading, given);
  await requireEmpty(dataDir);
  if (walDir) await requireWalDir(walDir, dataDir);
  const etcdutl = await findTool(context.config, "etcdutl", signal);
  await using reader = await Reader.start(reading, await buildPlaceFor(dataDir));
  const { workspace } = reader.opening;
  const planFor = async (path: string, report: Outline, source: Source) => {
    const { membership, warnings: doubts } = stated
      ? { membership: stated, warnings: [] }
      : membersOfSnapshot(reading, report, restore);
    const { revisionBump, warnings } = await planBump(reading, reader, { report, source }, bump);
    const { clusterVersion, dbSize } = report;
    return { build: { path, membership, revisionBump, clusterVersion, dbSize }, warnings: [...warnings, ...doubts] };
  };
  type Build = Awaited<ReturnType<typeof planFor>>["build"];
  await using building = new HeadStart(
    async (build: Build, stop) => {
      const { path, membership, revisionBump } = build;
      await requireFit(etcdutl, build, revisionBump, workspace, 0);
      if (dryRun || membership.name === undefined) return undefined;
      return buildDataDir(etcdutl, path, workspace, membership, revisionBump, stop, skipsHashCheck);
    },
    signal,
    () => discardBuild(workspace),
  );
  // etcdutl works in the private folder while the pages are checked. Whatever is wrong here shows again below.
  const { path, report, source } = await reader.open({
    begin: (plain, from) =>
      outlineDatabase(plain)
        .then((outline) => planFor(plain, outline, from))
        .then(
          ({ build }) => building.guess(build),
          () => {},
        ),
    abandon: () => building.abandon(),
  });
  const { build, warnings } = await planFor(path, report, source);
  const { membership, revisionBump } = build;
  const restoredHere = membership.name !== undefined;
  if (restoredHere && !dryRun) onProgress({ phase: "building the data directory", doneBytes: 0, totalBytes: 0 });
  const built = await building.finish(build);
  if (built) {
    if (walDir) await moveLog(built, dataDir, walDir, signal);
    await moveIntoPlace(built, dataDir);
  }
  // Members that work the bump out by themselves could know of different snapshots.
  const flags = [
    ...(bump === undefined && revisionBump === 0 ? [] : ["--bump-revision", String(revisionBump)]),
    ...(report.moment?.timeline ? ["--timeline", report.moment.timeline] : []),
    ...(skipsHashCheck ? ["--skip-hash-check"] : []),
    ...restore.accessFlags,
  ];
  const done = { report, dataDir, walDir, membership, revisionBump, flags };
  const steps = kubeadm ? nextStepsUnderKubeadm(done, kubeadm, dryRun ? undefined : membership.name) : nextSteps(done);
  return {
    ...report,
    warnings: [...report.warnings, ...warnings],
    dataDir,
    walDir,
    restoredHere,
    revisionBump,
    nextSteps: steps,
    dryRun,
  };
}
