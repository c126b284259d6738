// Gives a destination what it lacks or holds damaged: for moving, seeding and mending.
import { stat } from "node:fs/promises";
import {
  type ChangeOutput,
  type Copy,
  type CopyResult,
  hasReason,
  type KeptProvenance,
  type LineageEnd,
  placeOf,
  type Progress,
  usageError,
} from "@etcdward/contracts";
import { factsOf, type NodeContext, openUploadNotes, openWorkspace, usualWorkPlace } from "@etcdward/node";
import { createdAtMs, groupCopies, isBase, isDamaged, noteFor, sharedFacts } from "@etcdward/policy";
import { lock } from "@etcdward/runtime";
import {
  applyNote,
  type Destination,
  isWithdrawn,
  reportOn,
  resultIn,
  uploadSnapshot,
  type Verdict,
  verdictOfError,
  withdrawTombstone,
} from "@etcdward/store";
import { copySegments, readChangeLog } from "./change-log.ts";
import { notFound, resultFor } from "./change.ts";
import { keepUpHistory } from "./history/upkeep.ts";
import { spreadingOf } from "./notes.ts";
import { ownPlaces } from "./own-disk.ts";
import { claim, clusterOf, notOurs } from "./ownership.ts";
import { readPlaces } from "./places.ts";
import { digestOf, noteReading, obtain, type Source, sourceIn, sourceOnDisk } from "./source.ts";

export interface CopyRequest {
  to: string;
  /** A destination or `local`; by default any place. */
  from: string | undefined;
  /** Empty for all of this cluster's. */
  names: readonly string[];
  /** Copy files that are not encrypted, although `encryption.recipients` is set. */
  unencrypted: boolean;
  isClusterStated: boolean;
  by: string;
  dryRun: boolean;
  onProgress: (progress: Progress) => void;
}

interface Job {
  context: NodeContext;
  request: CopyRequest;
  target: Destination;
  signal: AbortSignal;
}

const DELETED_THERE: Verdict = { outcome: "kept", reason: "DeletedThere" };
const UNENCRYPTED: Verdict = {
  outcome: "refused",
  reason: "Unencrypted",
  message: "it is not encrypted, and encryption.recipients is set",
  remedy: "Add --unencrypted to copy it as it is.",
};
const NO_SOUND_COPY: Verdict = {
  outcome: "failed",
  reason: "NoSoundCopy",
  message: "no copy within reach is whole and readable",
  remedy: "If its node still has the file, run this there. `etcdward list` shows the state of each copy.",
};

function destinationNamed({ destinations }: NodeContext, flag: string, name: string): Destination {
  const found = destinations.find((each) => each.name === name);
  if (found) return found;
  const names = destinations.map((each) => each.name).join(", ");
  const elsewhere =
    flag === "--from"
      ? " `local` is this node's disk. To copy from any other place, add it under `destinations` first."
      : "";
  throw usageError(
    `${flag} ${JSON.stringify(name.slice(0, 100))} is not a destination`,
    destinations.length > 0
      ? `The destinations are: ${names}.${elsewhere}`
      : "Set s3.bucket or destinations here: `copy` works with this host's own settings.",
  );
}

/** All that is kept beside the snapshot elsewhere, and that a copy needs to be judged alike. */
async function copySidecars({ context, target, signal }: Job, source: Source, group: readonly Copy[]) {
  const { name: snapshot, copy, manifest } = source;
  const { pin, endedPins } = sharedFacts(group);
  const lineageNumber = Math.max(...group.map((each) => each.lineageNumber ?? 0));
  await applyNote(target, { snapshot, pin, endedPins, lineageNumber }, signal);
  const endedAt = group.find(({ lineageEndedAt }) => lineageEndedAt)?.lineageEndedAt;
  if (endedAt)
    await target.writeSidecar(snapshot, "lineage", { version: 1, snapshot, endedAt } satisfies LineageEnd, signal);
  if (copy?.adoption) await target.createSidecar(snapshot, "adoption", copy.adoption, signal);
  const provenance = manifest?.provenance ?? copy?.provenance;
  if (provenance && !manifest && !target.keepsLabels)
    await target.writeSidecar(
      snapshot,
      "provenance",
      { version: 1, snapshot, provenance } satisfies KeptProvenance,
      signal,
    );
  const companion = provenance && (await (source.destination ?? context.disk).readCompanion(snapshot, signal));
  if (provenance && companion) await target.writeCompanion(snapshot, companion, provenance, signal);
}

