export type { Bucket, Entry } from "./file/bucket.ts";
export { Database } from "./file/database.ts";
export { type DatabaseFacts, inspectDatabase, type Outline, outlineDatabase } from "./etcd/inspect.ts";
export { type Change, type ChangeBatch, readHistory, readRevisions } from "./etcd/history.ts";
export { type Rebuild, rebuildDatabase } from "./etcd/rebuild.ts";
export { Keyspace, type KeyVersion, readWatched, type StoredKey } from "./etcd/keyspace.ts";
