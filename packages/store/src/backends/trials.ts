// What the backends' permission checks share.
import { hasReason } from "@etcdward/contracts";
import type { ObjectStore, PermissionTrial } from "../object-store.ts";

export const BOTH: PermissionTrial["neededBy"] = ["agent", "reconciler"];
export const PROBE_BODY = Buffer.from("written by etcdward doctor\n");
export const PROBE_LABELS = { contentType: "text/plain" };

/** The name is fixed, so credentials that cannot delete leave one small object behind however often they try. */
export const probeKey = (prefix: string, node: string) => `${prefix}.metadata/doctor-${node}.probe`;

export const trialsUntil =
  (signal: AbortSignal) =>
  async (
    permission: string,
    neededBy: PermissionTrial["neededBy"],
    action: () => Promise<unknown>,
  ): Promise<PermissionTrial> => {
    const error = await action().then(
      () => undefined,
      (cause: unknown) => cause,
    );
    signal.throwIfAborted();
    return { permission, neededBy, error };
  };

/** Without the place or the credentials, every other trial would only repeat the listing's failure. */
export const endsTrials = (listing: PermissionTrial) => listing.error && !hasReason(listing.error, "AccessDenied");

/** The trials of a store whose large uploads need nothing that a small write does not. */
export async function* tryPlainPermissions(
  store: ObjectStore,
  words: Record<"list" | "write" | "read" | "remove", string>,
  prefix: string,
  node: string,
  signal: AbortSignal,
): AsyncGenerator<PermissionTrial> {
  const attempt = trialsUntil(signal);
  const probe = probeKey(prefix, node);
  const listing = await attempt(words.list, BOTH, () => store.list(prefix, signal, { pageSize: 1 }).next());
  yield listing;
  if (endsTrials(listing)) return;
  yield await attempt(words.write, BOTH, () => store.put(probe, PROBE_BODY, PROBE_LABELS, signal));
  yield await attempt(words.read, BOTH, () => store.readText(probe, 100, signal));
  yield await attempt(words.remove, ["reconciler"], () => store.remove(probe, signal));
}
