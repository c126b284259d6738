// The released etcdward, built from this repository's history. `node test/harness/release.ts` prints its path.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { lock } from "@etcdward/runtime";
import { ROOT } from "./world.ts";

export const RELEASE = "5ba68d1bac6a931c2339b088866f65144f383cd5";
const RELEASES = join(ROOT, ".tools/releases");
const LONGEST_BUILD_MS = 600_000;

// Unlike a world's processes, these inherit the environment: pnpm needs the machine's registry settings.
const run = promisify(execFile);
const git = (...args) => run("git", ["-C", ROOT, ...args]);

async function requireCommit(commit) {
  await git("cat-file", "-e", `${commit}^{commit}`).catch((cause) => {
    throw new Error(
      `cannot build release ${commit.slice(0, 7)}: git does not find that commit in ${ROOT}. ` +
        "Work in a full clone; in a shallow one, run `git fetch --unshallow`.",
      { cause },
    );
  });
}

function shareTools(checkout) {
  mkdirSync(join(checkout, ".tools"), { recursive: true });
  symlinkSync("../../../bin", join(checkout, ".tools/bin"));
}

/** Runs the release's own scripts/setup, and keeps only what its bin/etcdward needs. `home` appears whole or not at all. */
async function build(commit, home) {
  const [source, built] = [`${home}.source`, `${home}.built`];
  for (const folder of [source, built]) {
    rmSync(folder, { recursive: true, force: true });
    shareTools(folder);
  }
  await git("archive", "--output", join(source, "source.tar"), commit);
  await run("tar", ["-xf", "source.tar"], { cwd: source });
  await run(join(source, "scripts/setup"), { timeout: LONGEST_BUILD_MS });
  for (const name of ["bin", "dist", "package.json"]) renameSync(join(source, name), join(built, name));
  rmSync(source, { recursive: true });
  renameSync(built, home);
}

/** A `command` for a Host. The first call builds the release; other processes wait for that build. */
export async function releaseCommand(commit = RELEASE) {
  const home = join(RELEASES, commit.slice(0, 7));
  if (!existsSync(home)) {
    await requireCommit(commit);
    using _ = await lock(`${home}.lock`, AbortSignal.timeout(LONGEST_BUILD_MS));
    if (!existsSync(home)) await build(commit, home);
  }
  return [join(home, "bin/etcdward")];
}

if (import.meta.main) {
  try {
    console.log(...(await releaseCommand()));
  } catch (error) {
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  }
}
