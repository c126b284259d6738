// What `diff`, `changes` and `recover` print. `get` prints Kubernetes' own objects.
import * as z from "zod";
import { Failure } from "./errors.ts";
import { Count, Timestamp } from "./parsing.ts";

/** With `--prefix` there is only the key. A key that is not UTF-8 also has `keyBase64`. */
export const ObjectName = z.object({
  key: z.string(),
  keyBase64: z.string().optional(),
  kind: z.string().optional(),
  namespace: z.string().optional(),
  name: z.string().optional(),
});
export type ObjectName = z.infer<typeof ObjectName>;

const Changed = ObjectName.extend({ change: z.enum(["added", "modified", "deleted"]) });

export const Difference = Changed.extend({
  /** In unified form, without the two lines that name files. */
  diff: z.string(),
  /** Why the diff may not show everything. */
  note: z.string().optional(),
});
export type Difference = z.infer<typeof Difference>;

export const DiffOutput = z.object({ changes: z.array(Difference), warnings: z.array(Failure) });

export const ObjectChange = Changed.extend({
  /** For a deletion, where it began. */
  revision: Count,
  time: Timestamp.nullable(),
  /** The state just before. Null for a deletion that began before the changes that were read. */
  ref: z.string().nullable(),
  /** For a namespace: how many objects went with it. */
  objects: Count.optional(),
  /** A deletion that finalizers still held up at the end. */
  unfinished: z.boolean().optional(),
});
export type ObjectChange = z.infer<typeof ObjectChange>;

export const ChangesOutput = z.object({
  /** From when on they are listed. Null for all of a snapshot's history. */
  since: Timestamp.nullable(),
  /** The revisions that were read. */
  fromRevision: Count,
  toRevision: Count,
  /** Set where each `ref` needs `--timeline`. */
  timeline: z.string().optional(),
  /** A snapshot stores no times, so they are taken from the Leases and objects written around each change. */
  timesAreEstimates: z.boolean(),
  changes: z.array(ObjectChange),
  warnings: z.array(Failure),
});
export type ChangesOutput = z.infer<typeof ChangesOutput>;

export const RecoverResult = ObjectName.extend({
  outcome: z.enum(["created", "exists", "skipped", "failed"]),
  reason: z.string(),
  message: z.string().optional(),
  remedy: z.string().optional(),
  /** For one that exists: the fields in which it differs from the backup. */
  differs: z.array(z.string()).optional(),
  /** With `--to-dir`. */
  file: z.string().optional(),
  /** How it differs from the one that was lost, or what is left to do. */
  warnings: z.array(Failure).optional(),
});
export type RecoverResult = z.infer<typeof RecoverResult>;

export const RecoverOutput = z.object({
  /** The state that was read, as a REF that always means the same. */
  ref: z.string(),
  timeline: z.string().optional(),
  revision: Count,
  /** The API server, etcd's endpoint, or the folder. */
  target: z.string(),
  context: z.string().optional(),
  dryRun: z.boolean(),
  results: z.array(RecoverResult),
  warnings: z.array(Failure),
});
export type RecoverOutput = z.infer<typeof RecoverOutput>;
