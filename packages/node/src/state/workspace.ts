import { access, constants, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { lock, makeFolder, namesIn, tryLock } from "@etcdward/runtime";
import type { Layout } from "./layout.ts";

export const WORKSPACE_PREFIX = ".etcdward-work-";

/** Each holds a decrypted snapshot, so one whose owner was killed must not stay. */
export async function sweepWorkspaces(parent: string) {
  for (const name of (await namesIn(parent)).filter((each) => each.startsWith(WORKSPACE_PREFIX))) {
    try {
      // An empty one may be another's, a moment before it takes its lock.
      if (!(await namesIn(join(parent, name))).some((file) => file !== "lock")) continue;
      using held = tryLock(join(parent, name, "lock"));
      if (held) await rm(join(parent, name), { recursive: true, force: true });
    } catch {
      // Another user's.
    }
  }
}

/** stateDir is more often a real disk than the temporary folder is, but a rescue host may not allow it. */
export async function usualWorkPlace({ work }: Layout): Promise<string> {
  try {
    makeFolder(work);
    await access(work, constants.W_OK);
    return work;
  } catch {
    return tmpdir();
  }
}

/** A 0700 folder inside `parent`, removed on disposal. */
export async function openWorkspace(
  parent: string,
  signal: AbortSignal,
): Promise<{ folder: string } & AsyncDisposable> {
  await sweepWorkspaces(parent);
  const folder = await mkdtemp(join(parent, WORKSPACE_PREFIX));
  const cleanUp = new AsyncDisposableStack();
  cleanUp.defer(() => rm(folder, { recursive: true, force: true }));
  cleanUp.use(await lock(join(folder, "lock"), signal));
  return Object.assign(cleanUp, { folder });
}
