import { type CopyResult, hasReason, looksLikeSnapshot, toFailure } from "@etcdward/contracts";
import type { Folder } from "./folder.ts";

export type Verdict = Omit<CopyResult, "snapshot" | "location">;

/** Runs a change to the bucket's copy, and turns its verdict or its failure into that copy's line of the report. */
export async function reportOn(
  folder: Folder,
  name: string,
  signal: AbortSignal,
  change: () => Promise<Verdict>,
): Promise<CopyResult> {
  const verdict = await change().catch((error: unknown): Verdict => {
    signal.throwIfAborted();
    const unreachable = hasReason(error, "StoreUnreachable", "StoreTimeout", "StoreUnavailable");
    return { outcome: unreachable ? "unreachable" : "failed", ...toFailure(error) };
  });
  return { snapshot: name, location: folder.locationOf(name), ...verdict };
}

/** Other files may share the folder, and a mistyped name must not touch one. */
export const isSnapshot = async (folder: Folder, name: string, signal: AbortSignal) =>
  looksLikeSnapshot(name) || (await folder.readSidecar(name, "manifest", signal)) !== undefined;
