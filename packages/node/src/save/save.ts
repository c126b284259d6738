import {
  iso,
  type JournalEntry,
  type Manifest,
  type Progress,
  type SavedCopy,
  type SaveResult,
  toFailure,
  toOperatorError,
} from "@etcdward/contracts";
import { flawOfNew } from "@etcdward/policy";
import { lock, traced } from "@etcdward/runtime";
import type { Destination } from "@etcdward/store";
import { type Capture, captureSnapshot } from "./capture.ts";
import { type Attempt, attemptUpload } from "../copies/upload.ts";
import { destinationsWith } from "../copies/upload-state.ts";
import { announce } from "./announce.ts";
import type { NodeContext } from "../context.ts";
import { causeOf } from "../state/history.ts";
import { sweepUnfinishedSnapshots } from "../state/sweep.ts";
import { throttle } from "./throttle.ts";

export interface Save {
  /** One id makes at most one snapshot on this node. It also names the restore point. */
  id: string;
  series: string;
  force: boolean;
  /** Not even an agent that has a destination uploads it later. */
  keepLocal?: boolean;
  base?: Capture["base"];
  onProgress?(progress: Progress): void;
}

/** `retryable` is set when this very attempt failed, and another may succeed with nothing changed. */
type Taken = { entry: JournalEntry; manifest: Manifest } | { answer: SaveResult; retryable?: boolean };

/** The first half of a save, up to a whole local file. It never waits for a destination. */
export async function takeOnce(context: NodeContext, save: Save, signal: AbortSignal): Promise<Taken> {
  const { journal, disk, log } = context;
  const onProgress = (progress: Progress) => save.onProgress?.(progress);
  const known = await journal.read(save.id);
  if (known?.answer) return { answer: known.answer };
  // Held from the check to the file, so that callers in parallel are throttled like callers in turn.
  const mayThrottle = context.destinations.length > 0 && !save.force && !known?.snapshot;
  using _admitted = mayThrottle ? await lock(context.layout.locks.admission, signal) : undefined;
  const throttled =
    mayThrottle && !(await journal.read(save.id))?.snapshot ? await throttle(context, save.series, signal) : undefined;
  if (throttled) return { answer: throttled };
  using _ = await lock(context.layout.locks.member, signal, () => {
    log.info({}, "waiting for another snapshot or a defragmentation of this member to end");
    onProgress({ phase: "waiting", doneBytes: 0, totalBytes: 0 });
  });

  let entry: JournalEntry = (await journal.read(save.id)) ?? { version: 1, id: save.id, acceptedAt: iso(Date.now()) };
  if (entry.answer) return { answer: entry.answer };
  let manifest =
    entry.snapshot && (await disk.has(entry.snapshot)) ? await disk.readManifest(entry.snapshot) : undefined;
  if (!manifest && entry.snapshot && (await disk.wasDeleted(entry.snapshot)))
    return { answer: deletedMeanwhile(context, entry.snapshot) };
  if (!manifest) {
    await sweepUnfinishedSnapshots(context);
    const beforePublish = (snapshot: string) => journal.write((entry = { ...entry, snapshot }));
    try {
      await journal.write((entry = { ...entry, snapshot: undefined }));
      const capture = {
        series: save.series,
        restorePoint: save.id,
        keepLocal: save.keepLocal,
        base: save.base,
        onProgress,
        beforePublish,
      };
      manifest = await traced("snapshot", { series: save.series }, () => captureSnapshot(context, capture, signal));
    } catch (error) {
      // An interrupted request has no answer yet: its repeat takes the snapshot.
      signal.throwIfAborted();
      const answer = await settle(context, entry, await reportFailure(context, save, error));
      return { answer, retryable: toOperatorError(error).retryable };
    }
    log.info({ snapshot: manifest.name, size: manifest.size, revision: manifest.etcd.revision }, "snapshot saved");
    if (context.destinations.length === 0 && !flawOfNew(manifest, Date.now())) context.heartbeat.beat(manifest);
  }
  await announce(context, manifest);
  return { entry, manifest };
}

async function reportFailure(
  { config, history, log, outbox }: NodeContext,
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
  await history.add({ kind: "save-failed", node: config.node, restorePoint: id, ...causeOf(failure) });
  return { node: config.node, outcome: "failed", ...failure };
}

const deletedMeanwhile = ({ config }: NodeContext, snapshot: string): SaveResult => ({
  node: config.node,
  outcome: "failed",
  snapshot,
  reason: "Deleted",
  message: `${snapshot} was deleted before this save had finished`,
  remedy: "Save again, with another request id.",
});

