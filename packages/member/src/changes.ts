import type { ChangeRequest, CopyResult } from "@etcdward/contracts";
import type { Member } from "./member.ts";
import { removeLocalCopy } from "./removal.ts";

/** Carries out a request on this node's copies. */
export async function changeLocalCopies(member: Member, { names, by, dryRun }: ChangeRequest, signal: AbortSignal) {
  const results: CopyResult[] = [];
  for (const name of names)
    results.push(await removeLocalCopy(member, name, { by, reason: "Requested", dryRun }, signal));
  return results;
}