/** The damaged object goes only once a whole file is at hand, and its finding only once that is in its place. */
async function transfer(job: Job, source: Source, path: string, group: readonly Copy[], there: Copy | undefined) {
  const { context, request, target, signal } = job;
  const { name, manifest } = source;
  using _ = await lock(context.layout.uploadsTo(target.name).lock(name), signal);
  await withdrawTombstone(target, name, signal);
  if (there && isDamaged(there)) await target.store.remove(target.keyOf(name), signal);
  const { size } = await stat(path);
  const { witnessedAt } = sharedFacts(group);
  const waitedMs = witnessedAt
    ? target.store.nowMs() - Date.parse(witnessedAt)
    : Date.now() - Date.parse(manifest?.finishedAt ?? "");
  const file = {
    name,
    path,
    size,
    sha256: manifest?.sha256 ?? (await digestOf(path, signal)),
    manifest: manifest && { ...manifest, waitedMs: Math.max(0, waitedMs) },
    provenance: manifest?.provenance ?? source.copy?.provenance,
  };
  const hooks = {
    ...openUploadNotes(context, target, name),
    mayBeSent: true,
    onProgress: (doneBytes: number) =>
      request.onProgress({ phase: "upload", doneBytes, totalBytes: size, snapshot: name }),
    afterManifest: () => copySidecars(job, source, group),
  };
  if ((await uploadSnapshot(target, file, hooks, signal)) === "withdrawn") return false;
  for (const kind of ["proof", "archived"] as const)
    if (await target.readSidecar(name, kind, signal)) await target.deleteSidecar(name, kind, signal);
  return true;
}

async function passProofOn({ context, target, signal }: Job, copy: Copy, group: readonly Copy[]) {
  const note = noteFor(copy, group, spreadingOf(context));
  if (note) await applyNote(target, note, signal);
}

/** Tries each source in turn. Damage that it finds on the way is recorded. */
async function copyFrom(
  job: Job,
  sources: readonly Source[],
  group: readonly Copy[],
  there: Copy | undefined,
): Promise<Verdict> {
  const { context, request, signal } = job;
  await using workspace = await openWorkspace(await usualWorkPlace(context.layout), signal);
  const obtaining = { ...request, workspace: workspace.folder, reserveBytes: context.config.snapshot.diskReserve };
  let verdict = NO_SOUND_COPY;
  for (const source of sources) {
    let path: string;
    try {
      path = await obtain(source, obtaining, signal);
    } catch (error) {
      signal.throwIfAborted();
      await noteReading(context, source, error, { by: request.by }, signal);
      if (!hasReason(error, "Damaged", "Archived")) verdict = { ...verdictOfError(error), outcome: "failed" };
      continue;
    }
    if (!(await transfer(job, source, path, group, there))) return DELETED_THERE;
    if (source.manifest) {
      const facts = factsOf(source.manifest, job.target.store.nowMs());
      await context.history.add({ kind: "stored", ...facts, destination: job.target.name });
    }
    await passProofOn(job, { ...(source.copy as Copy), proof: undefined }, group);
    return { outcome: "copied", reason: there ? "Mended" : "Lacking", from: source.location };
  }
  return verdict;
}

