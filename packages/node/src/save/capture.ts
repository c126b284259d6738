import { type FileHandle, open, rm } from "node:fs/promises";
import {
  type BaseFacts,
  hasReason,
  iso,
  LastName,
  type Manifest,
  messageOf,
  OperatorError,
  type Progress,
  snapshotName,
} from "@etcdward/contracts";
import type { EtcdClient } from "@etcdward/etcd";
import { inheritOwner, publishFile, readDocument, temporaryPath, writeDocument } from "@etcdward/runtime";
import { AgeEncoder, type Digests, SnapshotWriter, TRAILER_BYTES } from "@etcdward/snapshot";
import { requireSpace } from "../state/disk-space.ts";
import { recipientsOf } from "../copies/recipients.ts";
import type { NodeContext } from "../context.ts";
import { firstUploadState } from "../copies/upload-state.ts";
import { openStaging } from "../state/staging.ts";

const QUORUM_TIMEOUT_MS = 5000;
/** How much is written between two looks at the free space, and two flushes. */
const CHECK_EVERY_BYTES = 16 * 1024 * 1024;

export interface Capture {
  series: string;
  restorePoint: string;
  keepLocal?: boolean | undefined;
  /** Makes it a base of that timeline. */
  base?: Omit<BaseFacts, "untilRevision"> | undefined;
  onProgress(progress: Progress): void;
  /** Must record the name durably. It is called before the file takes it. */
  beforePublish(name: string): Promise<void>;
}

/** A stream says nothing of its own freshness, so this asks first. Without quorum the snapshot is still taken. */
async function examine({ config }: NodeContext, etcd: EtcdClient, signal: AbortSignal) {
  const status = await etcd.status(signal);
  if (status.learner) {
    throw new OperatorError(`the member at ${config.etcd.endpoint} is a learner, whose data may be incomplete`, {
      reason: "Learner",
      remedy: "Nothing: the voting members take the snapshots until this one is promoted.",
    });
  }
  const alarms = [...new Set(status.alarms.map(({ alarm }) => alarm))];
  const { version, clusterId, memberId } = status;
  const facts: Manifest["etcd"] = { version, clusterId, memberId, alarms, revision: status.revision, quorum: false };
  try {
    // Also when Status names no leader: an election ends within moments.
    Object.assign(facts, { revision: await etcd.read("linearizable", signal, QUORUM_TIMEOUT_MS), quorum: true });
    // Only now is this member known to have caught up.
    facts.raftIndex = (await etcd.status(signal)).raftIndex;
    facts.appliedIndex = status.appliedIndex;
  } catch (error) {
    if (!hasReason(error, "NoQuorum", "EtcdTimeout", "EtcdFailed", "Corrupt")) throw error;
    // Under CORRUPT etcd refuses every read, with or without quorum.
    facts.quorum = error.reason === "Corrupt" && status.leaderId !== null;
  }
  return { facts, dbSize: status.dbSize };
}

/** On a connection of its own: one that has carried a snapshot serves nothing else. */
async function revisionNow(context: NodeContext, signal: AbortSignal) {
  using etcd = context.connect();
  return await etcd.read("linearizable", signal, QUORUM_TIMEOUT_MS);
}

const encrypts = (config: NodeContext["config"]) => config.encryption.recipients.length > 0;

async function chooseName({ config, layout, disk }: NodeContext, series: string, nowMs: number) {
  const last = await readDocument(layout.lastName, LastName).catch(() => undefined);
  for (let seconds = Math.max(Math.floor(nowMs / 1000), (last?.seconds ?? 0) + 1); ; seconds++) {
    const name = snapshotName(series, config.node, seconds, config.snapshot.compression, encrypts(config));
    if (!(await disk.has(name)) && !(await disk.wasDeleted(name))) return { name, seconds };
  }
}

