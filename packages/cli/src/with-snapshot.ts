import { access, constants } from "node:fs/promises";
import { tmpdir } from "node:os";
import type { Progress } from "@etcdward/contracts";
import type { Member } from "@etcdward/member";
import { openSnapshot, openWorkspace, type Source } from "@etcdward/recovery";
import { makeFolder } from "@etcdward/runtime";
import type { Invocation } from "./invocation.ts";
import { progressBars } from "./progress-bars.ts";
import { References } from "./references.ts";
import { openLocalMember } from "./route.ts";

export interface Bench {
  member: Member;
  source: Source;
  workspace: string;
  onProgress: (progress: Progress) => void;
  /** Checks the snapshot end to end, and gives the plain file. */
  open: () => ReturnType<typeof openSnapshot>;
}

/** stateDir is more often a real disk than the temporary folder is, but a rescue host may not allow it. */
async function usualPlace({ layout }: Member): Promise<string> {
  try {
    makeFolder(layout.work);
    await access(layout.work, constants.W_OK);
    return layout.work;
  } catch {
    return tmpdir();
  }
}

/** Finds the snapshot that the first argument names, and gives the work a private folder inside `place`, which it then removes. */
export async function withSnapshot<T>(
  invocation: Invocation,
  place: string | undefined,
  work: (bench: Bench) => Promise<T>,
  onFailure?: (error: unknown, source: Source) => T,
): Promise<T> {
  const { args, config, terminal, signal } = invocation;
  await using member = await openLocalMember(invocation);
  using references = new References(invocation, member);
  const source = await references.resolve(args[0] ?? "");
  await using workspace = await openWorkspace(place ?? (await usualPlace(member)), signal);
  using bars = progressBars(terminal, [source.name]);
  const onProgress = (progress: Progress) => bars.update(source.name, progress);
  // A look must not endanger a running etcd's disk. A restore or a fetch may use all that there is.
  const reserveBytes = place === undefined ? config.snapshot.diskReserve : 0;
  const open = () => openSnapshot(source, { config, workspace: workspace.folder, reserveBytes, onProgress }, signal);
  try {
    return await work({ member, source, workspace: workspace.folder, onProgress, open });
  } catch (cause) {
    const error = await references.withAlternative(cause, source);
    if (onFailure) return onFailure(error, source);
    throw error;
  }
}
