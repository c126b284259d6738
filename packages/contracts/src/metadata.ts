// The documents stored beside a snapshot. They outlive the code: add fields, never change or remove one.
import * as z from "zod";
import { BaseFacts } from "./changes.ts";
import { ClusterName, Compression, NodeName, SeriesName, SnapshotName } from "./names.ts";
import { Count, HexId, Sha256, Timestamp, Version1 } from "./parsing.ts";
import { Provenance } from "./provenance.ts";

export const Manifest = z.object({
  version: Version1,
  name: SnapshotName,
  cluster: ClusterName,
  node: NodeName,
  series: SeriesName,
  /** Shared by all nodes' snapshots of one request or schedule slot. */
  restorePoint: z.string().min(1).max(400),
  createdAt: Timestamp,
  finishedAt: Timestamp,
  /** Of the file as stored. */
  size: Count,
  sha256: Sha256,
  compression: Compression,
  encrypted: z.boolean(),
  /** The age recipients that it is encrypted to; a long one by its fingerprint. Earlier releases leave it out. */
  recipients: z.array(z.string().max(100)).optional(),
  /** etcd's stream: its length with the trailer, and the trailer itself. */
  database: z.object({ size: Count, sha256: Sha256 }),
  etcd: z.object({
    version: z.string().max(100),
    clusterId: HexId,
    memberId: HexId,
    /** Read just before the stream opened: the snapshot holds at least this revision. */
    revision: Count,
    /** Read just after the revision. A restore starts it afresh, whatever it does to the revision. */
    raftIndex: Count.optional(),
    /** Read just before the revision, so the log had reached `revision` at an index between this and `raftIndex`. */
    appliedIndex: Count.optional(),
    quorum: z.boolean(),
    alarms: z.array(z.string().max(100)),
  }),
  /** Only of a snapshot that continuous backup took to build on. */
  base: BaseFacts.optional(),
  /** On k3s and RKE2. */
  provenance: Provenance.optional(),
  /** Only in a destination: how long after `finishedAt` this manifest was sent there. A duration needs no right clock. */
  waitedMs: Count.optional(),
});
export type Manifest = z.infer<typeof Manifest>;

/** Who asked for a change, as `user@host` or a service's name. */
export const Actor = z.string().max(400);

export const PinReason = z.string().regex(/^\P{Cc}{1,500}$/u, "must be 1 to 500 characters on one line");

/** `at` also tells one pin from another, and stays the same as the pin spreads. */
export const Pin = z.object({
  version: Version1,
  snapshot: SnapshotName,
  at: Timestamp,
  by: Actor,
  reason: z.string().optional(),
});
export type Pin = z.infer<typeof Pin>;

/** Names the pins that have ended, by their `at`, so that none spreads back from a place that was out of reach. */
export const Unpin = z.object({ version: Version1, snapshot: SnapshotName, ends: z.array(Timestamp) });
export type Unpin = z.infer<typeof Unpin>;

export const Tombstone = z.object({
  version: Version1,
  snapshot: SnapshotName,
  cluster: ClusterName,
  at: Timestamp,
  by: Actor,
  /** `Requested`, or the retention planner's reason. */
  reason: z.string(),
  /** The deletion did not happen, and its author has given it up. */
  withdrawn: z.boolean().optional(),
});
export type Tombstone = z.infer<typeof Tombstone>;

/** Marks the last snapshot of a lineage, because pruning later removes the snapshots that showed the break. */
export const LineageEnd = z.object({ version: Version1, snapshot: SnapshotName, endedAt: Timestamp });
export type LineageEnd = z.infer<typeof LineageEnd>;

/** The number in the id of a snapshot's lineage, kept for when the lineages before it are gone. */
export const LineageNumber = z.object({ version: Version1, snapshot: SnapshotName, number: Count });
export type LineageNumber = z.infer<typeof LineageNumber>;

/** A reader found the object in an archive tier, which not every listing shows. */
export const Archived = z.object({ version: Version1, snapshot: SnapshotName, at: Timestamp });
export type Archived = z.infer<typeof Archived>;

/** A drill that the snapshot passed, or damage found in this copy. A check that could not run leaves none. */
export const Proof = z.object({
  version: Version1,
  snapshot: z.string(),
  cluster: ClusterName,
  at: Timestamp,
  by: Actor,
  /** The slot of `drill.schedule` that it served. */
  slot: Timestamp.optional(),
  result: z.enum(["passed", "damaged"]),
  revision: Count.optional(),
  keys: Count.optional(),
  message: z.string().optional(),
  /** The damage showed only in a booted etcd, so no check of the file alone disproves it. */
  inDrill: z.boolean().optional(),
});
export type Proof = z.infer<typeof Proof>;

/** What one copy is to record of its snapshot. */
export const Note = z.object({
  snapshot: SnapshotName,
  pin: Pin.optional(),
  endedPins: z.array(Timestamp).optional(),
  proof: Proof.optional(),
  lineageNumber: Count.optional(),
});
export type Note = z.infer<typeof Note>;

export const SidecarKind = z.enum([
  "manifest",
  "pin",
  "tombstone",
  "lineage",
  "proof",
  "adoption",
  "unpin",
  "ordinal",
  "archived",
  "provenance",
]);
export type SidecarKind = z.infer<typeof SidecarKind>;

export const sidecarName = (snapshot: string, kind: SidecarKind) => `${snapshot}.${kind}.json`;

export function parseSidecarName(file: string): { snapshot: string; kind: SidecarKind } | undefined {
  const [, snapshot, suffix] = /^(.+)\.([a-z]+)\.json$/.exec(file) ?? [];
  const kind = SidecarKind.options.find((option) => option === suffix);
  return snapshot && kind ? { snapshot, kind } : undefined;
}