/** Records the answer, unless another process with the same id got there first. */
async function settle({ journal, log }: NodeContext, entry: JournalEntry, answer: SaveResult): Promise<SaveResult> {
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
    "It is kept, as it may be the last copy, but retention does not count it. Save again once etcd is well.";
  if (etcd.alarms.includes("CORRUPT"))
    return { reason: "Corrupt", message: "it was taken under a CORRUPT alarm", remedy };
  return etcd.quorum
    ? {}
    : { reason: "NoQuorum", message: "it was taken without quorum and may be out of date", remedy };
}

/** The answer for a snapshot that is on disk, from one attempt for each destination. */
function describeSave(context: NodeContext, manifest: Manifest, attempts: readonly Attempt[]): SaveResult {
  const { config, disk, destinations } = context;
  const { name, size, etcd } = manifest;
  const deleted = deletedMeanwhile(context, name);
  const copies = destinations.map((destination, index): SavedCopy => {
    const attempt = attempts[index];
    const place = { destination: destination.name, location: destination.locationOf(name) };
    if (attempt?.kind === "uploaded") return { ...place, location: attempt.location, outcome: "stored" };
    const { reason, message, remedy } = attempt?.kind === "failed" ? toFailure(attempt.error) : deleted;
    return { ...place, outcome: "failed", reason, message, remedy };
  });
  const [stored, failed] = (["stored", "failed"] as const).map((kind) =>
    copies.find(({ outcome }) => outcome === kind),
  );
  if (!stored && attempts.some(({ kind }) => kind === "withdrawn")) return deleted;
  const local: SavedCopy = { destination: "local", location: disk.locationOf(name), outcome: "stored" };
  return {
    node: config.node,
    outcome: !failed ? "stored" : stored ? "partly-stored" : "local-only",
    snapshot: name,
    size,
    revision: etcd.revision,
    location: (stored ?? local).location,
    copies: [...copies, local],
    ...caveatOf(manifest),
    ...attempts.flatMap((attempt) => (attempt.kind === "uploaded" && attempt.caveat) || [])[0],
    ...(failed && { reason: failed.reason, message: failed.message, remedy: failed.remedy }),
  };
}

/** The answer for a save that was cut short by `error`, from how far it had got. */
export async function describeUnfinishedSave(context: NodeContext, id: string, error: unknown): Promise<SaveResult> {
  const { config, disk, destinations, journal } = context;
  const name = (await journal.read(id))?.snapshot;
  const manifest = name !== undefined && (await disk.has(name)) && (await disk.readManifest(name));
  if (!manifest) {
    const failure = toFailure(error);
    await context.history.add({ kind: "save-failed", node: config.node, restorePoint: id, ...causeOf(failure) });
    return { node: config.node, outcome: "failed", ...failure };
  }
  const reached = await destinationsWith(disk, manifest.name, destinations);
  const attemptAt = (destination: Destination): Attempt =>
    reached.includes(destination)
      ? { kind: "uploaded", location: destination.locationOf(manifest.name) }
      : { kind: "failed", error: toOperatorError(error) };
  return describeSave(context, manifest, destinations.map(attemptAt));
}

/** Takes one snapshot, and makes a first attempt for all destinations at once. A repeated id gets the first answer. */
export async function saveSnapshot(context: NodeContext, save: Save, signal: AbortSignal): Promise<SaveResult> {
  const { destinations } = context;
  // While the stream runs, this thread mostly waits for the compressor.
  for (const { store } of destinations) store.prepare();
  let taken: Taken;
  try {
    taken = await takeOnce(context, save, signal);
  } catch (error) {
    signal.throwIfAborted();
    return reportFailure(context, save, error);
  }
  if ("answer" in taken) return taken.answer;

  const { entry, manifest } = taken;
  const sentBytes = destinations.map(() => 0);
  const storedIn: string[] = [];
  const report = () =>
    save.onProgress?.({
      phase: "upload",
      doneBytes: sentBytes.reduce((sum, bytes) => sum + bytes, 0),
      totalBytes: manifest.size * destinations.length,
      snapshot: manifest.name,
      storedIn,
    });
  const upload = async (destination: Destination, index: number) => {
    const onProgress = ({ doneBytes }: Progress) => {
      sentBytes[index] = doneBytes;
      report();
    };
    const attempt = await attemptUpload(context, destination, manifest, { onProgress }, signal);
    if (attempt.kind === "uploaded") storedIn.push(destination.name);
    report();
    return attempt;
  };
  // Every upload gets to clear up after itself, also when the save is interrupted.
  const ended = await Promise.allSettled(destinations.map(upload));
  signal.throwIfAborted();
  const attempts = ended.map((each): Attempt =>
    each.status === "fulfilled" ? each.value : { kind: "failed", error: toOperatorError(each.reason) },
  );
  return settle(context, entry, describeSave(context, manifest, attempts));
}
