export type { Bucket, Entry } from "./bucket.ts";
export { Database } from "./database.ts";
export { type DatabaseFacts, inspectDatabase } from "./inspect.ts";
