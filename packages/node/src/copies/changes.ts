import { type ChangeRequest, type CopyResult, iso, type Note, type Pin, toFailure } from "@etcdward/contracts";
import { lock } from "@etcdward/runtime";
import { applyNote, removePin } from "@etcdward/store";
import type { NodeContext } from "../context.ts";
import { localSubject, removeLocalCopy } from "./removal.ts";

export const pinOf = ({ at = iso(Date.now()), by, reason }: ChangeRequest, snapshot: string): Pin => ({
  version: 1,
  snapshot,
  at,
  by,
  ...(reason && { reason }),
});

async function setLocalPin(
  context: NodeContext,
  name: string,
  request: ChangeRequest,
  signal: AbortSignal,
): Promise<CopyResult> {
  const { disk, layout } = context;
  const subject = localSubject(context, name);
  if (!(await disk.copyOf(name))) return { ...subject, outcome: "not-found" };
  try {
    using _ = await lock(layout.locks.copies, signal);
    if (!(await disk.has(name))) return { ...subject, outcome: "not-found" };
    const isPin = request.action === "pin";
    if (!request.dryRun)
      await (isPin
        ? disk.writeSidecar(name, "pin", pinOf(request, name))
        : removePin(disk, name, endsOf(request, name), signal));
    return { ...subject, outcome: isPin ? "pinned" : "unpinned" };
  } catch (error) {
    signal.throwIfAborted();
    return { ...subject, outcome: "failed", ...toFailure(error) };
  }
}

export const endsOf = ({ ends = {} }: ChangeRequest, name: string) => (Object.hasOwn(ends, name) && ends[name]) || [];

/** Carries out a request on this node's copies. */
export async function changeLocalCopies(context: NodeContext, request: ChangeRequest, signal: AbortSignal) {
  const { action, by, dryRun } = request;
  const results: CopyResult[] = [];
  for (const name of request.names) {
    results.push(
      await (action === "delete"
        ? removeLocalCopy(context, name, { by, reason: "Requested", dryRun }, signal)
        : setLocalPin(context, name, request, signal)),
    );
  }
  return results;
}

/** Records on this node's copies what is known of their snapshots elsewhere. */
export async function noteLocalCopies({ disk, layout }: NodeContext, notes: readonly Note[], signal: AbortSignal) {
  using _ = await lock(layout.locks.copies, signal);
  for (const note of notes) if (await disk.has(note.snapshot)) await applyNote(disk, note, signal);
}
