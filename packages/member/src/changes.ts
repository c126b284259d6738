import { rm } from "node:fs/promises";
import { type ChangeRequest, type CopyResult, iso, type Pin, toFailure } from "@etcdward/contracts";
import { lock, writeDocument } from "@etcdward/runtime";
import type { Member } from "./member.ts";
import { removeLocalCopy } from "./removal.ts";

async function setLocalPin(
  { shelf, layout }: Member,
  name: string,
  { action, by, dryRun }: ChangeRequest,
  signal: AbortSignal,
): Promise<CopyResult> {
  const subject = { snapshot: name, location: shelf.locationOf(name) };
  if (!(await shelf.copyOf(name))) return { ...subject, outcome: "not-found" };
  try {
    using _ = await lock(layout.locks.shelf, signal);
    if (!(await shelf.has(name))) return { ...subject, outcome: "not-found" };
    const path = shelf.sidecarPath(name, "pin");
    const pin: Pin = { version: 1, snapshot: name, at: iso(Date.now()), by };
    if (!dryRun) await (action === "pin" ? writeDocument(path, pin) : rm(path, { force: true }));
    return { ...subject, outcome: action === "pin" ? "pinned" : "unpinned" };
  } catch (error) {
    signal.throwIfAborted();
    return { ...subject, outcome: "failed", ...toFailure(error) };
  }
}

/** Carries out a request on this node's copies. */
export async function changeLocalCopies(member: Member, request: ChangeRequest, signal: AbortSignal) {
  const { action, by, dryRun } = request;
  const results: CopyResult[] = [];
  for (const name of request.names) {
    results.push(
      await (action === "delete"
        ? removeLocalCopy(member, name, { by, reason: "Requested", dryRun }, signal)
        : setLocalPin(member, name, request, signal)),
    );
  }
  return results;
}
