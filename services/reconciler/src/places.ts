// The places as the reconciler reaches them: the destinations at first hand, and each disk through its agent.
import { changeSnapshots, type Disks, pinOf, type Places } from "@etcdward/backups";
import { callAgent, readRoster } from "@etcdward/bus";
import {
  type Call,
  CALLS,
  type ChangeOutput,
  type ChangeRequest,
  type Copy,
  type CopyResult,
  inDestination,
  iso,
  noChanges,
  toFailure,
} from "@etcdward/contracts";
import { reconcileDisks } from "./disks-pass.ts";
import type { LeaderSession } from "./leader-session.ts";

const copiesIn = ({ inventory }: LeaderSession) => inventory.records().map(({ copy }) => copy);

/**
 * Passes a request on to every agent, since the inventory may be behind. For one that does not answer, the inventory
 * names the copies that it concerns.
 */
async function askEveryAgent<Request extends { dryRun: boolean }>(
  session: LeaderSession,
  call: Call<Request, ChangeOutput>,
  request: Request,
  concerns: (copy: Copy) => boolean,
  signal: AbortSignal,
): Promise<CopyResult[]> {
  const { bus, inventory } = session;
  const ask = async ({ node, fresh }: { node: string; fresh: boolean }): Promise<CopyResult[]> => {
    const held = copiesIn(session).filter((copy) => copy.holder === node && concerns(copy));
    if (!fresh && held.length === 0) return [];
    try {
      const { results } = await callAgent(bus, node, call, request, signal);
      for (const { snapshot: name, outcome } of request.dryRun ? [] : results)
        if (outcome === "deleted") await inventory.drop({ name, holder: node });
      return results;
    } catch (error) {
      signal.throwIfAborted();
      const failure = { ...toFailure(error), remedy: "Run the command again when that agent is back." };
      return held.map(({ name, location }) => ({ snapshot: name, location, outcome: "unreachable", ...failure }));
    }
  };
  const { agents } = await readRoster(bus);
  return (await Promise.all(agents.map(ask))).flat().map((result) => ({ ...result, destination: "local" }));
}

const agentsDisks = (session: LeaderSession): Disks => ({
  async copies(signal) {
    await reconcileDisks(session, "all", noChanges(false), signal);
    return copiesIn(session).filter(({ holder }) => holder !== null);
  },
  note: (node, notes, signal) => callAgent(session.bus, node, CALLS.note, { version: 1, notes }, signal).then(() => {}),
  change: (request, signal) =>
    askEveryAgent(session, CALLS.change, request, ({ name }) => request.names.includes(name), signal),
  // Each agent prunes its own disk, by its own settings.
  prune(request, signal) {
    const series = request.series ?? session.config.snapshot.series;
    return askEveryAgent(
      session,
      CALLS.prune,
      request,
      (copy) => (copy.manifest ?? copy.adoption)?.series === series,
      signal,
    );
  },
  adopt(request, signal) {
    const concerns = ({ manifest, adoption, name }: Copy) =>
      !manifest && !adoption && name.startsWith(`${request.series}-`);
    return askEveryAgent(session, CALLS.adopt, request, concerns, signal);
  },
});

export function placesOf(session: LeaderSession): Places {
  const { config, log, destinations, history, publish } = session;
  return {
    config,
    log,
    destinations,
    history,
    publish,
    isClusterStated: true,
    disks: agentsDisks(session),
    remembered: () => copiesIn(session),
  };
}

export const deletionKey = (destination: string, snapshot: string) =>
  destination === "s3" ? snapshot : `${destination}/${snapshot}`;

/** Takes a copy that was just deleted from a destination out of the inventory, and says so. */
export async function recordDeletion(
  session: LeaderSession,
  { snapshot, location, destination = "local", outcome }: CopyResult,
  why: { reason: string; by: string },
) {
  if (!location || destination === "local" || (outcome !== "deleted" && outcome !== "hidden")) return;
  const id = { name: snapshot, ...inDestination(destination) };
  const node = session.inventory.get(id)?.copy.manifest?.node ?? null;
  session.tombstones.set(destination, (session.tombstones.get(destination) ?? new Set<string>()).add(snapshot));
  const data = { snapshot, location, destination, ...why };
  session.log.info({ ...data, outcome }, "snapshot deleted from a destination");
  // The event first: if the record outlives a crash, the next pass finds the tombstone and repeats the event.
  await session.publish(node, { type: "snapshot.deleted", key: deletionKey(destination, snapshot), data });
  await session.inventory.drop(id);
}

/** Carries out a delete, pin or unpin, and has the inventory show it at once. */
export async function changeAndRecord(
  session: LeaderSession,
  asked: ChangeRequest,
  signal: AbortSignal,
): Promise<ChangeOutput> {
  const request = { at: iso(Date.now()), ...asked };
  const output = await changeSnapshots(placesOf(session), request, signal);
  if (request.dryRun) return output;
  for (const result of output.results) {
    const { snapshot: name, destination = "local", outcome } = result;
    await recordDeletion(session, result, { reason: "Requested", by: request.by });
    if (destination === "local" || (outcome !== "pinned" && outcome !== "unpinned")) continue;
    const id = { name, ...inDestination(destination) };
    const { pin, endedPins = [] } = session.inventory.get(id)?.copy ?? {};
    const facts =
      outcome === "pinned"
        ? { pinned: true, pin: pinOf(request, name) }
        : { pinned: false, pin: undefined, endedPins: [...endedPins, ...(pin ? [pin.at] : [])] };
    // Without its ETags, the next pass reads the pin itself instead of trusting a listing that may lag.
    await session.inventory.amend(id, { ...facts, etags: undefined });
  }
  if (request.action !== "delete") await reconcileDisks(session, "all", noChanges(false), signal);
  return output;
}
