// One attempt to bring one local snapshot into one destination. Every upload goes through here.
import {
  codeOf,
  type Failure,
  iso,
  type Manifest,
  type OperatorError,
  type Progress,
  type Proof,
  toFailure,
  toOperatorError,
  type UploadState,
} from "@etcdward/contracts";
import { afterFailedUpload, flawOfNew } from "@etcdward/policy";
import { lock, traced } from "@etcdward/runtime";
import { applyNote, type Checked, type Destination, uploadSnapshot } from "@etcdward/store";
import type { NodeContext } from "../context.ts";
import { causeOf, factsOf } from "../state/history.ts";
import { abortLeftovers, openUploadNotes } from "./open-uploads.ts";
import { mustBeSealed, sealSnapshot } from "./sealing.ts";
import { destinationsWith, recordState, type Standing, standingOf } from "./upload-state.ts";

/** A shorter wait says nothing, since a store's clock has only whole seconds. */
const NOTABLE_WAIT_MS = 2000;

export type Attempt =
  /** `wasSent` is set if this very attempt brought it there. */
  | { kind: "uploaded"; location: string; wasSent?: boolean; caveat?: Failure | undefined }
  | { kind: "withdrawn" }
  | { kind: "failed"; error: OperatorError };

export interface UploadOptions {
  onProgress?(progress: Progress): void;
  /** A check of the destination made just now, to spare another. */
  check?: Promise<Checked>;
  /** Only a probe: a failure does not count towards giving up. */
  trial?: boolean;
}

interface Transfer extends Standing, UploadOptions {
  destination: Destination;
  manifest: Manifest;
}

/** Makes one attempt, and records how it went. A failure never takes a new snapshot. */
export async function attemptUpload(
  context: NodeContext,
  destination: Destination,
  manifest: Manifest,
  options: UploadOptions,
  signal: AbortSignal,
): Promise<Attempt> {
  const { disk, layout } = context;
  const { name } = manifest;
  using _ = await lock(layout.uploadsTo(destination.name).lock(name), signal);
  const standing = await standingOf(disk, name, destination);
  const { state } = standing;
  const location = destination.locationOf(name);
  if (state.upload === "uploaded") return { kind: "uploaded", location };
  if (state.upload === "withdrawn" || !(await disk.has(name))) return { kind: "withdrawn" };

  const transfer = { ...options, ...standing, destination, manifest };
  try {
    const attributes = { parent: state.traceparent, snapshot: name, location };
    return await traced("upload", attributes, () => send(context, transfer, signal));
  } catch (cause) {
    signal.throwIfAborted();
    if (codeOf(cause) === "ENOENT" && !(await disk.has(name))) return { kind: "withdrawn" };
    const error = toOperatorError(cause);
    if (error.reason === "LocalCopyDamaged" && state.lastFailure?.reason !== error.reason)
      await recordDamage(context, name, error).catch(() => {});
    // A file that is most likely there is not reported as waiting just because nobody can look.
    const isNews = !options.trial && !(standing.presumed === "stored" && error.retryable);
    if (isNews)
      await traced("record failed upload", { parent: state.traceparent }, () =>
        recordFailure(context, transfer, error),
      );
    return { kind: "failed", error };
  }
}

async function send(context: NodeContext, transfer: Transfer, signal: AbortSignal): Promise<Attempt> {
  const { disk } = context;
  const { destination, manifest, state } = transfer;
  const { name, size, sha256, provenance } = manifest;
  const report = (doneBytes: number) =>
    transfer.onProgress?.({ phase: "upload", doneBytes, totalBytes: size, snapshot: name });
  report(0);
  const check = transfer.check ?? destination.check(signal);
  const { holdsEncrypted } = await check;
  await abortLeftovers(context, destination, name, signal);

  const waitedMs = Date.now() - Date.parse(manifest.finishedAt);
  const sent = waitedMs > NOTABLE_WAIT_MS ? { ...manifest, waitedMs } : manifest;
  const hooks = {
    onProgress: report,
    mayBeSent: !mustBeSealed(context, manifest),
    ...openUploadNotes(context, destination, name),
    // A pin made while the destination was out of reach travels with the file.
    async afterManifest() {
      const { pin, endedPins } = await disk.readPin(name);
      await applyNote(destination, { snapshot: name, pin, endedPins }, signal);
      const companion = provenance && (await disk.readCompanion(name));
      if (provenance && companion) await destination.writeCompanion(name, companion, provenance, signal);
    },
  };
  const file = { name, path: disk.pathOf(name), size, sha256, manifest: sent, provenance };
  const outcome = await uploadSnapshot(destination, file, hooks, signal);
  if (outcome === "lacking") {
    const twin = await sealSnapshot(context, manifest, signal);
    await recordState(disk, name, destination, { ...state, upload: "withdrawn", sealed: true });
    return attemptUpload(context, destination, twin, { check, trial: transfer.trial ?? false }, signal);
  }
  const location = destination.locationOf(name);
  const isNews = outcome === "uploaded" || (outcome === "present" && transfer.presumed !== "stored");
  // The event first: after a crash between the two, the upload is found done and the event repeats with its id.
  if (isNews) await announceUpload(context, transfer);
  const upload = outcome === "withdrawn" ? outcome : "uploaded";
  await recordState(disk, name, destination, { ...state, upload, lastFailure: undefined });
  if (upload === "withdrawn") return { kind: upload };
  if (isNews) await beatIfEverywhere(context, transfer);
  const wasSent = outcome === "uploaded";
  const isExposed = wasSent && holdsEncrypted && !manifest.encrypted;
  return { kind: upload, location, wasSent, caveat: isExposed ? warnOfExposure(context, location) : undefined };
}

