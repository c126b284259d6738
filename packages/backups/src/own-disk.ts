// This node's disk among the places, for the agent and the direct CLI.
import {
  codeOf,
  type Copy,
  type CopyResult,
  looksLikeSnapshot,
  type Manifest,
  type PruneRequest,
  type SaveResult,
} from "@etcdward/contracts";
import {
  adoptOnDisk,
  changeLocalCopies,
  type NodeContext,
  noteLocalCopies,
  planDisk,
  pruneDisk,
  Uploader,
} from "@etcdward/node";
import { flawOf, withSharedFacts } from "@etcdward/policy";
import { isLocked } from "@etcdward/runtime";
import type { Destination } from "@etcdward/store";
import { askEach } from "./asking.ts";
import { spreadNotes } from "./notes.ts";
import { lookUpCopies, type Places } from "./places.ts";

const LAST_FEW = 3;

export function ownPlaces(context: NodeContext, isClusterStated = true): Places {
  const { config, log, destinations, disk } = context;
  return {
    config,
    log,
    destinations,
    isClusterStated,
    history: context.history,
    publish: (_, payload) => context.outbox.add(payload),
    disks: {
      // Another user's stateDir must not stand between a rescuer and a destination.
      copies: () =>
        disk
          .copies()
          .catch((error: unknown) =>
            destinations.length > 0 && codeOf(error) === "EACCES" ? [] : Promise.reject(error),
          ),
      note: (_, notes, signal) => noteLocalCopies(context, notes, signal),
      change: (request, signal) => changeLocalCopies(context, request, signal),
      prune: (request, signal) => pruneOwnDisk(context, request, signal),
      adopt: (request) => adoptOnDisk(context, request),
    },
  };
}

/** Exchanges pins and proofs between these local copies and the destinations. It waits for no silent one. */
async function compareNotes(context: NodeContext, local: readonly Copy[], dryRun: boolean, signal: AbortSignal) {
  if (local.length === 0) return { stored: [], isComplete: true };
  const names = local.map(({ name }) => name);
  const { copies, failures } = await lookUpCopies(context.destinations, names, { haveOne: true }, signal);
  const isSpread = dryRun || (await spreadNotes(ownPlaces(context), [...copies, ...local], signal));
  return { stored: copies, isComplete: isSpread && failures.length === 0 };
}

/** Brings the pins on this disk to the destinations. False if one may still lack any. */
export async function spreadOwnPins(context: NodeContext, signal: AbortSignal): Promise<boolean> {
  const pinned = (await context.disk.copies()).filter(({ pin }) => pin);
  return (await compareNotes(context, pinned, false, signal)).isComplete;
}

/**
 * For a node with no agent to do it later: a save shows which destinations work, so what waits for those goes now.
 * Returns the locations of what was uploaded. A failure stays on record for the next time.
 */
export async function catchUpAfter(
  context: NodeContext,
  { copies = [] }: SaveResult,
  signal: AbortSignal,
): Promise<string[]> {
  const works = (name?: string) =>
    copies.some(({ destination, outcome }) => destination === name && outcome === "stored");
  const backlogs = context.backlogs.filter(({ destination }) => works(destination?.name));
  if (backlogs.length === 0 || isLocked(context.layout.locks.agent)) return [];
  const uploaded = await Promise.all(
    backlogs.map((each) => new Uploader(context, each).catchUp(signal).catch(() => [])),
  );
  await spreadOwnPins(context, signal).catch(() => {});
  return uploaded.flat();
}

/**
 * Applies `retention.local`. A pin or proof in any destination protects the local copy too, but an outage does not
 * stop it: the disk is often etcd's own.
 */
export async function pruneOwnDisk(
  context: NodeContext,
  request: Omit<PruneRequest, "version">,
  signal: AbortSignal,
): Promise<CopyResult[]> {
  const local = await context.disk.copies();
  // A pin that was ended elsewhere leaves one more copy to judge, and so does a newer proof.
  const inQuestion = planDisk(context, local, request.series)
    .fates.filter(({ action, reason }) => action === "delete" || reason === "Pinned" || reason === "NewestProven")
    .map(({ copy }) => copy);
  const { stored } = await compareNotes(context, inQuestion, request.dryRun, signal);
  const judged = withSharedFacts([...stored, ...local]).filter(({ holder }) => holder !== null);
  return pruneDisk(context, judged, request, signal);
}

/** The manifest of this cluster's newest sound snapshot in the places that answer. Only the last few are read. */
export async function newestManifest(context: NodeContext, signal: AbortSignal): Promise<Manifest | undefined> {
  const lastStored = async (destination: Destination, asking: AbortSignal) => {
    let newest: { name: string; storedAtMs: number }[] = [];
    for await (const page of destination.store.list(destination.prefix, asking))
      newest = [...newest, ...page.map((each) => ({ ...each, name: each.key.slice(destination.prefix.length) }))]
        .filter(({ name }) => looksLikeSnapshot(name))
        .sort((a, b) => b.storedAtMs - a.storedAtMs)
        .slice(0, LAST_FEW);
    const names = newest.map(({ name }) => name);
    return (await lookUpCopies([destination], names, {}, asking)).copies;
  };
  const [local, { answers }] = await Promise.all([
    context.disk.copies(),
    askEach(context.destinations, lastStored, signal),
  ]);
  return [...local, ...answers.flatMap(({ value }) => value)]
    .flatMap(
      (copy) => (copy.manifest?.cluster === context.config.cluster && !flawOf(copy, Date.now()) && copy.manifest) || [],
    )
    .sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt))[0];
}
