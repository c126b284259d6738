// The documents in an agent's stateDir, other than those that it shares with the bucket.
import * as z from "zod";
import { Failure } from "./errors.ts";
import { SnapshotName } from "./names.ts";
import { SaveResult } from "./output.ts";
import { Count, Timestamp, Version1 } from "./parsing.ts";

export const JournalEntry = z.object({
  version: Version1,
  id: z.string(),
  acceptedAt: Timestamp,
  /** Written before the file takes this name, so a repeat after a crash finds the file. */
  snapshot: SnapshotName.optional(),
  answer: SaveResult.optional(),
});
export type JournalEntry = z.infer<typeof JournalEntry>;

/** What has happened to a local snapshot since it was written. */
export const Delivery = z.object({
  version: Version1,
  /** Whether `snapshot.saved` has reached the outbox. */
  announced: z.boolean(),
  upload: z.enum(["waiting", "abandoned", "uploaded", "withdrawn"]),
  failures: Count,
  /** Failures in a row that need a person. These count towards `upload.attempts`. */
  refusals: Count,
  lastFailure: Failure.extend({ retryable: z.boolean() }).optional(),
  traceparent: z.string(),
});
export type Delivery = z.infer<typeof Delivery>;

/** Exists while a multipart upload may have parts in the bucket. */
export const OpenUpload = z.object({ version: Version1, snapshot: SnapshotName, uploadId: z.string().optional() });
export type OpenUpload = z.infer<typeof OpenUpload>;

export const LastName = z.object({ version: Version1, seconds: Count });

/** How the CLI reaches the private bus of `serve standalone`. */
export const StandaloneBus = z.object({
  version: Version1,
  cluster: z.string(),
  server: z.string(),
  user: z.string(),
  password: z.string(),
});
export type StandaloneBus = z.infer<typeof StandaloneBus>;

/** Where the snapshot schedule stands. All times are slots, or the first start, in milliseconds since the epoch. */
export const ScheduleState = z.object({
  version: Version1,
  /** When this node began to keep a schedule. */
  sinceMs: Count,
  /** The slot handled last. */
  afterMs: Count,
  recentMs: z.array(Count),
});
export type ScheduleState = z.infer<typeof ScheduleState>;
