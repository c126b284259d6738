// What follows a snapshot's capture: its event, and its way into the bucket.
import {
  codeOf,
  type Delivery,
  type Manifest,
  type OperatorError,
  type Progress,
  toFailure,
  toOperatorError,
} from "@etcdward/contracts";
import { afterFailedUpload, flawOfNew } from "@etcdward/policy";
import { isLocked, lock, traced } from "@etcdward/runtime";
import { type Folder, uploadSnapshot } from "@etcdward/store";
import type { Member } from "./member.ts";
import { abortLeftoverParts, multipartNotes } from "./open-uploads.ts";

export type Attempt = { kind: "uploaded" } | { kind: "withdrawn" } | { kind: "failed"; error: OperatorError };

/** Puts `snapshot.saved` in the outbox unless it is there already. The caller holds the member's lock. */
export async function announce({ shelf, outbox }: Member, manifest: Manifest) {
  const { name } = manifest;
  const delivery = await shelf.readDelivery(name);
  if (delivery?.announced !== false) return;
  const data = { snapshot: name, location: shelf.locationOf(name), manifest };
  const added = await traced("announce", { parent: delivery.traceparent }, () =>
    outbox.add({ type: "snapshot.saved", key: name, data }),
  );
  if (added) await shelf.writeDelivery(name, { ...delivery, announced: true });
}

export interface UploadOptions {
  onProgress?(progress: Progress): void;
  /** A store check made just now, to spare another. */
  check?: Promise<void>;
  /** Only a probe: a failure does not count towards giving up. */
  trial?: boolean;
}

/** Makes one attempt to upload a local snapshot, and records how it went. A failure never takes a new snapshot. */
export async function attemptUpload(
  member: Member,
  folder: Folder,
  manifest: Manifest,
  options: UploadOptions,
  signal: AbortSignal,
): Promise<Attempt> {
  const { shelf, outbox, log } = member;
  const { name } = manifest;
  using _ = await lock(member.layout.locks.upload(name), signal);
  const delivery = await shelf.readDelivery(name);
  if (delivery?.upload === "uploaded") return { kind: "uploaded" };
  if (!delivery || delivery.upload === "withdrawn" || !(await shelf.has(name))) return { kind: "withdrawn" };

  const location = folder.locationOf(name);
  const report = (doneBytes: number) =>
    options.onProgress?.({ phase: "upload", doneBytes, totalBytes: manifest.size, snapshot: name });
  const hooks = {
    onProgress: report,
    ...multipartNotes(member, name),
    // A pin made while the bucket was out of reach travels with the file.
    async afterManifest() {
      const pin = await shelf.readPin(name);
      if (pin) await folder.writeSidecar(name, "pin", pin, signal);
      const { provenance } = manifest;
      const companion = provenance && (await shelf.readCompanion(name));
      if (provenance && companion) await folder.writeCompanion(name, companion, provenance, signal);
    },
  };
  try {
    return await traced("upload", { parent: delivery.traceparent, snapshot: name, location }, async () => {
      report(0);
      await (options.check ?? folder.check(signal));
      await abortLeftoverParts(member, folder, name, signal);
      const kind = await uploadSnapshot(folder, shelf.pathOf(name), manifest, hooks, signal);
      if (kind === "uploaded") {
        // The event first: after a crash between the two, the upload is found done and the event repeats with its id.
        await outbox.add({ type: "snapshot.uploaded", key: name, data: { snapshot: name, location, manifest } });
        log.info({ snapshot: name, location }, "snapshot uploaded");
        const flaw = flawOfNew(manifest, folder.bucket.nowMs());
        if (!flaw) member.heartbeat.beat();
        if (flaw === "FutureDated")
          log.warn(
            { snapshot: name, reason: flaw, tell: true },
            `${name} is unsound, because this node's clock is ahead of the store's`,
          );
      }
      if (await shelf.has(name)) await shelf.writeDelivery(name, { ...delivery, upload: kind, lastFailure: undefined });
      return { kind };
    });
  } catch (cause) {
    signal.throwIfAborted();
    if (codeOf(cause) === "ENOENT" && !(await shelf.has(name))) return { kind: "withdrawn" };
    const error = toOperatorError(cause);
    const record = () => recordFailure(member, name, delivery, error);
    if (!options.trial) await traced("record failed upload", { parent: delivery.traceparent }, record);
    return { kind: "failed", error };
  }
}

/** Speaks up when the cause is new and when it gives up, not on every retry of the same fault. */
async function recordFailure(
  { config, shelf, outbox, log }: Member,
  name: string,
  before: Delivery,
  error: OperatorError,
) {
  const failure = toFailure(error);
  const { retryable } = error;
  const after = afterFailedUpload(before, retryable, {
    retryIntervalMs: config.upload.retryInterval,
    attempts: config.upload.attempts,
  });
  if (await shelf.has(name))
    await shelf.writeDelivery(name, { ...before, ...after, lastFailure: { ...failure, retryable } });
  const data = { snapshot: name, ...failure, attempts: after.failures };
  const fields = { snapshot: name, reason: failure.reason, remedy: failure.remedy };
  const isNew = failure.reason !== before.lastFailure?.reason;
  if (isNew) log[retryable ? "warn" : "error"](fields, `upload failed; the local copy is kept: ${failure.message}`);
  if (isNew || (!retryable && before.upload !== "abandoned"))
    await outbox.add({ type: "upload.failed", data: { ...data, retryable } });
  if (after.upload === "abandoned" && before.upload !== "abandoned") {
    log.warn(fields, `giving up on the upload after ${after.refusals} attempts, until the store works again`);
    await outbox.add({ type: "upload.abandoned", data });
  }
}

/** Uploads what is waiting, newest first, until one fails. For the direct CLI, once it has seen the store work. */
export async function uploadBacklog(member: Member, signal: AbortSignal): Promise<string[]> {
  const { folder, backlog, layout } = member;
  const uploaded: string[] = [];
  for (const { manifest } of await backlog.read()) {
    if (!folder || isLocked(layout.locks.upload(manifest.name))) continue;
    const attempt = await attemptUpload(member, folder, manifest, { trial: true }, signal);
    if (attempt.kind === "uploaded") uploaded.push(manifest.name);
    else if (attempt.kind === "failed" && attempt.error.retryable) break;
  }
  return uploaded;
}
