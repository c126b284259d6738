// The documents in the bus's key-value buckets. All of them can be rebuilt from storage and the agents.
import * as z from "zod";
import { ChangeLogSummary } from "./changes.ts";
import { Failure } from "./errors.ts";
import { Observation } from "./health.ts";
import { MaintenanceReport } from "./maintenance.ts";
import { Manifest, Pin, Proof } from "./metadata.ts";
import { DestinationName, NodeName, SnapshotName } from "./names.ts";
import { Count, iso, Timestamp, Version1 } from "./parsing.ts";
import { Lasting, NodeFacts } from "./problems.ts";
import { Adoption, Provenance } from "./provenance.ts";

/** One copy of a snapshot, with what is stored beside it. */
export const Copy = z.object({
  name: SnapshotName,
  /** The node whose disk holds it; null for a destination. */
  holder: NodeName.nullable(),
  /** Without a holder: the destination's name, if it is not `s3`. Read it with `placeOf`. */
  destination: DestinationName.optional(),
  location: z.string(),
  size: Count,
  /** By the clock of the store or disk that holds it. */
  storedAt: Timestamp,
  /** Null when there is none, or none that can be read. */
  manifest: Manifest.nullable(),
  /** Only without a manifest: what shows that k3s or RKE2 wrote it, and who has taken it over. */
  provenance: Provenance.optional(),
  adoption: Adoption.optional(),
  /** When the snapshot was finished, by the store's clock. */
  witnessedAt: Timestamp.optional(),
  pinned: z.boolean(),
  /** Set if it is pinned here, by a pin that can be read. */
  pin: Pin.optional(),
  /** The pins that are known here to have ended. */
  endedPins: z.array(Timestamp).optional(),
  tombstoned: z.boolean(),
  lineageEndedAt: Timestamp.nullable(),
  lineageNumber: Count.optional(),
  proof: Proof.partial().required({ at: true, result: true }).optional(),
  /** It cannot be read until the store has brought it back. */
  archived: z.boolean().optional(),
  /** The ETag of each sidecar as last read, so that unchanged ones are not fetched again. */
  etags: z.record(z.string(), z.string()).optional(),
});
export type Copy = z.infer<typeof Copy>;

/** A destination's name, or `local` for any node's disk. */
export const placeOf = ({ holder, destination }: Pick<Copy, "holder" | "destination">) =>
  holder === null ? (destination ?? "s3") : "local";

/** The fields of a copy that put it in this destination. */
export const inDestination = (name: string) => ({ holder: null, ...(name !== "s3" && { destination: name }) });

/** A copy with nothing beside it but, perhaps, its manifest. */
export const plainCopy = (
  facts: Pick<Copy, "name" | "holder" | "destination" | "location" | "size" | "storedAt" | "manifest">,
): Copy => ({
  ...facts,
  pinned: false,
  tombstoned: false,
  lineageEndedAt: null,
});

export const InventoryRecord = z.object({
  version: Version1,
  /** By the bus's clock. The grace period counts from here. */
  enteredAt: Timestamp,
  copy: Copy,
});
export type InventoryRecord = z.infer<typeof InventoryRecord>;

/** The backups that an agent has undertaken. With it, a reader needs no settings to tell when they are late. */
export const BackupPlan = z.object({
  schedule: z.string(),
  series: z.string(),
  timezone: z.string(),
  overdueAfterMs: Count,
  sinceMs: Count,
  /** The first destination, as `s3://bucket/folder/`; null when snapshots stay local. */
  destination: z.string().nullable(),
  /** All of them, by name. */
  destinations: z.record(z.string(), z.string()).optional(),
});
export type BackupPlan = z.infer<typeof BackupPlan>;

/** What an agent says of itself, every `health.interval`. */
export const Presence = z.object({
  version: Version1,
  node: NodeName,
  stopped: z.boolean(),
  /** By the bus's clock. A paused bus stores a report long after this. */
  madeAtMs: Count.optional(),
  /** Changes whenever the node's snapshot folder does. */
  diskVersion: z.string(),
  backup: BackupPlan,
  /** Null until its first look at the member. */
  observation: Observation.nullable(),
  maintenance: MaintenanceReport,
  facts: NodeFacts.optional(),
});
export type Presence = z.infer<typeof Presence>;

export const LeaseRecord = z.object({
  version: Version1,
  holder: z.string().nullable(),
  /** What the bus denies the writer. It is kept here since the accounts of older releases allow no other key. */
  refusal: Lasting.optional(),
});

/** The outcome of the latest full pass. Its absence means that the inventory has not been built yet. */
export const PassRecord = z.object({
  version: Version1,
  failure: Failure.nullable(),
  /** The reconciler's destinations. `failure` above is set only if none could be read, or for another cause. */
  destinations: z
    .record(
      z.string(),
      z.object({
        location: z.string(),
        failure: Failure.nullable(),
        /** By the bus's clock, as is the store's lead on it. */
        failingSinceMs: Count.optional(),
        clockAheadMs: z.int().optional(),
        passedOver: Count,
      }),
    )
    .optional(),
  changes: ChangeLogSummary.optional(),
  /** Whose agents have been asked for their copies, in the pass or since. Of other disks the inventory may know nothing. */
  askedNodes: z.array(z.string()).optional(),
});
export type PassRecord = z.infer<typeof PassRecord>;

/** A lineage mark that cannot be read still marks: the lineage is taken to end with that snapshot. */
export const unreadableLineageEnd = ({ manifest, storedAt }: Pick<Copy, "manifest" | "storedAt">) =>
  iso(Date.parse(manifest?.createdAt ?? storedAt) + 1);
