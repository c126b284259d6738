// One copy of a snapshot: getting its bytes, and recording what that showed.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import {
  type Archived,
  type Copy,
  hasReason,
  iso,
  type Manifest,
  OperatorError,
  placeOf,
  type Progress,
  type Proof,
  toFailure,
} from "@etcdward/contracts";
import { causeOf, type NodeContext, requireSpace } from "@etcdward/node";
import { type Destination, downloadObject, type SidecarPlace } from "@etcdward/store";

/** It has a `path`, if it can be read where it lies, or a `destination`, or both. */
export interface Source {
  name: string;
  location: string;
  manifest: Manifest | null;
  path?: string;
  destination?: Destination;
  /** Neither is set for a file from elsewhere. */
  copy?: Copy;
  sidecars?: SidecarPlace;
}

export function sourceIn(destination: Destination, copy: Copy): Source {
  const { name, location, manifest } = copy;
  return { name, location, manifest, destination, copy, sidecars: destination };
}

export function sourceOnDisk({ disk }: NodeContext, copy: Copy): Source {
  const { name, location, manifest } = copy;
  return { name, location, manifest, path: disk.pathOf(name), copy, sidecars: disk };
}

export const subjectOf = ({ name, location, copy }: Source) => ({
  snapshot: name,
  location,
  ...(copy && { destination: placeOf(copy) }),
});

/** The same for history, where a rescue host that was told no cluster records under the snapshot's own. */
export const historyOf = ({ name, manifest, copy }: Source) => ({
  snapshot: name,
  cluster: (manifest ?? copy?.adoption)?.cluster,
  destination: copy && placeOf(copy),
});

export interface Obtaining {
  /** A private folder for the download. */
  workspace: string;
  reserveBytes: number;
  onProgress: (progress: Progress) => void;
}

export async function digestOf(path: string, signal: AbortSignal) {
  const digest = createHash("sha256");
  for await (const chunk of createReadStream(path, { highWaterMark: 1024 * 1024, signal }))
    digest.update(chunk as Buffer);
  return digest.digest("hex");
}

async function download(
  destination: Destination,
  { name, location }: Source,
  obtaining: Obtaining,
  signal: AbortSignal,
) {
  const { workspace, reserveBytes, onProgress } = obtaining;
  const path = join(workspace, "download");
  await rm(path, { force: true });
  const object = await destination.lookUp(name, signal);
  if (!object)
    throw new OperatorError(`${location} does not exist`, { reason: "NotFound", remedy: "See `etcdward list`." });
  await requireSpace(workspace, "the download", object.size, reserveBytes);
  const report = (doneBytes: number) => onProgress({ phase: "download", doneBytes, totalBytes: object.size });
  return { path, sha256: await downloadObject(destination.store, object, path, report, signal) };
}

/** Gets the stored bytes onto this disk. Checking them against the manifest first tells damage from a wrong key. */
export async function obtain(source: Source, obtaining: Obtaining, signal: AbortSignal): Promise<string> {
  const { manifest, destination } = source;
  const { path, sha256 } =
    source.path === undefined && destination
      ? await download(destination, source, obtaining, signal)
      : { path: source.path ?? "" };
  if (!manifest || (sha256 ?? (await digestOf(path, signal))) === manifest.sha256) return path;
  throw new OperatorError("it is not the file that was stored: its SHA-256 differs from its manifest's", {
    reason: "Damaged",
    remedy: "Use another copy or snapshot.",
  });
}

export type Finding = Pick<Proof, "by" | "slot" | "inDrill">;

async function store({ log }: NodeContext, { location }: Source, write: () => Promise<unknown> | undefined) {
  try {
    await write();
  } catch (error) {
    const { message, ...details } = toFailure(error);
    log.warn({ ...details, tell: true }, `what was found about ${location} could not be stored: ${message}`);
  }
}

export async function storeProof(
  context: NodeContext,
  source: Source,
  facts: Omit<Proof, "version" | "snapshot" | "cluster" | "at">,
  signal: AbortSignal,
): Promise<Proof> {
  const proof: Proof = {
    version: 1,
    snapshot: source.name,
    cluster: context.config.cluster,
    at: iso(Date.now()),
    ...facts,
  };
  await store(context, source, () => source.sidecars?.writeSidecar(source.name, "proof", proof, signal));
  return proof;
}

/** Whoever finds damage records it beside the copy, so that retention and `latest` stop counting on that one. */
export async function noteDamage(
  context: NodeContext,
  source: Source,
  error: unknown,
  finding: Finding,
  signal: AbortSignal,
) {
  const failure = toFailure(error);
  await storeProof(context, source, { ...finding, result: "damaged", message: failure.message }, signal);
  await context.outbox.add({ type: "snapshot.damaged", data: { ...subjectOf(source), ...failure } });
  await context.history.add({ kind: "damaged", ...historyOf(source), by: finding.by, ...causeOf(failure) });
}

/**
 * Records what reading a copy has shown, if that is news, and says whether it was. Only a file that some cluster has
 * written or adopted can be damaged: of any other, nobody knows what it should be.
 */
export async function noteReading(
  context: NodeContext,
  source: Source,
  error: unknown,
  finding: Finding,
  signal: AbortSignal,
): Promise<boolean> {
  const { name, copy, sidecars } = source;
  if (!copy || !sidecars) return false;
  const wasDamaged = copy.proof?.result === "damaged";
  if (hasReason(error, "Damaged") && !wasDamaged && (copy.manifest ?? copy.adoption)) {
    await noteDamage(context, source, error, finding, signal);
  } else if (hasReason(error, "Archived") && !copy.archived) {
    const mark: Archived = { version: 1, snapshot: name, at: iso(Date.now()) };
    await store(context, source, () => sidecars.writeSidecar(name, "archived", mark, signal));
  } else if (error === undefined && copy.etags?.["archived"]) {
    await store(context, source, () => sidecars.deleteSidecar(name, "archived", signal));
  } else if (error === undefined && wasDamaged && !copy.proof?.inDrill) {
    // Somebody has put the right file back.
    await store(context, source, () => sidecars.deleteSidecar(name, "proof", signal));
  } else return false;
  return true;
}
