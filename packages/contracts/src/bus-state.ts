// The documents in the bus's key-value buckets. All of them can be rebuilt from storage and the agents.
import * as z from "zod";
import { Failure } from "./errors.ts";
import { Observation } from "./health.ts";
import { MaintenanceReport } from "./maintenance.ts";
import { Manifest, Proof } from "./metadata.ts";
import { NodeName, SnapshotName } from "./names.ts";
import { Count, iso, Timestamp, Version1 } from "./parsing.ts";
import { Adoption, Provenance } from "./provenance.ts";

/** One copy of a snapshot, with what is stored beside it. */
export const Copy = z.object({
  name: SnapshotName,
  /** The node whose disk holds it; null for the bucket. */
  holder: NodeName.nullable(),
  location: z.string(),
  size: Count,
  /** By the clock of the store or disk that holds it. */
  storedAt: Timestamp,
  /** Null when there is none, or none that can be read. */
  manifest: Manifest.nullable(),
  /** Only without a manifest: what shows that k3s or RKE2 wrote it, and who has taken it over. */
  provenance: Provenance.optional(),
  adoption: Adoption.optional(),
  pinned: z.boolean(),
  tombstoned: z.boolean(),
  lineageEndedAt: Timestamp.nullable(),
  proof: Proof.pick({ at: true, result: true }).optional(),
  /** The ETag of each sidecar as last read, so that unchanged ones are not fetched again. */
  etags: z.record(z.string(), z.string()).optional(),
});
export type Copy = z.infer<typeof Copy>;

/** A copy with nothing beside it but, perhaps, its manifest. */
export const plainCopy = (
  facts: Pick<Copy, "name" | "holder" | "location" | "size" | "storedAt" | "manifest">,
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
  /** As `s3://bucket/folder/`; null when snapshots stay local. */
  destination: z.string().nullable(),
});
export type BackupPlan = z.infer<typeof BackupPlan>;

/** What an agent says of itself, every `health.interval`. */
export const Presence = z.object({
  version: Version1,
  node: NodeName,
  stopped: z.boolean(),
  /** Changes whenever the node's snapshot folder does. */
  diskVersion: z.string(),
  backup: BackupPlan,
  /** Null until its first look at the member. */
  observation: Observation.nullable(),
  maintenance: MaintenanceReport,
});
export type Presence = z.infer<typeof Presence>;

export const LeaseRecord = z.object({ version: Version1, holder: z.string().nullable() });

/** The outcome of the latest full pass. Its absence means that the inventory has not been built yet. */
export const PassRecord = z.object({ version: Version1, failure: Failure.nullable() });
export type PassRecord = z.infer<typeof PassRecord>;

/** A lineage mark that cannot be read still marks: the lineage is taken to end with that snapshot. */
export const unreadableLineageEnd = ({ manifest, storedAt }: Pick<Copy, "manifest" | "storedAt">) =>
  iso(Date.parse(manifest?.createdAt ?? storedAt) + 1);
