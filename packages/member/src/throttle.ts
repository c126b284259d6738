import { OperatorError, type SaveResult, toFailure } from "@etcdward/contracts";
import { Scope } from "@etcdward/runtime";
import type { Folder } from "@etcdward/store";
import type { Undelivered } from "./backlog.ts";
import { attemptUpload } from "./delivery.ts";
import type { Member } from "./member.ts";

const CHECK_TIMEOUT_MS = 10_000;
const MOST_STRANDED = 2;

/** Faults of one file, which say nothing about the store. */
const isOwnFault = (reason: string | undefined) => reason === "NameTaken" || reason === "LocalCopyDamaged";

/** Throws if the store still fails. A listing can pass while writes fail, so the newest stranded file is tried itself. */
async function checkStore(
  member: Member,
  folder: Folder,
  { manifest }: Undelivered,
  strandedCount: number,
  signal: AbortSignal,
) {
  const silent = new OperatorError("the store did not answer in time", {
    reason: "StoreTimeout",
    remedy: "Check the store and the network on the way to it.",
  });
  using patience = new Scope(signal, CHECK_TIMEOUT_MS, () => silent);
  const check = folder.check(patience.signal);
  await check;
  const attempt = await attemptUpload(member, folder, manifest, { check, trial: true }, patience.signal).catch(
    (error: unknown) => {
      // An upload that is merely slow is no failure, until files pile up behind it.
      if (error !== silent || strandedCount >= MOST_STRANDED) throw error;
    },
  );
  if (attempt?.kind === "failed") throw attempt.error;
}

/**
 * The answer for a caller who keeps asking while the store is failing: one stranded file of a series is a backup,
 * twelve are a storm. Undefined when the save may go ahead.
 */
export async function throttle(member: Member, series: string, signal: AbortSignal): Promise<SaveResult | undefined> {
  const { config, folder, backlog } = member;
  const all = (await backlog.read()).filter(
    ({ manifest, delivery }) => manifest.series === series && !isOwnFault(delivery.lastFailure?.reason),
  );
  const [stranded] = all;
  if (!folder || !stranded) return undefined;
  try {
    await checkStore(member, folder, stranded, all.length, signal);
    return undefined;
  } catch (error) {
    signal.throwIfAborted();

    const { reason, message, remedy } = toFailure(error);
    if (isOwnFault(reason)) return undefined;
    const { name } = stranded.manifest;
    return {
      node: config.node,
      outcome: "throttled",
      snapshot: name,
      location: member.shelf.locationOf(name),
      reason,
      message: `no snapshot was taken, because ${name} has not reached S3 yet: ${message}. Use --force to take one anyway`,
      remedy,
    };
  }
}
