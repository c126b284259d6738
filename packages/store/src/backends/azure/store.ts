import { hash } from "node:crypto";
import type { BlockBlobClient, ContainerClient } from "@azure/storage-blob";
import type { AzureSettings } from "@etcdward/config";
import { abortable } from "@etcdward/runtime";
import type { Labels, ObjectDetails, ObjectInfo, ObjectStore, Upload } from "../../object-store.ts";
import { StoreClock } from "../store-clock.ts";
import { downloading, PIECE_BYTES, quoted, sendPieces, sendWhole, textOf } from "../transfer.ts";
import { tryPlainPermissions } from "../trials.ts";
import { listing } from "../failures.ts";
import { type Attempt, azureCodeOf, diagnose, endpointOf } from "./diagnosis.ts";
import type { Connection } from "./sdk.ts";

const MAX_BLOCKS = 50_000;
/** As a SAS names them. */
const PERMISSIONS = { list: "list", write: "write", read: "read", remove: "delete" };
const IF_ABSENT = { ifNoneMatch: "*" };
/** The ways in which Azure says that a blob is in the way. */
const TAKEN = /^(BlobAlreadyExists|ConditionNotMet|UnauthorizedBlobOverwrite|BlobImmutableDueTo\w+)$/;

/** Azure's metadata names cannot have dashes. */
const renamed = (metadata: Record<string, string> = {}, from: string, to: string) =>
  Object.fromEntries(Object.entries(metadata).map(([name, value]) => [name.replaceAll(from, to), value]));

const labelled = ({ contentType, metadata }: Labels, blobContentMD5?: Uint8Array) => ({
  blobHTTPHeaders: { blobContentType: contentType, ...(blobContentMD5 && { blobContentMD5 }) },
  metadata: renamed(metadata, "-", "_"),
});

const ifFound = <T>(call: Promise<T>) =>
  call.catch((error: unknown) => (azureCodeOf(error) === "BlobNotFound" ? undefined : Promise.reject(error)));

const isWritten = (write: Promise<unknown>) =>
  write.then(
    () => true,
    (error: unknown) => (TAKEN.test(azureCodeOf(error)) ? false : Promise.reject(error)),
  );

interface Properties {
  contentLength?: number;
  lastModified?: Date;
  etag?: string;
  accessTier?: string;
}

/** One container of an Azure storage account. */
export class AzureStore implements ObjectStore {
  readonly #settings: AzureSettings;
  readonly #clock = new StoreClock();
  #connection: Promise<Connection> | undefined;

  constructor(settings: AzureSettings) {
    this.#settings = settings;
  }

  nowMs = this.#clock.nowMs;

  /** The first call reports any fault. */
  prepare() {
    this.#connect().catch(() => {});
  }

  #connect() {
    const url = `${endpointOf(this.#settings)}/${this.#settings.container}`;
    return (this.#connection ??= import("./sdk.ts").then(({ connect }) => connect(this.#settings, url, this.#clock)));
  }

  async #send<T>(attempt: Attempt, signal: AbortSignal, call: (container: ContainerClient) => Promise<T>) {
    signal.throwIfAborted();
    try {
      // The wait for an identity's token does not follow the signal.
      return await abortable(call((await this.#connect()).container()), signal);
    } catch (error) {
      throw signal.aborted ? signal.reason : diagnose(error, this.#settings, attempt);
    }
  }

  #onBlob<T>(permission: string, key: string, signal: AbortSignal, call: (blob: BlockBlobClient) => Promise<T>) {
    return this.#send({ doing: `${permission} ${key}`, permission }, signal, (container) =>
      call(container.getBlockBlobClient(key)),
    );
  }

  #infoOf(key: string, { contentLength = 0, lastModified, etag = "", accessTier }: Properties): ObjectInfo {
    const storedAtMs = lastModified?.getTime() ?? this.nowMs();
    // The tier stays Archive until a rehydration has finished.
    return {
      key,
      size: contentLength,
      storedAtMs,
      etag: quoted(etag),
      ...(accessTier === "Archive" && { archived: true }),
    };
  }