/** Appends to the file, and stops before something else that fills the disk makes this the last straw. */
function appendTo(file: FileHandle, checkSpace: () => Promise<void>) {
  let uncheckedBytes = 0;
  let flushing = Promise.resolve();
  const append = async (bytes: Buffer) => {
    for (let at = 0; at < bytes.length;) at += (await file.write(bytes, at)).bytesWritten;
    if ((uncheckedBytes += bytes.length) < CHECK_EVERY_BYTES) return;
    uncheckedBytes = 0;
    await Promise.all([checkSpace(), flushing]);
    // One large flush at the end would hold up etcd's own fsyncs on a shared disk.
    flushing = file.datasync();
    flushing.catch(() => {});
  };
  return { append, flush: () => flushing.then(() => file.sync()) };
}

async function streamToFile(
  context: NodeContext,
  etcd: EtcdClient,
  path: string,
  name: string,
  capture: Capture,
  signal: AbortSignal,
): Promise<Digests> {
  const { compression, diskReserve } = context.config.snapshot;
  const age = encrypts(context.config) ? await AgeEncoder.to(context.config.encryption.recipients) : undefined;
  await using file = await open(path, "wx", 0o600);
  inheritOwner(path);
  const { append, flush } = appendTo(file, () =>
    requireSpace(context.layout.snapshots, "the snapshot", CHECK_EVERY_BYTES, diskReserve),
  );
  const entry = { name: name.replace(/\.zip(\.age)?$/, ""), modifiedAt: new Date() };
  using cleanUp = new DisposableStack();
  let writer: SnapshotWriter | undefined;
  const writerFor = (expectedBytes: number) =>
    (writer ??= cleanUp.use(new SnapshotWriter(append, compression, { ...entry, expectedBytes }, age)));
  await etcd.snapshot((pieces, databaseBytes) => {
    const totalBytes = databaseBytes + TRAILER_BYTES;
    const busy = writerFor(totalBytes).write(pieces);
    capture.onProgress({ phase: "snapshot", doneBytes: writerFor(totalBytes).receivedBytes, totalBytes });
    return busy;
  }, signal);
  const digests = await writerFor(0).finish();
  await flush();
  return digests;
}

/** Takes one snapshot onto this node's disk. The caller holds the member's lock. A failure leaves no file behind. */
export async function captureSnapshot(context: NodeContext, capture: Capture, signal: AbortSignal): Promise<Manifest> {
  const { config, layout, disk } = context;
  using etcd = context.connect();
  const createdAtMs = Date.now();
  const { facts, dbSize } = await examine(context, etcd, signal);
  await using staging = await openStaging(layout);
  // How well it compresses is not known yet, so the whole database has to fit.
  await requireSpace(layout.snapshots, "a snapshot", dbSize, config.snapshot.diskReserve);

  const { name, seconds } = await chooseName(context, capture.series, createdAtMs);
  const temporary = temporaryPath(staging.folder);
  const stamping = context.stamp?.(signal);
  try {
    const digests = await streamToFile(context, etcd, temporary, name, capture, signal);
    const { provenance, companion } = (await stamping) ?? {};
    const base = capture.base && { ...capture.base, untilRevision: await revisionNow(context, signal) };
    const manifest: Manifest = {
      version: 1,
      name,
      cluster: config.cluster,
      node: config.node,
      series: capture.series,
      restorePoint: capture.restorePoint,
      createdAt: iso(createdAtMs),
      finishedAt: iso(Date.now()),
      ...digests,
      compression: config.snapshot.compression,
      encrypted: encrypts(config),
      ...recipientsOf(config),
      etcd: facts,
      ...(base && { base }),
      ...(provenance && { provenance }),
    };
    // The file comes last: whatever finds it can count on all of this being there.
    await Promise.all([
      writeDocument(layout.lastName, { version: 1, seconds }),
      writeDocument(disk.sidecarPath(name, "manifest"), manifest),
      companion &&
        writeDocument(disk.companionOf(name), companion).catch((error: unknown) =>
          context.log.warn({ snapshot: name, tell: true }, `its extra metadata cannot be stored: ${messageOf(error)}`),
        ),
      disk.writeUploadState(name, firstUploadState(manifest, capture.keepLocal ? "withdrawn" : "waiting")),
    ]);
    await capture.beforePublish(name);
    await publishFile(temporary, disk.pathOf(name));
    return manifest;
  } finally {
    await rm(temporary, { force: true });
  }
}
