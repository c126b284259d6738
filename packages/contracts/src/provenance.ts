// What is known of a snapshot that k3s or RKE2 wrote, or that was written for them to read.
import * as z from "zod";
import { ClusterName, NodeName, SeriesName, SnapshotName } from "./names.ts";
import { Count, Timestamp, Version1 } from "./parsing.ts";

export const Provenance = z.object({
  distribution: z.enum(["k3s", "rke2"]),
  node: NodeName.optional(),
  /** The UID of the kube-system namespace. */
  clusterId: z.string().max(100).optional(),
  /** Identifies the server token without which the snapshot's cluster does not start. */
  tokenHash: z.string().max(100).optional(),
});
export type Provenance = z.infer<typeof Provenance>;

/** The labels of another tool's snapshot, beside a copy in a directory, whose files have none. */
export const KeptProvenance = z.object({ version: Version1, snapshot: SnapshotName, provenance: Provenance });
export type KeptProvenance = z.infer<typeof KeptProvenance>;

export interface Stamp {
  provenance: Provenance;
  /** k3s's extra metadata, which is stored beside the snapshot. */
  companion?: Record<string, string> | undefined;
}

const LABELS = { node: "node-name", clusterId: "cluster-id", tokenHash: "token-hash" } as const;
const FIELDS = ["node", "clusterId", "tokenHash"] as const;

/** As S3 object metadata. A header holds only ASCII. */
export const toObjectLabels = (provenance: Provenance): Record<string, string> =>
  Object.fromEntries(
    FIELDS.flatMap((field) => {
      const value = provenance[field];
      return value && /^[ -~]+$/.test(value) ? [[`${provenance.distribution}-${LABELS[field]}`, value]] : [];
    }),
  );

export function fromObjectLabels(labels: Record<string, string>): Provenance | undefined {
  for (const distribution of Provenance.shape.distribution.options) {
    const found = FIELDS.flatMap((field) => {
      const value = Provenance.shape[field].safeParse(labels[`${distribution}-${LABELS[field]}`]).data;
      return value ? [[field, value] as const] : [];
    });
    if (found.length > 0) return { distribution, ...Object.fromEntries(found) };
  }
  return undefined;
}

/** Puts another tool's snapshot under a cluster's retention. It says nothing of the file's content. */
export const Adoption = z.object({
  version: Version1,
  snapshot: SnapshotName,
  cluster: ClusterName,
  node: NodeName,
  series: SeriesName,
  restorePoint: z.string().min(1).max(400),
  createdAt: Timestamp,
  size: Count,
  at: Timestamp,
  by: z.string().max(400),
});
export type Adoption = z.infer<typeof Adoption>;
