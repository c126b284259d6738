import { access, constants, lchown, lstat, mkdir, readdir, rename, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { codeOf, OperatorError, type SnapshotReport } from "@etcdward/contracts";
import { canRename, requireSpace } from "@etcdward/member";
import { exists, namesIn, syncFolder } from "@etcdward/runtime";
import { requireVersion, startProgram, type Tool } from "./programs.ts";
import { sweepWorkspaces, WORKSPACE_PREFIX } from "./workspace.ts";

/** etcdutl allocates two log files of 64 MB. */
const WAL_BYTES = 128 * 1024 ** 2;

/** etcdutl's flags of the same names. */
export interface Membership {
  name?: string | undefined;
  initialCluster?: string | undefined;
  initialClusterToken?: string | undefined;
  initialAdvertisePeerUrls?: string | undefined;
}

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
  report: SnapshotReport,
  revisionBump: number,
  workspace: string,
  reserveBytes: number,
) {
  if (report.clusterVersion)
    requireVersion(etcdutl, report.clusterVersion, `a snapshot of etcd ${report.clusterVersion.replace(/\.0$/, "")}`);
  if (revisionBump > 0) requireVersion(etcdutl, "3.5.10", "raising the revision", ", or add --no-bump-revision");
  await requireSpace(workspace, "the data directory", report.dbSize + WAL_BYTES, reserveBytes);
}

/** Has etcdutl build a data directory inside the workspace, and returns its path. */
export async function buildDataDir(
  etcdutl: Tool,
  snapshot: string,
  workspace: string,
  membership: Membership,
  revisionBump: number,
  signal: AbortSignal,
) {
  const built = join(workspace, "data");
  const flags = Object.entries(membership).flatMap(([key, value]) =>
    typeof value === "string" ? `--${key.replace(/[A-Z]/g, "-$&").toLowerCase()}=${value}` : [],
  );
  if (revisionBump > 0) flags.push(`--bump-revision=${revisionBump}`, "--mark-compacted");
  // Our own private file has just passed that very check.
  if (dirname(snapshot) === workspace) flags.push("--skip-hash-check");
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

/** One rename, which fails rather than replace anything. An existing folder keeps its owner, who gets the contents. */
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
  await rename(join(built, "member"), join(dataDir, "member"));
  await Promise.all([syncFolder(dataDir), syncFolder(dirname(dataDir)).catch(() => {})]);
}
