// When each file that has not reached a destination is tried again. Times are on any one monotonic clock.
import type { UploadState } from "@etcdward/contracts";
import { retryDelayMs, type RetryPolicy } from "./upload-retry.ts";

/** An abandoned file that failed although the store check passes is tried again after this many retry intervals. */
const INTERVALS_BETWEEN_LAST_RESORTS = 12;

export interface UploadWait {
  /** The count of failures that this wait answers. */
  failures: number;
  dueAtMs: number;
}

export interface PacingContext {
  policy: RetryPolicy;
  nowMs: number;
  /** Gives a number from 0 to 1 for each new wait. */
  jitter: () => number;
}

export function waitAfter(failures: number, retryable: boolean, { policy, nowMs, jitter }: PacingContext): UploadWait {
  return { failures, dueAtMs: nowMs + retryDelayMs(failures, retryable, policy, jitter()) };
}

/** A wait stands until its file fails again, whichever process tried. A file that never failed has none, and is due. */
export function planUploadWaits(
  files: readonly { manifest: { name: string }; state: Pick<UploadState, "failures" | "lastFailure"> }[],
  before: ReadonlyMap<string, UploadWait>,
  context: PacingContext,
): Map<string, UploadWait> {
  const waits = new Map<string, UploadWait>();
  for (const { manifest, state } of files) {
    const { failures, lastFailure } = state;
    const known = before.get(manifest.name);
    if (known?.failures === failures) waits.set(manifest.name, known);
    else if (lastFailure) waits.set(manifest.name, waitAfter(failures, lastFailure.retryable, context));
  }
  return waits;
}

/** How long until the next wait ends; Infinity if none is running. */
export const untilNextUploadMs = (waits: Iterable<UploadWait>, nowMs: number) =>
  Math.min(...[...waits].map(({ dueAtMs }) => dueAtMs - nowMs).filter((ms) => ms > 0));

/** What a check of the store allows. Once it has `recovered`, every file is due at once. */
export function afterStoreCheck(
  check: { passed: boolean; failedBefore: boolean },
  lastResortAtMs: number,
  nowMs: number,
) {
  const recovered = check.passed && check.failedBefore;
  return { recovered, tryAbandoned: recovered || (check.passed && nowMs >= lastResortAtMs) };
}

/** When abandoned files are next tried, after an upload has failed although the check passed. */
export const nextLastResortAtMs = ({ policy, nowMs }: PacingContext) =>
  nowMs + INTERVALS_BETWEEN_LAST_RESORTS * policy.retryIntervalMs;
