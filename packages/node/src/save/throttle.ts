import { OperatorError, type SaveResult, toFailure } from "@etcdward/contracts";
import { Scope } from "@etcdward/runtime";
import type { Destination } from "@etcdward/store";
import type { NodeContext } from "../context.ts";
import type { Waiting } from "../copies/backlog.ts";
import { attemptUpload } from "../copies/upload.ts";

const CHECK_TIMEOUT_MS = 10_000;
const MOST_STRANDED = 2;

/** Faults of one file, which say nothing about the store. */
const isOwnFault = (reason: string | undefined) => reason === "NameTaken" || reason === "LocalCopyDamaged";

/** Throws if the store still fails. A listing can pass while writes fail, so the newest stranded file is tried itself. */
async function tryDestination(
  context: NodeContext,
  destination: Destination,
  stranded: Waiting[],
  signal: AbortSignal,
) {
  const silent = new OperatorError("the store did not answer in time", {
    reason: "StoreTimeout",
    remedy: "Check the store and the network on the way to it.",
  });
  using patience = new Scope(signal, CHECK_TIMEOUT_MS, () => silent);
  const check = destination.check(patience.signal);
  await check;
  // An upload that is merely slow is no failure. Once files pile up behind it, it is waited for, to see which it is.
  const limit = stranded.length < MOST_STRANDED ? patience.signal : signal;
  const [{ manifest }] = stranded as [Waiting];
  const attempt = await attemptUpload(context, destination, manifest, { check, trial: true }, limit).catch(
    (error: unknown) => (error === silent ? undefined : Promise.reject(error)),
  );
  if (attempt?.kind === "failed" && !isOwnFault(attempt.error.reason)) throw attempt.error;
}

/**
 * The answer for a caller who keeps asking while every destination is failing: one stranded file of a series is a
 * backup, twelve are a storm. Undefined when the save may go ahead.
 */
export async function throttle(
  context: NodeContext,
  series: string,
  signal: AbortSignal,
): Promise<SaveResult | undefined> {
  const isStranded = ({ manifest, state, presumed }: Waiting) =>
    manifest.series === series && !presumed && !isOwnFault(state.lastFailure?.reason);
  const backlogs = await Promise.all(context.backlogs.map(async (each) => (await each.read()).filter(isStranded)));
  const name = backlogs[0]?.[0]?.manifest.name;
  if (name === undefined || backlogs.some(({ length }) => length === 0)) return undefined;

  using trials = new Scope(signal);
  const running = context.destinations.map((each, index) =>
    tryDestination(context, each, backlogs[index] ?? [], trials.signal),
  );
  try {
    await Promise.any(running);
    return undefined;
  } catch (error) {
    signal.throwIfAborted();
    const { reason, message, remedy } = toFailure((error as AggregateError).errors[0]);
    return {
      node: context.config.node,
      outcome: "throttled",
      snapshot: name,
      location: context.disk.locationOf(name),
      reason,
      message: `no snapshot was taken, because ${name} has not been uploaded yet: ${message}. Use --force to take one anyway`,
      remedy,
    };
  } finally {
    trials.abort();
    await Promise.allSettled(running);
  }
}