async function copyOne(job: Job, group: readonly Copy[]): Promise<Verdict> {
  const { context, request, target, signal } = job;
  const there = group.find((copy) => placeOf(copy) === target.name);
  const isDescribed = group.some(({ manifest }) => manifest);
  if (there && !isDamaged(there) && (there.manifest || !isDescribed)) {
    if (!request.dryRun) await passProofOn(job, there, group);
    return { outcome: "kept", reason: "AlreadyThere" };
  }
  const { name } = group[0] as Copy;
  // Retention there would only delete it again.
  if (!there && request.names.length === 0 && !sharedFacts(group).pinned) {
    const tombstone = await target.readSidecar(name, "tombstone", signal);
    if (tombstone && !isWithdrawn(tombstone.text)) return DELETED_THERE;
  }
  if (context.config.encryption.recipients.length > 0 && !name.endsWith(".age") && !request.unencrypted)
    return UNENCRYPTED;
  const sources = group
    .filter((copy) => copy !== there && (request.from ?? placeOf(copy)) === placeOf(copy))
    .filter((copy) => !isDamaged(copy) && !copy.archived && (copy.manifest || !isDescribed))
    // This node's own needs no download.
    .sort((a, b) => Number(a.holder === null) - Number(b.holder === null))
    .map((copy) =>
      copy.holder === null
        ? sourceIn(destinationNamed(context, "--from", placeOf(copy)), copy)
        : sourceOnDisk(context, copy),
    );
  const [first] = sources;
  if (!first) return NO_SOUND_COPY;
  if (request.dryRun) return { outcome: "copied", reason: there ? "Mended" : "Lacking", from: first.location };
  return copyFrom(job, sources, group, there);
}

export async function copySnapshots(
  context: NodeContext,
  request: CopyRequest,
  signal: AbortSignal,
): Promise<ChangeOutput> {
  const { to, from, names, dryRun, isClusterStated } = request;
  const target = destinationNamed(context, "--to", to);
  const origin = from === undefined || from === "local" ? undefined : destinationNamed(context, "--from", from);
  if (origin === target)
    throw usageError("--from and --to name the same destination", "Leave out --from, or name another.");
  const places = ownPlaces(context, isClusterStated);
  const view = await readPlaces(places, signal);
  const { copies, failures, scans } = view;
  const fatal = failures.find(({ destination }) => destination === target || destination === origin);
  if (fatal) throw fatal.error;

  const results: CopyResult[] = (from === undefined ? failures : []).map(({ destination, error }) =>
    resultIn(destination, "", verdictOfError(error)),
  );
  const isAtHand = (group: Copy[]) => group.some((copy) => [from ?? placeOf(copy), to].includes(placeOf(copy)));
  const isOurs = (group: Copy[]) =>
    !isClusterStated || (clusterOf(group) ?? places.config.cluster) === places.config.cluster;
  const groups = names.length > 0 ? [] : groupCopies(copies).filter((group) => isOurs(group) && isAtHand(group));
  for (const name of new Set(names)) {
    const { own, others } = claim(
      places,
      copies.filter((copy) => copy.name === name),
    );
    if (isAtHand(own)) groups.push(own);
    else
      results.push(
        others[0] ? resultFor(others[0], { outcome: "refused", ...notOurs(places, others[0]) }) : notFound(name),
      );
  }

  let outage: CopyResult | undefined;
  // Newest first: if this is cut short, those are the ones to have.
  for (const group of groups.sort(([a], [b]) => createdAtMs(b as Copy) - createdAtMs(a as Copy))) {
    const { name } = group[0] as Copy;
    const result = outage
      ? { ...outage, snapshot: name, location: target.locationOf(name) }
      : await reportOn(target, name, signal, () => copyOne({ context, request, target, signal }, group));
    if (result.outcome === "unreachable") outage = result;
    results.push(result);
  }
  if (!outage && names.length === 0 && from !== "local" && copies.some(isBase)) {
    const log = await readChangeLog(places.config, view, isClusterStated ? places.config.cluster : undefined, signal);
    const copied = await copySegments(context, log, target, { ...request, from }, signal).catch((error: unknown) => {
      signal.throwIfAborted();
      return verdictOfError(error);
    });
    if (copied) results.push({ ...resultIn(target, "", copied), ...copied });
  }
  // Whoever moves to this destination is about to give up the other one, and its history with it.
  if (!dryRun && !outage && names.length === 0) {
    const clusters = [...new Set([places.config.cluster, ...groups.flatMap((group) => clusterOf(group) ?? [])])];
    const between = scans.filter(({ destination }) => [from ?? destination.name, to].includes(destination.name));
    await keepUpHistory(places, between, signal, { destination: target, clusters });
  }
  return { results, dryRun };
}
