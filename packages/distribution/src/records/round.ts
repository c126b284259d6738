// Carries out one plan.
import { hasReason } from "@etcdward/contracts";
import type { Log } from "@etcdward/runtime";
import type { RecordsApi } from "./api.ts";
import type { Comebacks } from "./comebacks.ts";
import type { Lookups } from "./lookups.ts";
import { type Action, isFailure } from "./plan.ts";

interface Means {
  api: RecordsApi;
  lookups: Lookups;
  comebacks: Comebacks;
  log: Log;
}

/** Reads what an action needs, and returns its write; or nothing, if it should not be done after all. */
async function prepare(action: Action, { api, lookups }: Means, signal: AbortSignal) {
  if (action.kind === "keep") return undefined;
  if (action.kind === "delete") {
    if (action.reason === "Gone" && (await lookups.isStillInBucket(action.present))) return undefined;
    return () => api.delete(action.present, signal);
  }
  const { wanted } = action;
  const present = action.kind === "update" ? action.present : undefined;
  // The metadata is of the time of the snapshot, so it is read once and then carried over.
  const isSettled = isFailure(wanted) || (present && !isFailure(present));
  const metadata = isSettled ? (present?.spec.metadata ?? undefined) : await lookups.extraMetadata(wanted);
  const record = { ...wanted, spec: { ...wanted.spec, metadata } };
  return () => (present ? api.update(present, record, signal) : api.create(record, signal));
}

/**
 * One record's fault does not hold up the others: the first is thrown at the end. Returns whether a write lost a
 * race, so that the records must be listed again.
 */
export async function carryOut(plan: readonly Action[], means: Means, signal: AbortSignal) {
  const faults: unknown[] = [];
  let raced = false;
  for (const action of plan) {
    signal.throwIfAborted();
    const write = await prepare(action, means, signal).catch((error: unknown) => void faults.push(error));
    if (!write) continue;
    try {
      await write();
    } catch (error) {
      if (hasReason(error, "KubernetesConflict")) raced = true;
      else if (hasReason(error, "KubernetesRefused")) faults.push(error);
      else throw error;
      continue;
    }
    if (action.kind === "delete") means.comebacks.removed(action.name);
    else means.comebacks.created(action.name);
    means.log.info({ record: action.name, reason: action.reason }, `snapshot record ${action.kind}d`);
  }
  if (faults.length > 0) throw faults[0];
  return { raced };
}
