// What commands print with --json, and what the health service's routes return.
import * as z from "zod";
import { Failure } from "./errors.ts";
import { Count, Timestamp } from "./parsing.ts";

export const ErrorOutput = z.object({ error: Failure });

export const SavedCopy = z.object({
  /** A destination's name, or `local`. */
  destination: z.string(),
  location: z.string(),
  /** A failed one is tried again later. */
  outcome: z.enum(["stored", "failed"]),
  ...Failure.partial().shape,
});
export type SavedCopy = z.infer<typeof SavedCopy>;

export const SaveResult = z.object({
  node: z.string(),
  outcome: z.enum(["stored", "local-only", "throttled", "skipped", "failed", "no-answer", "partly-stored"]),
  snapshot: z.string().optional(),
  size: Count.optional(),
  revision: Count.optional(),
  /** The best copy: a destination's if there is one. */
  location: z.string().optional(),
  copies: z.array(SavedCopy).optional(),
  ...Failure.partial().shape,
});
export type SaveResult = z.infer<typeof SaveResult>;

export const SaveOutput = z.object({
  requestId: z.string(),
  results: z.array(SaveResult),
  dryRun: z.boolean().optional(),
  /** Present when no snapshot was taken at all. */
  error: Failure.optional(),
});
export type SaveOutput = z.infer<typeof SaveOutput>;

export const ListedSnapshot = z.object({
  name: z.string(),
  cluster: z.string().nullable(),
  node: z.string().nullable(),
  series: z.string().nullable(),
  restorePoint: z.string().nullable(),
  lineage: z.string().nullable(),
  createdAt: Timestamp,
  size: Count,
  revision: Count.nullable(),
  etcdVersion: z.string().nullable(),
  origin: z.enum(["etcdward", "k3s", "unknown"]),
  /** On k3s and RKE2: the fingerprint of the server token that restoring it needs. */
  tokenHash: z.string().optional(),
  encrypted: z.boolean().nullable(),
  sound: z.boolean().nullable(),
  pinned: z.boolean(),
  /** Who pinned it, when and why, if that is known. */
  pin: z.object({ at: Timestamp, by: z.string(), reason: z.string().optional() }).optional(),
  provenAt: Timestamp.nullable(),
  copies: z.array(
    z.object({
      location: z.string(),
      /** A destination's name, or `local`. Releases before destinations leave it out. */
      destination: z.string().optional(),
      state: z.enum(["available", "unreachable"]),
      /** Present when this copy is known to be. */
      damaged: z.literal(true).optional(),
      /** Present when it is in an archive tier, and cannot be read until the store has brought it back. */
      archived: z.literal(true).optional(),
    }),
  ),
});
export type ListedSnapshot = z.infer<typeof ListedSnapshot>;

export const ListOutput = z.object({
  snapshots: z.array(ListedSnapshot),
  /** Files that do not look like snapshots. `--all` adds `files`. */
  passedOver: z
    .object({
      count: Count,
      files: z
        .array(z.object({ location: z.string(), destination: z.string(), size: Count, storedAt: Timestamp }))
        .optional(),
    })
    .optional(),
  /** Why the list may be incomplete or out of date. Absent when there is no such reason. */
  warnings: z.array(Failure).optional(),
  /** Present when no destination could be read, so that only local copies are shown. */
  error: Failure.optional(),
});
export type ListOutput = z.infer<typeof ListOutput>;

/** What `delete`, `pin`, `unpin`, `prune`, `adopt` or `copy` did to one copy; in a dry run, what it would do. */
export const CopyResult = z.object({
  /** Empty in the one line for a destination that could not be read at all. */
  snapshot: z.string(),
  /** Null when the snapshot was found nowhere. */
  location: z.string().nullable(),
  /** A destination's name, or `local`. */
  destination: z.string().optional(),
  outcome: z.enum([
    "deleted",
    "hidden",
    "pinned",
    "unpinned",
    "kept",
    "refused",
    "unreachable",
    "not-found",
    "failed",
    "adopted",
    "copied",
  ]),
  /** Of an adopted copy. */
  restorePoint: z.string().optional(),
  /** Of a copied one: where it came from. */
  from: z.string().optional(),
  ...Failure.partial().shape,
});
export type CopyResult = z.infer<typeof CopyResult>;

export const PINNED = {
  outcome: "refused",
  reason: "Pinned",
  message: "it is pinned",
  remedy: "Run `etcdward unpin` on it first.",
} as const;

export const ChangeOutput = z.object({
  results: z.array(CopyResult),
  dryRun: z.boolean(),
  /** Present when nothing that was asked for could be done. */
  error: Failure.optional(),
});
export type ChangeOutput = z.infer<typeof ChangeOutput>;

const Entry = z.object({ snapshot: z.string(), location: z.string() });

export const ReconcileOutput = z.object({
  /** How many copies storage showed. */
  seen: Count,
  added: z.array(Entry),
  updated: z.array(Entry),
  dropped: z.array(Entry),
  /** Records that the listing lacked and that stay all the same. */
  kept: z.array(Entry.extend({ reason: z.string() })),
  unreachableNodes: z.array(z.string()),
  warnings: z.array(Failure),
  dryRun: z.boolean(),
});
export type ReconcileOutput = z.infer<typeof ReconcileOutput>;

export const noChanges = (dryRun: boolean): ReconcileOutput => ({
  seen: 0,
  added: [],
  updated: [],
  dropped: [],
  kept: [],
  unreachableNodes: [],
  warnings: [],
  dryRun,
});

export const ConfigOutput = z.object({
  file: z.string().nullable(),
  settings: z.record(z.string(), z.object({ value: z.json(), source: z.string() })),
  /** The next slots of each schedule, by its setting's key. */
  nextRuns: z.record(z.string(), z.array(Timestamp)),
});
export type ConfigOutput = z.infer<typeof ConfigOutput>;

export const VersionOutput = z.object({ version: z.string(), node: z.string() });

export const DoctorCheck = z.object({
  check: z.string(),
  /** Set on the checks of a destination. */
  destination: z.string().optional(),
  status: z.enum(["ok", "warning", "failed"]),
  ...Failure.partial({ reason: true, remedy: true }).shape,
});
export type DoctorCheck = z.infer<typeof DoctorCheck>;

export const DoctorOutput = z.object({ ok: z.boolean(), checks: z.array(DoctorCheck) });
export type DoctorOutput = z.infer<typeof DoctorOutput>;

/** The warning that goes with a list from which one of several destinations is missing. */
export const destinationUnreachable = (name: string, { message, remedy }: Failure): Failure => ({
  reason: "DestinationUnreachable",
  message: `destination ${name} cannot be read: ${message}`,
  remedy,
});
