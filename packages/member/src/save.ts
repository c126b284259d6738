import { iso, type JournalEntry, type Manifest, type Progress, type SaveResult, toFailure } from "@etcdward/contracts";
import { flawOfNew } from "@etcdward/policy";
import { lock, traced } from "@etcdward/runtime";
import { captureSnapshot } from "./capture.ts";
import { announce, attemptUpload } from "./delivery.ts";
import type { Member } from "./member.ts";
import { sweepUnfinishedSnapshots } from "./sweep.ts";
import { throttle } from "./throttle.ts";

export interface Save {
  /** One id makes at most one snapshot on this node. It also names the restore point. */
  id: string;
  series: string;
  force: boolean;
  /** Not even an agent that has a bucket uploads it later. */
  keepLocal?: boolean;
  onProgress?(progress: Progress): void;
}

type Taken = { entry: JournalEntry; manifest: Manifest } | { answer: SaveResult };

/** The first half of a save, up to a whole local file. It never waits for the bucket. */
export async function takeOnce(member: Member, save: Save, signal: AbortSignal): Promise<Taken> {
  const { journal, shelf, log } = member;
  const onProgress = (progress: Progress) => save.onProgress?.(progress);
  const known = await journal.read(save.id);
  if (known?.answer) return { answer: known.answer };
  // Held from the check to the file, so that callers in parallel are throttled like callers in turn.
  const mayThrottle = member.folder !== undefined && !save.force && !known?.snapshot;
  using _admitted = mayThrottle ? await lock(member.layout.locks.admission, signal) : undefined;
  const throttled =
    mayThrottle && !(await journal.read(save.id))?.snapshot ? await throttle(member, save.series, signal) : undefined;
  if (throttled) return { answer: throttled };
  using _ = await lock(member.layout.locks.member, signal, () => {
    log.info({}, "waiting for another snapshot or a defragmentation of this member to end");
    onProgress({ phase: "waiting", doneBytes: 0, totalBytes: 0 });
  });

  let entry: JournalEntry = (await journal.read(save.id)) ?? { version: 1, id: save.id, acceptedAt: iso(Date.now()) };
  if (entry.answer) return { answer: entry.answer };
  let manifest =
    entry.snapshot && (await shelf.has(entry.snapshot)) ? await shelf.readManifest(entry.snapshot) : undefined;
  if (!manifest && entry.snapshot && (await shelf.wasDeleted(entry.snapshot)))
    return { answer: deletedMeanwhile(member, entry.snapshot) };
  if (!manifest) {
    await sweepUnfinishedSnapshots(member);
    const beforePublish = (snapshot: string) => journal.write((entry = { ...entry, snapshot }));
    try {
      await journal.write((entry = { ...entry, snapshot: undefined }));
      const capture = {
        series: save.series,
        restorePoint: save.id,
        keepLocal: save.keepLocal,
        onProgress,
        beforePublish,
      };
      manifest = await traced("snapshot", { series: save.series }, () => captureSnapshot(member, capture, signal));
    } catch (error) {
      // An interrupted request has no answer yet: its repeat takes the snapshot.
      signal.throwIfAborted();
      return { answer: await settle(member, entry, await reportFailure(member, save, error)) };
    }
    log.info({ snapshot: manifest.name, size: manifest.size, revision: manifest.etcd.revision }, "snapshot saved");
    if (!member.folder && !flawOfNew(manifest, Date.now())) member.heartbeat.beat();
  }
  await announce(member, manifest);
  return { entry, manifest };
}

async function reportFailure(
  { config, log, outbox }: Member,
  { id, series }: Save,
  error: unknown,
): Promise<SaveResult> {
  const failure = toFailure(error);
  const { message, ...details } = failure;
  log.debug({ err: error }, "no snapshot was taken");
  if (failure.reason === "Learner") {
    log.info(details, `snapshot skipped: ${message}`);
    return { node: config.node, outcome: "skipped", ...failure };
  }
  log.error(details, `snapshot failed: ${message}`);
  await outbox.add({ type: "snapshot.failed", data: { series, restorePoint: id, ...failure } });
  return { node: config.node, outcome: "failed", ...failure };
}

const deletedMeanwhile = ({ config }: Member, snapshot: string): SaveResult => ({
  node: config.node,
  outcome: "failed",
  snapshot,
  reason: "Deleted",
  message: `${snapshot} was deleted before this save had finished`,
  remedy: "Save again, with another request id.",
});

/** Records the answer, unless another process with the same id got there first. */
async function settle({ journal, log }: Member, entry: JournalEntry, answer: SaveResult): Promise<SaveResult> {
  try {
    const first = (await journal.read(entry.id))?.answer;
    if (first) return first;
    await journal.write({ ...entry, answer });
  } catch (error) {
    log.warn({ reason: toFailure(error).reason }, "cannot record the answer in the request journal");
  }
  return answer;
}

/** Says so when a snapshot that was taken is not one to rely on. */
function caveatOf({ etcd }: Manifest) {
  const remedy =
    "It is kept, as it may be the last copy, but it displaces no sound snapshot. Save again once etcd is well.";
  if (etcd.alarms.includes("CORRUPT"))
    return { reason: "Corrupt", message: "it was taken under a CORRUPT alarm", remedy };
  return etcd.quorum
    ? {}
    : { reason: "NoQuorum", message: "it was taken without quorum and may be out of date", remedy };
}

/** Takes a snapshot and makes the first attempt to upload it. A repeated id gets the first answer. */
export async function saveSnapshot(member: Member, save: Save, signal: AbortSignal): Promise<SaveResult> {
  const { config, shelf, folder } = member;
  // While the stream runs, this thread mostly waits for the compressor.
  folder?.bucket.prepare();
  let taken: Taken;
  try {
    taken = await takeOnce(member, save, signal);
  } catch (error) {
    signal.throwIfAborted();
    return reportFailure(member, save, error);
  }
  if ("answer" in taken) return taken.answer;

  const { entry, manifest } = taken;
  const { name, size, etcd } = manifest;
  const local = {
    snapshot: name,
    size,
    revision: etcd.revision,
    location: shelf.locationOf(name),
    ...caveatOf(manifest),
  };
  const { node } = config;
  if (!folder) return settle(member, entry, { node, outcome: "stored", ...local });
  const attempt = await attemptUpload(member, folder, manifest, save, signal);
  if (attempt.kind === "withdrawn") return settle(member, entry, deletedMeanwhile(member, name));
  if (attempt.kind === "failed")
    return settle(member, entry, { node, outcome: "local-only", ...local, ...toFailure(attempt.error) });
  return settle(member, entry, { node, outcome: "stored", ...local, location: folder.locationOf(name) });
}
