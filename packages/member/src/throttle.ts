import { OperatorError, type SaveResult, toFailure } from "@etcdward/contracts";
import { isLocked, Scope } from "@etcdward/runtime";
import type { Folder } from "@etcdward/store";
import type { Undelivered } from "./backlog.ts";
import { attemptUpload } from "./delivery.ts";
import type { Member } from "./member.ts";

const CHECK_TIMEOUT_MS = 10_000;

/** Faults of one file, which say nothing about the store. */
const isOwnFault = (reason: string | undefined) => reason === "NameTaken" || reason === "LocalCopyDamaged";

/** Throws if the store still fails. A listing can pass while writes fail, so a file that has failed is tried itself. */
async function checkStore(member: Member, folder: Folder, { manifest, delivery }: Undelivered, signal: AbortSignal) {
  const silent = () =>
    new OperatorError("the store did not answer in time", {
      reason: "StoreTimeout",
      remedy: "Check the store and the network on the way to it.",
    });
  using patience = new Scope(signal, CHECK_TIMEOUT_MS, silent);
  const check = folder.check(patience.signal);
  await check;
  if (!delivery.lastFailure || isLocked(member.layout.locks.upload(manifest.name))) return;
  const attempt = await attemptUpload(member, folder, manifest, { check, trial: true }, signal);
  if (attempt.kind === "failed") throw attempt.error;
}

/**
 * The answer for a caller who keeps asking while the store is failing: one stranded file of a series is a backup,
 * twelve are a storm. Undefined when the save may go ahead.
 */
export async function throttle(member: Member, series: string, signal: AbortSignal): Promise<SaveResult | undefined> {
  const { config, folder, backlog } = member;
  const stranded = (await backlog.read()).find(
    ({ manifest, delivery }) => manifest.series === series && !isOwnFault(delivery.lastFailure?.reason),
  );
  if (!folder || !stranded) return undefined;
  try {
    await checkStore(member, folder, stranded, signal);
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
