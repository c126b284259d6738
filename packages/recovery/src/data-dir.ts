import { access, constants, cp, lchown, lstat, mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { codeOf, OperatorError, type SnapshotReport, usageError } from "@etcdward/contracts";
import { canRename, openWorkspace, requireSpace, sweepWorkspaces, WORKSPACE_PREFIX } from "@etcdward/node";
import { exists, namesIn, syncFolder } from "@etcdward/runtime";
import type { Membership } from "./membership.ts";
import { requireVersion, startProgram, type Tool } from "./programs.ts";

/** etcdutl allocates two log files of 64 MB. */
const WAL_BYTES = 128 * 1024 ** 2;

export async function requireEmpty(dataDir: string) {
  const isDangling = !(await exists(dataDir).catch(() => true)) && (await lstat(dataDir).catch(() => undefined));
  const entries = isDangling
    ? ["a link that leads nowhere"]
    : await namesIn(dataDir).catch((error: unknown) =>
        codeOf(error) === "ENOTDIR" ? ["a file"] : Promise.reject(error),
      );
  // A fresh file system has the first, and a restore that was killed may have left the second.
  const [present] = entries.filter((name) => name !== "lost+found" && !name.startsWith(WORKSPACE_PREFIX));
  if (present === undefined) return;
  throw new OperatorError(
    `${dataDir} is not an empty folder (it has ${present}), and restore never touches existing data`,
    {
      reason: "DataDirNotEmpty",
      remedy: "Restore into a new folder, and swap the two when that has succeeded.",
    },
  );
}

/** Where to build, so that one rename puts the result in place: beside the folder, or inside it if it is a mount of its own. */
export async function buildPlaceFor(dataDir: string): Promise<string> {
  // A restore that was killed may have built in any of these.
  for (let folder = dataDir; folder !== dirname(folder); folder = dirname(folder))
    await sweepWorkspaces(folder).catch(() => {});
  let parent = dirname(dataDir);
  while (!(await exists(parent))) parent = dirname(parent);
  if (!(await exists(dataDir))) return parent;
  const writable = await access(parent, constants.W_OK).then(
    () => true,
    () => false,
  );
  return writable && (await canRename(parent, dataDir)) ? parent : dataDir;
}

export async function requireFit(
  etcdutl: Tool,
  report: Pick<SnapshotReport, "clusterVersion" | "dbSize">,
  revisionBump: number,
  workspace: string,
  reserveBytes: number,
) {
  if (report.clusterVersion)
    requireVersion(etcdutl, report.clusterVersion, `a snapshot of etcd ${report.clusterVersion.replace(/\.0$/, "")}`);
  if (revisionBump > 0) requireVersion(etcdutl, "3.5.10", "raising the revision", ", or add --no-bump-revision");
  await requireSpace(workspace, "the data directory", report.dbSize + WAL_BYTES, reserveBytes);
}

const buildIn = (workspace: string) => join(workspace, "data");

export const discardBuild = (workspace: string) => rm(buildIn(workspace), { recursive: true, force: true });

/** Has etcdutl build a data directory inside the workspace, and returns its path. */
export async function buildDataDir(
  etcdutl: Tool,
  snapshot: string,
  workspace: string,
  membership: Membership,
  revisionBump: number,
  signal: AbortSignal,
  skipsHashCheck = false,
) {
  const built = buildIn(workspace);
  const flags = Object.entries(membership).flatMap(([key, value]) =>
    typeof value === "string" ? `--${key.replace(/[A-Z]/g, "-$&").toLowerCase()}=${value}` : [],
  );
  if (revisionBump > 0) flags.push(`--bump-revision=${revisionBump}`, "--mark-compacted");
  // Our own private file gets that very check from us.
  if (skipsHashCheck || dirname(snapshot) === workspace) flags.push("--skip-hash-check");
  const program = startProgram(
    etcdutl.path,
    ["snapshot", "restore", snapshot, `--data-dir=${built}`, ...flags],
    signal,
  );
  const code = await program.exited;
  signal.throwIfAborted();
  if (code === 0 && (await exists(join(built, "member/snap/db")))) return built;
  throw new OperatorError(`etcdutl could not build the data directory: ${program.complaint()}`, {
    reason: "RestoreFailed",
    remedy: "Nothing was changed. --initial-cluster must list --name with exactly its --initial-advertise-peer-urls.",
  });
}

/** One rename for each entry, `member` last. An existing folder keeps its owner, who gets the contents. */
export async function moveIntoPlace(built: string, dataDir: string) {
  await requireEmpty(dataDir);
  // Only the folder itself is private: etcd's user has to get to it.
  await mkdir(dirname(dataDir), { recursive: true });
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const { uid, gid } = await stat(dataDir);
  for (const entry of await readdir(built, { recursive: true })) {
    // etcdutl does not flush everything that it writes.
    await syncFolder(join(built, entry));
    if (process.getuid?.() === 0 && uid !== 0) await lchown(join(built, entry), uid, gid);
  }
  for (const name of (await readdir(built)).sort((a, b) => Number(a === "member") - Number(b === "member")))
    await rename(join(built, name), join(dataDir, name));
  await Promise.all([syncFolder(dataDir), syncFolder(dirname(dataDir)).catch(() => {})]);
}

const isWithin = (folder: string, path: string) => !/^\.\.(\/|$)/.test(relative(folder, path));

export async function requireWalDir(walDir: string, dataDir: string) {
  if (isWithin(walDir, dataDir))
    throw usageError("--wal-dir is the data directory, or holds it", "Give the log a folder of its own.");
  await requireEmpty(walDir);
}

/** Call before the rest is moved, so that a data directory never stands without its log. It may be on another disk. */
export async function moveLog(built: string, dataDir: string, walDir: string, signal: AbortSignal) {
  const log = join(built, "member/wal");
  if (isWithin(dataDir, walDir)) {
    const inside = join(built, relative(dataDir, walDir));
    await mkdir(dirname(inside), { recursive: true });
    return rename(log, inside);
  }
  await using workspace = await openWorkspace(await buildPlaceFor(walDir), signal);
  const copy = join(workspace.folder, "wal");
  await cp(log, copy, { recursive: true });
  await rm(log, { recursive: true });
  await moveIntoPlace(copy, walDir);
}
