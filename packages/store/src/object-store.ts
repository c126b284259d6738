// What etcdward needs of any storage. Each backend passes the contract suite in test/system/object-stores.test.ts.

export interface ObjectInfo {
  key: string;
  size: number;
  /** By the store's clock. */
  storedAtMs: number;
  /** Differs whenever the content may. Listings, lookups and reads all give it in the same form. */
  etag: string;
  /** It is in a tier that cannot be read until the store has brought it back. */
  archived?: boolean;
}

export interface ObjectDetails extends ObjectInfo {
  /** Undefined where the storage cannot keep any, as in a directory. */
  metadata: Record<string, string> | undefined;
  versionId: string | undefined;
  /** The end of a lock, Infinity under a legal hold, undefined where the store shows none. */
  lockedUntilMs: number | undefined;
}

export interface Labels {
  contentType: string;
  /** Names are lower case, with dashes. */
  metadata?: Record<string, string>;
}

/** A file on its way into the store. */
export interface Upload extends Labels {
  size: number;
  /**
   * The bytes in order, in pieces of `pieceBytes`; only the last may be shorter. Call `release` once a piece is sent,
   * so that its memory serves again. It throws before it ends if they were not the right bytes, so read it to its end
   * before the object appears.
   */
  pieces(pieceBytes: number): AsyncIterable<{ bytes: Buffer; release(): void }>;
  /** Asked just before an object of several pieces appears. False gives it up. */
  isStillWanted(): Promise<boolean>;
  /** Called before anything is written that a crash would leave behind, and again with its id for `abortLeftovers`. */
  onOpen(uploadId?: string): Promise<void>;
  /** Nothing is left behind. */
  onClosed(): Promise<void>;
}

export interface PermissionTrial {
  /** In the store's own words, such as s3:PutObject. */
  permission: string;
  neededBy: ("agent" | "reconciler")[];
  /** Undefined when it worked. */
  error: unknown;
}

/**
 * Keys are paths with `/`. A failure is an OperatorError that names the destination and a remedy. The reasons
 * StoreUnreachable, StoreTimeout and StoreUnavailable mean an outage, AccessDenied and StoreRefused that the store
 * definitely did nothing, and Archived that the object is there and cannot be read. An answer that is not the store's
 * own, such as a gateway's page, is an outage whatever its status.
 */
export interface ObjectStore extends Disposable {
  /** The store's time, as of its last answer. No node's wrong clock can move it. */
  nowMs(): number;
  /** For a store whose answers carry no time: learns it by a write that leaves nothing behind. */
  askClock?(signal: AbortSignal): Promise<void>;
  /** For a store whose calls wait in one line, where a small one may be late although the store answers. */
  answerCount?(): number;
  /** For S3: the region that the store has named, or else the one in the settings. */
  region?(): string | undefined;
  /** Loads code ahead of the first call, and sends nothing. */
  prepare(): void;
  /** The objects below a prefix, a page at a time and at least one page. It throws rather than end early. */
  list(
    prefix: string,
    signal: AbortSignal,
    options?: { recursive?: boolean; pageSize?: number },
  ): AsyncGenerator<ObjectInfo[]>;
  /** Undefined only on a definite "not found". */
  head(key: string, signal: AbortSignal): Promise<ObjectDetails | undefined>;
  /** A small object's text, cut off after `maxBytes`. Undefined only on a definite "not found". */
  readText(key: string, maxBytes: number, signal: AbortSignal): Promise<{ text: string; etag: string } | undefined>;
  /** Reads exactly this version of an object, from an offset to its end, or throws. */
  readFrom(
    object: ObjectInfo,
    offset: number,
    take: (chunk: Buffer) => Promise<void>,
    signal: AbortSignal,
  ): Promise<void>;
  /** Writes a small object whole, over any other. */
  put(key: string, body: Uint8Array, labels: Labels, signal: AbortSignal): Promise<void>;
  /** Writes a small object whole. False, with nothing changed, if there is one already. */
  putIfAbsent(key: string, body: Uint8Array, labels: Labels, signal: AbortSignal): Promise<boolean>;
  /** Stores a file of any size in bounded memory. It appears whole or not at all, and never replaces an object. */
  create(key: string, upload: Upload, signal: AbortSignal): Promise<"created" | "exists" | "unwanted">;
  /** Clears away what a `create` that crashed has left. Without an id, all that is unfinished under this key. */
  abortLeftovers(key: string, uploadId: string | undefined, signal: AbortSignal): Promise<void>;
  /** A missing object is no failure. Says whether versioning only hid the object. */
  remove(key: string, signal: AbortSignal, versionId?: string): Promise<{ hidden: boolean }>;
  /** Tries each action that etcdward needs below a prefix, on probes named for the node. */
  tryPermissions(prefix: string, node: string, signal: AbortSignal): AsyncGenerator<PermissionTrial>;
}
