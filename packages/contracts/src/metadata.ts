// The documents stored beside a snapshot. They outlive the code: add fields, never change or remove one.
import * as z from "zod";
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
  /** etcd's stream: its length with the trailer, and the trailer itself. */
  database: z.object({ size: Count, sha256: Sha256 }),
  etcd: z.object({
    version: z.string().max(100),
    clusterId: HexId,
    memberId: HexId,
    /** Read just before the stream opened: the snapshot holds at least this revision. */
    revision: Count,
    quorum: z.boolean(),
    alarms: z.array(z.string().max(100)),
  }),
  /** On k3s and RKE2. */
  provenance: Provenance.optional(),
});
export type Manifest = z.infer<typeof Manifest>;

/** Who asked for a change, as `user@host` or a service's name. */
export const Actor = z.string().max(400);

export const Pin = z.object({ version: Version1, snapshot: SnapshotName, at: Timestamp, by: Actor });
export type Pin = z.infer<typeof Pin>;

export const Tombstone = z.object({
  version: Version1,
  snapshot: SnapshotName,
  cluster: ClusterName,
  at: Timestamp,
  by: Actor,
  /** `Requested`, or the retention planner's reason. */
  reason: z.string(),
});
export type Tombstone = z.infer<typeof Tombstone>;

/** Marks the last snapshot of a lineage, because pruning later removes the snapshots that showed the break. */
export const LineageEnd = z.object({ version: Version1, snapshot: SnapshotName, endedAt: Timestamp });
export type LineageEnd = z.infer<typeof LineageEnd>;

/** The result of the last drill of one copy. A drill that could not run leaves none. */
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
});
export type Proof = z.infer<typeof Proof>;

export const SidecarKind = z.enum(["manifest", "pin", "tombstone", "lineage", "proof", "adoption"]);
export type SidecarKind = z.infer<typeof SidecarKind>;

export const sidecarName = (snapshot: string, kind: SidecarKind) => `${snapshot}.${kind}.json`;

export function parseSidecarName(file: string): { snapshot: string; kind: SidecarKind } | undefined {
  const [, snapshot, suffix] = /^(.+)\.([a-z]+)\.json$/.exec(file) ?? [];
  const kind = SidecarKind.options.find((option) => option === suffix);
  return snapshot && kind ? { snapshot, kind } : undefined;
}
