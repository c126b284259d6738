// The documents in an agent's stateDir, other than those that it shares with the bucket.
import * as z from "zod";
import { Failure } from "./errors.ts";
import { Manifest } from "./metadata.ts";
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

/** How far a local snapshot has got towards one destination. It is only a hint: the destination knows. */
export const UploadState = z.object({
  version: Version1,
  /** Whether `snapshot.saved` has reached the outbox. */
  announced: z.boolean(),
  upload: z.enum(["waiting", "abandoned", "uploaded", "withdrawn"]),
  /** The storage that this is about. Without one, `withdrawn` holds for every destination and `uploaded` for none. */
  address: z.string().optional(),
  /** It was withdrawn because its encrypted twin goes in its place. */
  sealed: z.boolean().optional(),
  failures: Count,
  /** Failures in a row that need a person. These count towards `upload.attempts`. */
  refusals: Count,
  lastFailure: Failure.extend({ retryable: z.boolean() }).optional(),
  traceparent: z.string(),
  /** A second copy, so that damage to the manifest's own file does not strand the upload. */
  manifest: Manifest.optional(),
});
export type UploadState = z.infer<typeof UploadState>;

/** Exists while a multipart upload may have parts in the bucket. */
export const OpenUpload = z.object({
  version: Version1,
  snapshot: SnapshotName,
  uploadId: z.string().optional(),
  address: z.string().optional(),
});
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
  /** No slot up to here is still to be reported as missed: it was tried, was reported, or was not this schedule's. */
  accountedMs: Count.optional(),
  /** `snapshot.schedule` and its time zone, as the agent last started with them. */
  setting: z.string().optional(),
});
export type ScheduleState = z.infer<typeof ScheduleState>;

/** What `member replace` would otherwise lose with the old member. It is only a hint: etcd's member list decides. */
export const Replacement = z.object({
  version: Version1,
  name: z.string().optional(),
  peerUrls: z.array(z.string()).optional(),
  oldId: z.string().optional(),
  newId: z.string().optional(),
  snapshot: z.string().optional(),
  savedAtMs: z.number().optional(),
});
export type Replacement = z.infer<typeof Replacement>;