  async *list(prefix: string, abortSignal: AbortSignal, { recursive = false, pageSize = 1000 } = {}) {
    const markers = new Set<string>();
    let marker: string | undefined;
    do {
      const paging = { maxPageSize: pageSize, ...(marker && { continuationToken: marker }) };
      const options = { abortSignal, ...(prefix && { prefix }) };
      const page = await this.#send({ doing: listing(prefix), permission: "list" }, abortSignal, async (container) => {
        const blobs = recursive ? container.listBlobsFlat(options) : container.listBlobsByHierarchy("/", options);
        const next = await blobs.byPage(paging).next();
        if (next.done || markers.has(next.value.continuationToken ?? "")) throw new Error("the listing was cut short");
        return next.value;
      });
      yield page.segment.blobItems.map(({ name, properties }) => this.#infoOf(name, properties));
      marker = page.continuationToken;
      if (marker) markers.add(marker);
    } while (marker);
  }

  async head(key: string, abortSignal: AbortSignal): Promise<ObjectDetails | undefined> {
    const found = await this.#onBlob("read", key, abortSignal, (blob) => ifFound(blob.getProperties({ abortSignal })));
    return (
      found && {
        ...this.#infoOf(key, found),
        metadata: renamed(found.metadata, "_", "-"),
        versionId: found.versionId,
        lockedUntilMs: found.legalHold ? Infinity : found.immutabilityPolicyExpiresOn?.getTime(),
      }
    );
  }

  readText(key: string, maxBytes: number, abortSignal: AbortSignal) {
    return this.#onBlob("read", key, abortSignal, async (blob) => {
      const found = await ifFound(blob.download(0, undefined, { abortSignal, maxRetryRequests: 0 }));
      const body = found?.readableStreamBody as AsyncIterable<Buffer>;
      return found && { text: await textOf(body, maxBytes), etag: quoted(found.etag ?? "") };
    });
  }

  async readFrom(
    { key, etag, size }: ObjectInfo,
    offset: number,
    take: (chunk: Buffer) => Promise<void>,
    abortSignal: AbortSignal,
  ) {
    // Azure refuses a range that starts at the end.
    if (offset > 0 && offset >= size) return;
    const options = { abortSignal, maxRetryRequests: 0, conditions: { ifMatch: etag } };
    await downloading(take, (pass) =>
      this.#onBlob("read", key, abortSignal, async (blob) => {
        const { readableStreamBody } = await blob.download(offset, undefined, options);
        for await (const chunk of readableStreamBody as AsyncIterable<Buffer>) await pass(chunk);
      }),
    );
  }

  async put(key: string, body: Uint8Array, labels: Labels, abortSignal: AbortSignal) {
    const options = { abortSignal, ...labelled(labels, hash("md5", body, "buffer")) };
    await this.#onBlob("write", key, abortSignal, (blob) => blob.upload(body, body.length, options));
  }

  putIfAbsent(key: string, body: Uint8Array, labels: Labels, abortSignal: AbortSignal) {
    const options = { abortSignal, conditions: IF_ABSENT, ...labelled(labels, hash("md5", body, "buffer")) };
    return this.#onBlob("write", key, abortSignal, (blob) => isWritten(blob.upload(body, body.length, options)));
  }

  async create(key: string, upload: Upload, abortSignal: AbortSignal) {
    if (upload.size <= PIECE_BYTES)
      return (await sendWhole(upload, (body) => this.putIfAbsent(key, body, upload, abortSignal)))
        ? "created"
        : "exists";
    // Blocks would attach to a blob that is there, or be refused if it is archived or immutable.
    if (await this.head(key, abortSignal)) return "exists";
    const ids = await sendPieces(upload, MAX_BLOCKS, (...block) => this.#stage(key, ...block), abortSignal);
    if (!(await upload.isStillWanted())) return "unwanted";
    const isCreated = await this.#onBlob("write", key, abortSignal, async (blob) => {
      try {
        return await isWritten(blob.commitBlockList(ids, { abortSignal, conditions: IF_ABSENT, ...labelled(upload) }));
      } catch (error) {
        // Another writer's commit discards our blocks.
        if (azureCodeOf(error) === "InvalidBlockList" && (await blob.exists({ abortSignal }))) return false;
        throw error;
      }
    });
    return isCreated ? "created" : "exists";
  }

  /**
   * Blocks belong to the blob's name, not to an upload. An id made of the content keeps two writers' blocks apart, and
   * lets a repeated upload replace its own rather than pile them up.
   */
  async #stage(key: string, bytes: Buffer, index: number, abortSignal: AbortSignal) {
    const transactionalContentMD5 = hash("md5", bytes, "buffer");
    const id = btoa(`${String(index).padStart(5, "0")}-${transactionalContentMD5.toString("hex")}`);
    await this.#onBlob("write", key, abortSignal, (blob) =>
      blob.stageBlock(id, bytes, bytes.length, { abortSignal, transactionalContentMD5 }),
    );
    return id;
  }

  /** Azure has no call for it. Blocks that were never committed are unlisted, and expire after seven days. */
  async abortLeftovers() {}

  async remove(key: string, abortSignal: AbortSignal, versionId?: string) {
    // The answer to a delete does not tell whether a version stays behind.
    const current = await this.head(key, abortSignal);
    await this.#onBlob("delete", key, abortSignal, async (blob) => {
      // The current version cannot be deleted by its id until it is a former one.
      if (!versionId || versionId === current?.versionId) await ifFound(blob.delete({ abortSignal }));
      if (versionId) await ifFound(blob.withVersion(versionId).delete({ abortSignal }));
    });
    return { hidden: !versionId && current?.versionId !== undefined };
  }

  tryPermissions = (prefix: string, node: string, signal: AbortSignal) =>
    tryPlainPermissions(this, PERMISSIONS, prefix, node, signal);

  [Symbol.dispose]() {
    this.#connection?.then(
      (connection) => connection.destroy(),
      () => {},
    );
    this.#connection = undefined;
  }
}
