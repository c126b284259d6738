// What happened to a cluster's backups, as it is kept in every destination, and the report that is made from it.
import * as z from "zod";
import { Failure } from "./errors.ts";
import { Actor, Manifest } from "./metadata.ts";
import { ClusterName } from "./names.ts";
import { Count, Timestamp, Version1 } from "./parsing.ts";

const snapshot = z.string();
/** A destination's name, or `local`. */
const destination = z.string();
const node = z.string();
const cause = { reason: z.string(), message: z.string() };
const taken = {
  snapshot,
  node,
  restorePoint: z.string(),
  size: Count,
  revision: Count,
  encrypted: z.boolean(),
  recipients: Manifest.shape.recipients,
  /** Why it is not one to rely on, such as NoQuorum. */
  flaw: z.string().optional(),
};

export const MissedSlots = z.object({
  series: z.string(),
  /** How many slots passed without a try. */
  slots: Count,
  firstSlot: Timestamp,
  lastSlot: Timestamp,
  /** There were too many to count, and `slots` is only the least. */
  atLeast: z.literal(true).optional(),
});
export type MissedSlots = z.infer<typeof MissedSlots>;

const record = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.object({ version: Version1, kind: z.literal(kind), cluster: ClusterName, at: Timestamp, ...shape });

/** One line of a history file. They outlive the code: add kinds and fields, never change or remove one. */
export const HistoryRecord = z.discriminatedUnion("kind", [
  // In these two, `at` is when the snapshot was taken, so that a repeat is the very same line.
  record("saved", taken),
  record("stored", { ...taken, destination }),
  record("save-failed", { node, restorePoint: z.string(), ...cause }),
  record("upload-failed", { node, snapshot, destination, ...cause }),
  record("damaged", { snapshot, destination: destination.optional(), by: Actor, ...cause }),
  record("missing", { snapshot, destination }),
  record("missed", { node, ...MissedSlots.shape }),
  record("drill", {
    snapshot,
    destination: destination.optional(),
    by: Actor,
    outcome: z.enum(["passed", "damaged", "skipped"]),
    durationMs: Count,
    ...z.object(cause).partial().shape,
  }),
  record("pinned", { snapshot, by: Actor, reason: z.string().optional() }),
  record("unpinned", { snapshot, by: Actor }),
  record("deleted", { snapshot, destination, by: Actor, reason: z.string() }),
]);
export type HistoryRecord = z.infer<typeof HistoryRecord>;
export type RecordOf<Kind extends HistoryRecord["kind"]> = Extract<HistoryRecord, { kind: Kind }>;

const Seconds = z.number().nonnegative();
/** Set where history has no record, and a manifest, tombstone, pin or proof tells of it instead. */
const fromMetadata = z.literal(true).optional();

export const ReportOutput = z.object({
  cluster: z.string(),
  from: Timestamp,
  to: Timestamp,
  snapshots: z.object({
    /** Taken in the period, and stored in at least one destination, whether or not they are still there. */
    stored: Count,
    /** Saves that gave no snapshot. The tries of one slot or request count once. */
    failed: Count,
    longestGapSeconds: Seconds,
    /** Taken, and not known to have reached any destination. */
    localOnly: Count,
    /** Among `stored`. They close no gap. */
    unsound: Count,
    /** Summed over the nodes. */
    missedSlots: Count,
    /** The median time between a node's snapshots of one series. */
    usualIntervalSeconds: Seconds.nullable(),
  }),
  drills: z.array(
    z.object({
      snapshot,
      at: Timestamp,
      ok: z.boolean(),
      /** Null where only a proof tells of it. */
      seconds: Seconds.nullable(),
      outcome: z.enum(["passed", "damaged", "skipped"]),
      by: z.string(),
      ...z.object(cause).partial().shape,
      fromMetadata,
    }),
  ),
  deletions: z.array(
    z.object({
      snapshot,
      at: Timestamp,
      by: z.string(),
      reason: z.string(),
      destinations: z.array(destination),
      fromMetadata,
    }),
  ),
  /** Unusually long times without a sound stored snapshot. An `open` one lasts until now. */
  gaps: z.array(z.object({ from: Timestamp, to: Timestamp, seconds: Seconds, open: z.boolean() })),
  missed: z.array(z.object({ node, ...MissedSlots.shape })),
  failures: z.array(
    z.object({
      kind: z.enum(["save", "upload", "damaged", "missing"]),
      at: Timestamp,
      node: node.optional(),
      snapshot: snapshot.optional(),
      destination: destination.optional(),
      ...cause,
      /** A later try of the same save or upload succeeded. */
      recovered: z.boolean(),
    }),
  ),
  pins: z.array(
    z.object({
      snapshot,
      at: Timestamp,
      action: z.enum(["pinned", "unpinned"]),
      by: z.string(),
      reason: z.string().optional(),
      fromMetadata,
    }),
  ),
  /** Each snapshot of the period. `destinations` has those that it reached, and `kept` says whether any still has it. */
  saves: z.array(
    z.object({
      snapshot,
      at: Timestamp,
      destinations: z.array(destination),
      kept: z.boolean(),
      flaw: z.string().optional(),
      fromMetadata,
    }),
  ),
  /** What the destinations hold now, of any age. */
  copies: z.array(
    z.object({
      snapshot,
      destination,
      location: z.string(),
      createdAt: Timestamp,
      size: Count,
      encrypted: z.boolean(),
      /** Empty if it is not encrypted; null if it is, and nothing says to whom. */
      recipients: z.array(z.string()).nullable(),
      lock: z.enum(["none", "locked", "legal-hold", "unknown"]),
      lockedUntil: Timestamp.nullable(),
    }),
  ),
  keys: z.array(
    z.object({
      recipient: z.string(),
      state: z.enum(["in-use", "needed", "unknown", "retirable"]),
      copies: Count,
      /** The copies among those that no key in use opens. */
      dependentCopies: Count,
      lastUsedAt: Timestamp.nullable(),
    }),
  ),
  destinations: z.array(
    z.object({ name: destination, location: z.string(), copies: Count.nullable(), error: Failure.optional() }),
  ),
  history: z.object({
    /** The time of the oldest record. */
    since: Timestamp.nullable(),
    records: Count,
    damagedRecords: Count,
    /** How many of the report's saves, drills, pins and deletions have `fromMetadata`. */
    fromMetadata: Count,
  }),
  /** What the report may lack, and why. */
  warnings: z.array(Failure),
});
export type ReportOutput = z.infer<typeof ReportOutput>;
