import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { lock, namesIn, tryLock } from "@etcdward/runtime";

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
