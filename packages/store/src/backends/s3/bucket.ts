import { hash } from "node:crypto";
import type { Readable } from "node:stream";
import type { StorageClass } from "@aws-sdk/client-s3";
import { hasReason } from "@etcdward/contracts";
import type { ObjectDetails as Details, ObjectInfo, Labels as PlainLabels } from "../../object-store.ts";
import { listing, notTheStore, replaced } from "../failures.ts";
import { quoted, textOf } from "../transfer.ts";
import { isStoresRefusal } from "./authorship.ts";
import { Connection, type StoreSettings } from "./connection.ts";
import { diagnose, refusalOf, statusOf } from "./diagnosis.ts";
import type { S3Calls } from "./sdk.ts";

export interface ObjectDetails extends Details {
  metadata: Record<string, string>;
}

export interface Labels extends PlainLabels {
  storageClass?: string | undefined;
}

export type { ObjectInfo };

/** GLACIER_IR, and Google's ARCHIVE, can be read at once. */
const isArchiveClass = (storageClass: string | undefined) =>
  storageClass === "GLACIER" || storageClass === "DEEP_ARCHIVE";

const md5 = (body: Uint8Array) => hash("md5", body, "base64");

/** The S3 calls that etcdward makes. Each fails with a diagnosed error, and copes with stores that lack newer features. */
export class Bucket implements Disposable {
  readonly settings: StoreSettings;
  readonly #connection: Connection;
  #lacksConditionalWrites = false;
  #lacksListV2 = false;
  /** Asked for only once an archived object has been seen, as a store without archives may refuse the header. */
  #restoreStatus: "unneeded" | "wanted" | "refused" = "unneeded";

  constructor(settings: StoreSettings) {
    this.settings = settings;
    this.#connection = new Connection(this.settings);
  }

  nowMs = () => this.#connection.nowMs();
  region = () => this.#connection.region ?? this.settings.region;

  /** Loads the SDK ahead of the first call, and sends nothing. That call reports any fault. */
  prepare() {
    this.#connection.client().catch(() => {});
  }

  async #send<T>(doing: string, permission: string, signal: AbortSignal, call: (s3: S3Calls) => Promise<T>) {
    signal.throwIfAborted();
    try {
      return await call((await this.#connection.client()).calls(signal));
    } catch (error) {
      throw signal.aborted ? signal.reason : diagnose(error, this.settings, { doing, permission });
    }
  }

  /** Any page parses as a document with nothing in it. */
  #required<T>(field: T | undefined): T {
    if (field === undefined) throw notTheStore(this.settings.section, 200);
    return field;
  }

  #at = (Key: string) => ({ Bucket: this.settings.bucket, Key });

