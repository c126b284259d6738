import type { UploadState } from "@etcdward/contracts";

export interface RetryPolicy {
  retryIntervalMs: number;
  attempts: number;
}

type Counts = Pick<UploadState, "upload" | "failures" | "refusals">;

/** The counts after one more failed attempt. Only failures that need a person lead to giving up. */
export function afterFailedUpload(before: Counts, retryable: boolean, { attempts }: RetryPolicy) {
  const refusals = before.refusals + (retryable ? 0 : 1);
  const upload: UploadState["upload"] = !retryable && refusals >= attempts ? "abandoned" : "waiting";
  return { upload, failures: before.failures + 1, refusals };
}

/**
 * How long a file waits after its `streak`-th failed upload. `jitter`, from 0 to 1, spreads the
 * nodes of a cluster, which fail at the same moment.
 */
export function retryDelayMs(streak: number, retryable: boolean, policy: RetryPolicy, jitter: number): number {
  if (!retryable) return policy.retryIntervalMs;
  const ceilingMs = Math.min(policy.retryIntervalMs, 1500 * 2 ** Math.min(streak - 1, 30));
  return Math.round(ceilingMs * (2 / 3 + jitter / 3));
}
