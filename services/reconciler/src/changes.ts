import { callAgent, type CopyId, type Inventory, readRoster } from "@etcdward/bus";
import { CALLS, type ChangeOutput, type ChangeRequest, type CopyResult, PINNED, toFailure } from "@etcdward/contracts";
import { changeSnapshots } from "@etcdward/store";
import type { Term } from "./term.ts";

async function recordPin(inventory: Inventory, id: CopyId, outcome: CopyResult["outcome"]) {
  // Without its ETags, the next pass reads the pin itself instead of trusting a listing that may lag.
  if (outcome === "pinned" || outcome === "unpinned")
    await inventory.amend(id, { pinned: outcome === "pinned", etags: undefined });
}

/** Every agent that answers is asked, since the inventory may be behind. For the others, it says what they hold. */
async function changeOnNodes(
  { bus, inventory }: Term,
  request: ChangeRequest,
  signal: AbortSignal,
): Promise<CopyResult[]> {
  const { agents } = await readRoster(bus);
  const onNodes = agents.map(async ({ node, fresh }): Promise<CopyResult[]> => {
    const held = request.names.flatMap((name) => inventory.get({ name, holder: node })?.copy ?? []);
    if (!fresh && held.length === 0) return [];
    try {
      const { results } = await callAgent(bus, node, CALLS.change, request, signal);
      for (const { snapshot: name, outcome } of request.dryRun ? [] : results) {
        if (outcome === "deleted" || outcome === "not-found") await inventory.drop({ name, holder: node });
        else await recordPin(inventory, { name, holder: node }, outcome);
      }
      return results;
    } catch (error) {
      signal.throwIfAborted();
      const { reason, message } = toFailure(error);
      const unreachable = {
        outcome: "unreachable",
        reason,
        message,
        remedy: "Run the command again when that agent is back.",
      } as const;
      return held.map(({ name, location, pinned }) => ({
        snapshot: name,
        location,
        ...(pinned && request.action === "delete" ? PINNED : unreachable),
      }));
    }
  });
  return (await Promise.all(onNodes)).flat();
}

/** Takes a snapshot that was just deleted from the bucket out of the inventory, and says so. */
export async function recordDeletion(
  term: Term,
  { snapshot, location, outcome }: CopyResult,
  why: { reason: string; by: string },
) {
  if (!location?.startsWith("s3:") || (outcome !== "deleted" && outcome !== "hidden")) return;
  const id = { name: snapshot, holder: null };
  const node = term.inventory.get(id)?.copy.manifest?.node ?? null;
  term.tombstones.add(snapshot);
  term.log.info({ snapshot, location, outcome, ...why }, "snapshot deleted from the bucket");
  // The event first: if the record outlives a crash, the next pass finds the tombstone and repeats the event.
  await term.publish(node, { type: "snapshot.deleted", key: snapshot, data: { snapshot, location, ...why } });
  await term.inventory.drop(id);
}

export async function changeEverywhere(term: Term, request: ChangeRequest, signal: AbortSignal): Promise<ChangeOutput> {
  const changeLocal = (each: ChangeRequest) => changeOnNodes(term, each, signal);
  const output = await changeSnapshots(
    { cluster: term.config.cluster, folder: term.folder, changeLocal },
    request,
    signal,
  );
  for (const result of request.dryRun ? [] : output.results) {
    await recordDeletion(term, result, { reason: "Requested", by: request.by });
    if (result.location?.startsWith("s3:"))
      await recordPin(term.inventory, { name: result.snapshot, holder: null }, result.outcome);
  }
  return output;
}
