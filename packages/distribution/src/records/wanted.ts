// The records that an inventory and its failures call for.
import { hash } from "node:crypto";
import { join } from "node:path";
import type { Config } from "@etcdward/config";
import { type Copy, iso, plainCopy } from "@etcdward/contracts";
import { toApiTime } from "@etcdward/policy";
import { describeSnapshotFile, hostPathOf, type SnapshotFile } from "../snapshot-file.ts";
import type { FailedCopy } from "./failures.ts";
import { isDnsSubdomain, recordName } from "./name.ts";

/** k3s rewrites a record when it adds its finalizer ("2000" becomes "2k"), so records are compared by this alone. */
export const DIGEST = "etcdward.io/digest";
const LONGEST_LABEL = 63;

export interface WantedRecord {
  metadata: { name: string; labels: Record<string, string>; annotations: Record<string, string> };
  spec: SnapshotFile["spec"];
  status: SnapshotFile["status"] & { error?: { time: string; message: string } };
}

export interface Setting {
  config: Config;
  /** Then a path is a mount's, unless the settings say where it is on the host. */
  inPod: boolean;
  /** The store's certificate authorities, as PEM. */
  ca: string | undefined;
  /** Undefined without a bucket. */
  locationInBucket: (name: string) => string | undefined;
}

export const programOf = ({ distribution }: Config) => (distribution === "rke2" ? "rke2" : "k3s");

/** The labels by which a cluster's reconciler knows its own records. */
export function ownerLabels(cluster: string): Record<string, string> {
  const fits = cluster.length <= LONGEST_LABEL && /^[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$/.test(cluster);
  return {
    "app.kubernetes.io/managed-by": "etcdward",
    "etcdward.io/cluster": fits ? cluster : hash("sha256", cluster).slice(0, 32),
  };
}

/** The label must name a Node, and the value `s3` there means the bucket. */
const canLabel = (node: string) => node !== "s3" && node.length <= LONGEST_LABEL && isDnsSubdomain(node);

/** Why a copy gets no record, or undefined if it gets one. */
export function whyUnmirrored(copy: Copy, { config, inPod }: Setting) {
  if (((copy.manifest ?? copy.adoption)?.cluster ?? config.cluster) !== config.cluster) return "OtherCluster";
  if (copy.holder === null) return undefined;
  if (!canLabel(copy.holder)) return "NotANodeName";
  const onHost = hostPathOf(copy, config);
  return onHost && (onHost.isCertain || !inPod) ? undefined : "HostPathUnknown";
}

function toRecord(file: SnapshotFile, status: WantedRecord["status"], { config, ca }: Setting): WantedRecord {
  // k3s also takes a path here, but ours would mean nothing on the node that restores.
  const s3 = file.spec.s3 && { ...file.spec.s3, ...(ca && { endpointCA: Buffer.from(ca).toString("base64") }) };
  const spec = { ...file.spec, s3 };
  const digest = hash("sha256", JSON.stringify([file.metadata, spec, status])).slice(0, 16);
  return {
    metadata: {
      name: recordName(file),
      labels: { ...file.metadata.labels, ...ownerLabels(config.cluster) },
      annotations: { ...file.metadata.annotations, [DIGEST]: digest },
    },
    spec,
    status,
  };
}

/**
 * Rancher ignores a local record's location. It deletes the node's etcd data, and only then looks for the file, by
 * its name, in the distribution's default snapshot folder.
 */
function isWhereRancherLooks(copy: Copy, { config }: Setting): boolean {
  const dataDir = config.host.dataDir ?? `/var/lib/rancher/${programOf(config)}`;
  return copy.holder === null || hostPathOf(copy, config)?.path === join(dataDir, "server/db/snapshots", copy.name);
}

export function recordsOfCopies(copies: readonly Copy[], setting: Setting): WantedRecord[] {
  return copies.flatMap((copy) => {
    if (whyUnmirrored(copy, setting)) return [];
    const file = describeSnapshotFile(copy, programOf(setting.config), setting.config);
    const readyToUse = file.status.readyToUse && isWhereRancherLooks(copy, setting);
    return toRecord(file, { ...file.status, readyToUse }, setting);
  });
}

/** A failed upload takes the name of the record that its success will have. A failed save has no file to locate. */
export function recordsOfFailures(failures: readonly FailedCopy[], setting: Setting): WantedRecord[] {
  return failures.flatMap(({ name, node, step, atMs, message }) => {
    const [holder, location] = step === "save" ? [node, ""] : [null, setting.locationInBucket(name)];
    if (location === undefined || (holder !== null && !canLabel(holder))) return [];
    const copy = plainCopy({ name, holder, location, size: 0, storedAt: iso(atMs), manifest: null });
    const file = describeSnapshotFile(copy, programOf(setting.config), setting.config);
    const status = { ...file.status, readyToUse: false, error: { time: toApiTime(iso(atMs)), message } };
    return toRecord({ ...file, spec: { ...file.spec, nodeName: node } }, status, setting);
  });
}
