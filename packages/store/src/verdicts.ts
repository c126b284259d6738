import { type CopyResult, hasReason, looksLikeSnapshot, toFailure } from "@etcdward/contracts";
import type { Destination } from "./destination.ts";

export type Verdict = Omit<CopyResult, "snapshot" | "location" | "destination">;

export const isOutage = (error: unknown) => hasReason(error, "StoreUnreachable", "StoreTimeout", "StoreUnavailable");

/** The store answered, and did nothing. */
export const isRefusal = (error: unknown) => hasReason(error, "AccessDenied", "StoreRefused");

export const verdictOfError = (error: unknown): Verdict => ({
  outcome: isOutage(error) ? "unreachable" : "failed",
  ...toFailure(error),
});

export const resultIn = (destination: Destination, name: string, verdict: Verdict): CopyResult => ({
  snapshot: name,
  location: destination.locationOf(name),
  destination: destination.name,
  ...verdict,
});

/** Runs a change to a destination's copy, and turns its verdict or its failure into that copy's line of the report. */
export async function reportOn(
  destination: Destination,
  name: string,
  signal: AbortSignal,
  change: () => Promise<Verdict>,
): Promise<CopyResult> {
  const verdict = await change().catch((error: unknown) => {
    signal.throwIfAborted();
    return verdictOfError(error);
  });
  return resultIn(destination, name, verdict);
}

/** Other files may share the folder, and a mistyped name must not touch one. */
export const isSnapshot = async (destination: Destination, name: string, signal: AbortSignal) =>
  looksLikeSnapshot(name) || (await destination.readSidecar(name, "manifest", signal)) !== undefined;
