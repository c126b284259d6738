import { createHash } from "node:crypto";
import { access, constants, rename, rmdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { codeOf } from "@etcdward/contracts";
import { makeFolder } from "@etcdward/runtime";
import type { Layout } from "./layout.ts";

/**
 * The places for a snapshot while it is written, best first. It must be on the snapshot folder's own mount to be
 * renamed into it. Folders outside stateDir are named for it, so that no node sweeps another's files.
 */
export function stagingFolders({ temporary, snapshots }: Layout): string[] {
  const own = `.etcdward-tmp-${createHash("sha256").update(temporary).digest("hex").slice(0, 8)}`;
  return [temporary, join(dirname(snapshots), own), join(snapshots, own)];
}

/** Equal device numbers prove nothing between bind mounts. Linux checks the mounts before it looks for the file. */
export async function canRename(from: string, to: string): Promise<boolean> {
  if ((await stat(from)).dev !== (await stat(to)).dev) return false;
  return rename(join(from, ".absent"), join(to, ".absent")).then(
    () => true,
    (error: unknown) => codeOf(error) === "ENOENT",
  );
}

/** Disposing removes a folder made outside stateDir, once it is empty again. */
export async function openStaging(layout: Layout): Promise<{ folder: string } & AsyncDisposable> {
  const [own = "", beside = "", inside = ""] = stagingFolders(layout);
  makeFolder(layout.snapshots);
  makeFolder(own);
  if (await canRename(own, layout.snapshots)) return { folder: own, async [Symbol.asyncDispose]() {} };
  const mayWriteBeside = await access(dirname(beside), constants.W_OK).then(
    () => true,
    () => false,
  );
  const folder = mayWriteBeside && (await canRename(dirname(beside), layout.snapshots)) ? beside : inside;
  makeFolder(folder);
  return { folder, [Symbol.asyncDispose]: () => rmdir(folder).catch(() => {}) };
}