  #labelled = ({ contentType, metadata, storageClass }: Labels) => ({
    ContentType: contentType,
    Metadata: metadata,
    StorageClass: storageClass as StorageClass | undefined,
    ServerSideEncryption:
      this.settings.serverSideEncryption ?? (this.settings.kmsKeyId ? ("aws:kms" as const) : undefined),
    SSEKMSKeyId: this.settings.kmsKeyId,
  });

  /** Yields the objects below a prefix, a page at a time. It throws rather than end early. */
  async *list(
    prefix: string,
    signal: AbortSignal,
    { recursive = false, pageSize = 1000 } = {},
  ): AsyncGenerator<ObjectInfo[]> {
    const query = {
      Bucket: this.settings.bucket,
      Prefix: prefix,
      Delimiter: recursive ? undefined : "/",
      MaxKeys: pageSize,
    };
    const doing = listing(prefix);
    const cursors = new Set<string>();
    for (let cursor: string | undefined; ;) {
      const useV2 = !this.#lacksListV2;
      const asksRestores = this.#restoreStatus === "wanted";
      const input = { ...query, ...(asksRestores && { OptionalObjectAttributes: ["RestoreStatus" as const] }) };
      let page;
      try {
        page = await this.#send(doing, "s3:ListBucket", signal, async (s3) => {
          const answer = useV2
            ? await s3.listV2({ ...input, ContinuationToken: cursor })
            : await s3.listV1({ ...input, Marker: cursor });
          if (answer.IsTruncated === undefined) throw new Error("the answer is not an S3 listing");
          return answer;
        });
      } catch (error) {
        if (asksRestores && hasReason(error, "StoreRefused")) {
          this.#restoreStatus = "refused";
          continue;
        }
        if (!useV2 || cursor || statusOf(error) !== 501) throw error;
        this.#lacksListV2 = true;
        continue;
      }
      if (this.#restoreStatus === "unneeded" && page.Contents?.some((each) => isArchiveClass(each.StorageClass))) {
        this.#restoreStatus = "wanted";
        continue;
      }
      const objects = (page.Contents ?? []).map(({ Key = "", Size = 0, LastModified, ETag, ...tier }) => {
        const storedAtMs = LastModified?.getTime() ?? this.nowMs();
        const archived = isArchiveClass(tier.StorageClass) && !tier.RestoreStatus?.RestoreExpiryDate;
        const etag = quoted(ETag ?? `${Size}-${storedAtMs}`);
        return { key: Key, size: Size, storedAtMs, etag, ...(archived && { archived }) };
      });
      const token = "NextContinuationToken" in page ? page.NextContinuationToken : undefined;
      // An old store ignores the request for version 2, and answers without a token.
      if (useV2 && !cursor && page.IsTruncated && !token) this.#lacksListV2 = true;
      // The parser's strings are views of the whole page, which a copy lets go.
      yield structuredClone(objects);
      if (!page.IsTruncated) return;
      cursor = useV2 && !this.#lacksListV2 ? token : ("NextMarker" in page && page.NextMarker) || objects.at(-1)?.key;
      if (!cursor || cursors.has(cursor)) {
        throw diagnose(new Error("the listing was cut short"), this.settings, { doing, permission: "s3:ListBucket" });
      }
      cursors.add(cursor);
    }
  }

  /** Undefined only on a definite "not found". */
  head(key: string, signal: AbortSignal): Promise<ObjectDetails | undefined> {
    return ifFound(
      this.#send(`look up ${key}`, "s3:GetObject", signal, async (s3) => {
        const head = await s3.head(this.#at(key)).catch(async (error: unknown) => {
          // This answer has no body to show whose it is, or to tell a wrong key from a missing permission.
          // The same refusal of a GET has one.
          const status = statusOf(error) ?? 0;
          if (status === 403 || (status >= 400 && status < 500 && !isStoresRefusal(error)))
            await textOf((await s3.get({ ...this.#at(key), Range: "bytes=0-0" })).Body as AsyncIterable<Buffer>, 1);
          throw error;
        });
        const isRestored = head.Restore?.includes('ongoing-request="false"');
        const archived = (isArchiveClass(head.StorageClass) || head.ArchiveStatus !== undefined) && !isRestored;
        return {
          key,
          size: head.ContentLength ?? 0,
          storedAtMs: head.LastModified?.getTime() ?? this.nowMs(),
          etag: quoted(head.ETag ?? ""),
          ...(archived && { archived }),
          metadata: head.Metadata ?? {},
          versionId: head.VersionId,
          lockedUntilMs: head.ObjectLockLegalHoldStatus === "ON" ? Infinity : head.ObjectLockRetainUntilDate?.getTime(),
        };
      }),
    );
  }

  /** A small object's text, cut off after `maxBytes`. Undefined only on a definite "not found". */
  readText(key: string, maxBytes: number, signal: AbortSignal): Promise<{ text: string; etag: string } | undefined> {
    return ifFound(
      this.#send(`read ${key}`, "s3:GetObject", signal, async (s3) => {
        const found = await s3.quickReads.read(key, maxBytes, signal);
        if (found) return found;
        const { Body, ETag = "" } = await s3.get(this.#at(key));
        s3.quickReads.learn(key, Body as object);
        return { text: await textOf(Body as AsyncIterable<Buffer>, maxBytes), etag: quoted(ETag) };
      }),
    );
  }

  /** Reads the rest of exactly this version of an object, from an offset. */
  readFrom(
    { key, etag, size }: ObjectInfo,
    offset: number,
    take: (chunk: Buffer) => Promise<void>,
    signal: AbortSignal,
  ) {
    return this.#send(`download ${key}`, "s3:GetObject", signal, async (s3) => {
      const { Body, ContentRange, ETag } = await s3.get({
        ...this.#at(key),
        ...(offset > 0 && { Range: `bytes=${offset}-` }),
        ...(etag && { IfMatch: etag }),
      });
      if (etag && ETag && quoted(ETag) !== etag) {
        (Body as Readable).destroy();
        throw replaced();
      }
      // A store that ignores ranges sends it all again.
      let at = ContentRange ? Number(/\d+/.exec(ContentRange)?.[0]) : 0;
      for await (const chunk of Body as AsyncIterable<Buffer>) {
        if (at + chunk.length > offset) await take(chunk.subarray(Math.max(0, offset - at)));
        at += chunk.length;
      }
      if (at < size) throw new Error("the answer ended early");
    });
  }

  /** Runs a write that must not replace an object. False if there is one already. */
  async #ifAbsent(write: (IfNoneMatch: "*" | undefined) => Promise<unknown>): Promise<boolean> {
    const conditional = !this.#lacksConditionalWrites;
    try {
      await write(conditional ? "*" : undefined);
      return true;
    } catch (error) {
      if (refusalOf(error) === 412) return false;
      const unsupported =
        statusOf(error) === 501 ||
        (hasReason(error, "StoreRefused") && /if-none-match|not ?(implemented|supported)/i.test(error.message));
      if (!conditional || !unsupported) throw error;
      // Callers look before they write, which is all that such a store allows.
      await write(undefined);
      return (this.#lacksConditionalWrites = true);
    }
  }

  put(key: string, body: Uint8Array, labels: Labels, signal: AbortSignal, IfNoneMatch?: "*") {
    const input = { ...this.#at(key), ...this.#labelled(labels), Body: body, ContentMD5: md5(body), IfNoneMatch };
    return this.#send(`write ${key}`, "s3:PutObject", signal, (s3) => s3.put(input));
  }

  putIfAbsent(key: string, body: Uint8Array, labels: Labels, signal: AbortSignal) {
    return this.#ifAbsent((condition) => this.put(key, body, labels, signal, condition));
  }

  /** Says whether a versioned bucket only hid the object. */
  async delete(key: string, signal: AbortSignal, VersionId?: string): Promise<{ hidden: boolean }> {
    const input = { ...this.#at(key), VersionId };
    const permission = VersionId ? "s3:DeleteObjectVersion" : "s3:DeleteObject";
    const answer = await ifFound(this.#send(`delete ${key}`, permission, signal, (s3) => s3.delete(input)));
    return { hidden: !VersionId && answer?.DeleteMarker === true };
  }

  async startMultipart(key: string, labels: Labels, signal: AbortSignal): Promise<string> {
    const input = { ...this.#at(key), ...this.#labelled(labels) };
    return await this.#send(`write ${key}`, "s3:PutObject", signal, async (s3) =>
      this.#required((await s3.start(input)).UploadId),
    );
  }

  async putPart(
    key: string,
    UploadId: string,
    PartNumber: number,
    body: Uint8Array,
    signal: AbortSignal,
  ): Promise<string> {
    const input = { ...this.#at(key), UploadId, PartNumber, Body: body, ContentMD5: md5(body) };
    return (await this.#send(`write ${key}`, "s3:PutObject", signal, (s3) => s3.putPart(input))).ETag ?? "";
  }

  completeIfAbsent(key: string, UploadId: string, etags: string[], signal: AbortSignal) {
    const MultipartUpload = { Parts: etags.map((ETag, index) => ({ ETag, PartNumber: index + 1 })) };
    return this.#ifAbsent((IfNoneMatch) => {
      const input = { ...this.#at(key), UploadId, MultipartUpload, IfNoneMatch };
      return this.#send(`write ${key}`, "s3:PutObject", signal, async (s3) => {
        const { ETag, Key } = await s3.complete(input);
        this.#required(ETag ?? Key);
      });
    });
  }

  async abortMultipart(key: string, UploadId: string, signal: AbortSignal) {
    const input = { ...this.#at(key), UploadId };
    await ifFound(this.#send(`abort an upload of ${key}`, "s3:AbortMultipartUpload", signal, (s3) => s3.abort(input)));
  }

  /** The unfinished uploads of exactly this key. MinIO finds none by a folder's prefix. */
  async openMultiparts(key: string, signal: AbortSignal): Promise<string[]> {
    const input = { Bucket: this.settings.bucket, Prefix: key };
    const doing = `list unfinished uploads of ${key}`;
    const { Uploads = [] } = await this.#send(doing, "s3:ListBucketMultipartUploads", signal, async (s3) => {
      const answer = await s3.listOpen(input);
      this.#required(answer.IsTruncated ?? answer.Bucket);
      return answer;
    });
    return Uploads.flatMap(({ Key, UploadId }) => (Key === key && UploadId ? UploadId : []));
  }

  [Symbol.dispose]() {
    this.#connection[Symbol.dispose]();
  }
}

async function ifFound<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (refusalOf(error) === 404 && !hasReason(error, "NoSuchBucket")) return undefined;
    throw error;
  }
}
