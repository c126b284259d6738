// `restore --distribution`: everything up to the point at which k3s or RKE2 has to do the rest itself.
import { rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { type ResetOutput, usageError } from "@etcdward/contracts";
import { findToken, type Program, readInstallation, requireToken, resetSteps } from "@etcdward/distribution";
import { layoutOf } from "@etcdward/member";
import { makeFolder } from "@etcdward/runtime";
import { EXIT } from "./exit-codes.ts";
import type { Invocation } from "./invocation.ts";
import { keepPlainFile, requireNewFile } from "./plain-file.ts";
import { reportRestore } from "./restore-steps.ts";
import { withSnapshot } from "./with-snapshot.ts";

const ETCDUTL_OPTIONS = [
  "name",
  "initialCluster",
  "initialAdvertisePeerUrls",
  "initialClusterToken",
  "bumpRevision",
  "markCompacted",
];

export async function reset(
  invocation: Invocation<{ dataDir?: string; tokenFile?: string; file?: string; dryRun?: boolean }>,
  program: Program,
) {
  const { config, loaded, options, terminal } = invocation;
  const stray = ETCDUTL_OPTIONS.find((option) => options[option] !== undefined);
  if (stray)
    throw usageError(
      `--${stray.replace(/[A-Z]/g, "-$&").toLowerCase()} does not apply, since ${program} builds the data directory itself`,
      "Leave it out.",
    );
  const dryRun = options.dryRun ?? false;
  const flags = new Map(options.dataDir ? [["data-dir", { value: options.dataDir, source: "--data-dir" }]] : []);
  const installation = readInstallation(program, config.host, process.env, flags);
  const isStated = !loaded.sources.get("host.tokenFile")?.startsWith("distribution");
  const token = findToken(
    installation,
    options.tokenFile && resolve(options.tokenFile),
    isStated ? config.host.tokenFile : undefined,
  );
  const chosen = options.file === undefined ? undefined : await requireNewFile(options.file);
  // Not in k3s's snapshot folder, where it would be listed and pruned.
  const folder = chosen ? dirname(chosen) : layoutOf(config).restored;
  if (!dryRun) makeFolder(folder);

  const output = await withSnapshot(
    invocation,
    dryRun ? undefined : folder,
    async ({ source, workspace, open }): Promise<ResetOutput> => {
      const opened = await open();
      const { report } = opened;
      const recorded =
        source.manifest?.provenance ??
        ("folder" in source ? await source.folder.provenanceOf(source.name, invocation.signal) : undefined);
      // The database is the authority. A label only says which token a file held at the time.
      const needed = report.tokenHashes ?? (recorded?.tokenHash ? [recorded.tokenHash] : []);
      requireToken(source.name, needed, token);
      const file = chosen ?? join(folder, source.name.replace(/(\.(zst|zip|gz|zlib))?(\.age)?$/, ""));
      if (!dryRun && opened.path !== file) {
        if (!chosen) await rm(file, { force: true });
        await keepPlainFile(opened.path, workspace, file);
      }
      const tokenChecked = token !== undefined && needed.length > 0;
      const unchecked = {
        reason: "TokenUnchecked",
        message:
          needed.length > 0
            ? `no server token was found, and it needs the one with the fingerprint ${needed.join(" or ")}`
            : "it does not say which server token it needs",
        remedy:
          needed.length > 0
            ? "Run this again with --token-file before you reset anything."
            : "Make sure that it is a snapshot of this cluster, and that the token has not been rotated since.",
      };
      return {
        ...report,
        warnings: [...report.warnings, ...(tokenChecked ? [] : [unchecked])],
        distribution: program,
        file,
        tokenChecked,
        nextSteps: resetSteps(installation, file, token, report),
        dryRun,
      };
    },
  );

  const summary = `${dryRun ? "Would write" : "Wrote"} ${output.file} from ${output.location}: revision ${output.revision}, ${output.keys} keys.`;
  const lines = [summary, ...(output.tokenChecked ? [`The token in ${token?.source} is the one that it needs.`] : [])];
  await reportRestore(terminal, output, lines);
  return EXIT.done;
}
