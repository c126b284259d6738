// Installs the package as a user does, into a prefix that the world owns.
import { execFile } from "node:child_process";
import { cpSync, existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { program, ROOT } from "../harness/index.ts";

/** npm alone inherits the environment, which may say how to reach the registry. */
async function npm(cwd, ...args) {
  const PATH = `${dirname(realpathSync(program("node")))}:${process.env.PATH}`;
  const quiet = ["--no-audit", "--no-fund", "--no-update-notifier"];
  return (await promisify(execFile)("npm", [...args, ...quiet], { cwd, env: { ...process.env, PATH } })).stdout;
}

export async function pack(world) {
  const folder = world.folder("tarball");
  const [{ filename }] = JSON.parse(await npm(ROOT, "pack", "--json", "--pack-destination", folder));
  return join(folder, filename);
}

/** The URL of a repository that holds the working tree, committed or not. */
export async function gitUrl(world) {
  const folder = world.folder("repository");
  const git = async (cwd, ...args) => (await promisify(execFile)("git", args, { cwd, env: world.env })).stdout;
  for (const file of (await git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard")).split("\0"))
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file));
  await git(folder, "init");
  await git(folder, "add", ".");
  await git(folder, "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "--message", "Test");
  return `git+file://${folder}`;
}

export async function installGlobally(world, source, ...flags) {
  const prefix = world.folder("prefix");
  await npm(world.dir, "install", "--global", "--prefix", prefix, source, ...flags);
  return { bin: join(prefix, "bin"), lib: join(prefix, "lib"), home: join(prefix, "lib/node_modules/etcdward") };
}