async function announceUpload({ history, outbox, log }: NodeContext, { destination, manifest }: Transfer) {
  const copy = {
    snapshot: manifest.name,
    location: destination.locationOf(manifest.name),
    destination: destination.name,
  };
  await outbox.add({
    type: "snapshot.uploaded",
    key: `${destination.address} ${manifest.name}`,
    data: { ...copy, manifest },
  });
  await history.add({ kind: "stored", ...factsOf(manifest, destination.store.nowMs()), destination: destination.name });
  log.info(copy, "snapshot uploaded");
}

async function beatIfEverywhere(
  { disk, destinations, heartbeat, log }: NodeContext,
  { destination, manifest }: Transfer,
) {
  const { name } = manifest;
  const flaw = flawOfNew(manifest, destination.store.nowMs());
  if (flaw === "FutureDated")
    log.warn(
      { snapshot: name, reason: flaw, tell: true },
      `${name} is unsound, because this node's clock is ahead of the store's`,
    );
  if (!flaw && (await destinationsWith(disk, name, destinations)).length === destinations.length)
    heartbeat.beat(manifest);
}

function warnOfExposure({ log }: NodeContext, location: string): Failure {
  const message = `${location} is not encrypted, although other snapshots in that folder are`;
  const remedy = "If that is a mistake, set encryption.recipients here, save again and delete this snapshot.";
  log.warn({ reason: "Unencrypted", remedy }, message);
  return { reason: "Unencrypted", message, remedy };
}

async function recordDamage({ config, disk, history, outbox }: NodeContext, snapshot: string, error: OperatorError) {
  const { cluster, node } = config;
  const proof: Proof = { version: 1, snapshot, cluster, at: iso(Date.now()), by: `upload@${node}`, result: "damaged" };
  await disk.writeSidecar(snapshot, "proof", { ...proof, message: error.message });
  const data = { snapshot, location: disk.locationOf(snapshot), destination: "local", ...toFailure(error) };
  await outbox.add({ type: "snapshot.damaged", key: `local ${snapshot}`, data });
  await history.add({ kind: "damaged", snapshot, destination: "local", by: proof.by, ...causeOf(error) });
}

/** Speaks up when the cause is new and when it gives up, not on every retry of the same fault. */
async function recordFailure(
  { config, disk, history, outbox, log }: NodeContext,
  { destination, manifest: { name }, state: before }: Transfer,
  error: OperatorError,
) {
  const failure = toFailure(error);
  const { retryable } = error;
  const after = afterFailedUpload(before, retryable, {
    retryIntervalMs: config.upload.retryInterval,
    attempts: config.upload.attempts,
  });
  const state: UploadState = { ...before, ...after, lastFailure: { ...failure, retryable } };
  await recordState(disk, name, destination, state);
  const subject = { snapshot: name, destination: destination.name };
  const data = { ...subject, ...failure, attempts: after.failures };
  const fields = { ...subject, reason: failure.reason, remedy: failure.remedy };
  const isNew = failure.reason !== before.lastFailure?.reason;
  if (isNew) log[retryable ? "warn" : "error"](fields, `upload failed; the local copy is kept: ${failure.message}`);
  if (isNew) await history.add({ kind: "upload-failed", node: config.node, ...subject, ...causeOf(failure) });
  if (isNew || (!retryable && before.upload !== "abandoned"))
    await outbox.add({ type: "upload.failed", data: { ...data, retryable } });
  if (after.upload === "abandoned" && before.upload !== "abandoned") {
    log.warn(fields, `giving up on the upload after ${after.refusals} attempts, until the store works again`);
    await outbox.add({ type: "upload.abandoned", data });
  }
}
