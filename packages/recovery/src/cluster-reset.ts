// `restore --distribution`: everything up to the point at which k3s, RKE2 or Talos has to do the rest itself.
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { rebuildDatabase } from "@etcdward/bbolt";
import { plainName, type ResetOutput } from "@etcdward/contracts";
import {
  findToken,
  type Program,
  readInstallation,
  requireToken,
  resetSteps,
  talosSteps,
} from "@etcdward/distribution";
import { requireSpace } from "@etcdward/node";
import { makeFolder } from "@etcdward/runtime";
import type { Opened } from "./opening.ts";
import { keepPlainFile, requireNewFile } from "./plain-file.ts";
import { Reader, type Reading } from "./reading.ts";
import { planBump, type Restore } from "./restore.ts";

const WRITE_STEP_BYTES = 32 * 1024 ** 2;

export interface Reset {
  program: Program | "talos";
  /** The distribution's own data-dir. */
  dataDir: string | undefined;
  /** As given on the command line, and in etcdward's own settings. */
  tokenFile: string | undefined;
  configuredTokenFile: string | undefined;
  file: string | undefined;
  bump: Restore["bump"];
}

/** The distributions' reset cannot raise the revision, so the file that it is given has that done already. */
async function raise({ path, report }: Opened, bump: number, workspace: string, { onProgress, signal }: Reading) {
  onProgress({ phase: "raising the revision", doneBytes: 0, totalBytes: 0 });
  const output = join(workspace, "raised.db");
  const { revision } = report;
  const checkSpace = () => requireSpace(workspace, "the file for the reset", WRITE_STEP_BYTES, 0);
  // etcd would discard the history as it starts.
  const job = { base: path, output, revision, compactAt: revision, raiseTo: revision + bump, checkSpace };
  await rebuildDatabase(job, signal);
  return output;
}

/** Writes the plain file. `check` sees the snapshot first, and throws to refuse it. */
async function prepareFile(
  reading: Reading,
  reset: Pick<Reset, "file" | "bump">,
  check?: (opened: Opened) => Promise<void>,
) {
  const { context, dryRun } = reading;
  const chosen = reset.file === undefined ? undefined : await requireNewFile(reset.file);
  // Not in k3s's snapshot folder, where it would be listed and pruned.
  const folder = chosen ? dirname(chosen) : context.layout.restored;
  if (!dryRun) makeFolder(folder);

  await using reader = await Reader.start(reading, dryRun ? undefined : folder);
  const opened = await reader.open();
  const { report, source } = opened;
  await check?.(opened);
  const { revisionBump, warnings } = await planBump(reading, reader, opened, reset.bump);
  const usual = join(folder, plainName(source.name));
  // Writing it anew also gives it the checksum that it may lack.
  const isRewritten = revisionBump > 0 || reading.trailer === "ignored";
  // A source that already lies there is never replaced.
  const file = chosen ?? (opened.path === usual && isRewritten ? `${usual}-raised` : usual);
  if (!dryRun && opened.path !== file) {
    const { workspace } = reader.opening;
    const plain = isRewritten ? await raise(opened, revisionBump, workspace, reading) : opened.path;
    if (!chosen) await rm(file, { force: true });
    await keepPlainFile(plain, workspace, file);
  }
  return { ...report, warnings: [...report.warnings, ...warnings], file, revisionBump, dryRun };
}

export async function prepareReset(
  reading: Reading,
  { program, dataDir, ...reset }: Reset,
): Promise<{ output: ResetOutput; tokenSource?: string | undefined }> {
  const { context, signal } = reading;
  if (program === "talos") {
    const prepared = await prepareFile(reading, reset);
    return {
      output: {
        ...prepared,
        distribution: program,
        tokenChecked: false,
        nextSteps: talosSteps(prepared.file, prepared),
      },
    };
  }
  const flags = new Map(dataDir ? [["data-dir", { value: dataDir, source: "--data-dir" }]] : []);
  const installation = readInstallation(program, context.config.host, process.env, flags);
  const token = findToken(installation, reset.tokenFile, reset.configuredTokenFile);
  let needed: string[] = [];
  const prepared = await prepareFile(reading, reset, async ({ report, source }) => {
    const recorded =
      source.manifest?.provenance ??
      source.copy?.provenance ??
      (await source.destination?.provenanceOf(source.name, signal));
    // The database is the authority. A label only says which token a file held at the time.
    needed = report.tokenHashes ?? (recorded?.tokenHash ? [recorded.tokenHash] : []);
    requireToken(source.name, needed, token);
  });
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
  const output: ResetOutput = {
    ...prepared,
    warnings: [...prepared.warnings, ...(tokenChecked ? [] : [unchecked])],
    distribution: program,
    tokenChecked,
    nextSteps: resetSteps(installation, prepared.file, token, prepared),
  };
  return { output, tokenSource: token?.source };
}
