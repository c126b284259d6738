import { hash } from "node:crypto";
import type { SnapshotFile } from "../snapshot-file.ts";

/** Kubernetes allows 253 characters, and `local-` and the digest take 13. */
const LONGEST_STEM = 240;

export const isDnsSubdomain = (text: string) =>
  text.split(".").every((part) => /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/.test(part));

/** The name that k3s gives this file's record. k3s deletes a record of the same file under any other name. */
export function recordName({ spec, status }: Pick<SnapshotFile, "spec" | "status">): string {
  const { snapshotName, nodeName, location } = spec;
  let stem = snapshotName.toLowerCase();
  if (!isDnsSubdomain(stem) || stem.length > LONGEST_STEM) {
    // A Kubernetes Node's name passes unchanged. etcdward allows others, which no record's name could hold.
    const host = nodeName
      .replace(/\..*/, "")
      .toLowerCase()
      .replace(/[^a-z0-9-]/g, "-");
    const seconds = Math.floor(Date.parse(status.creationTime) / 1000);
    stem = `etcd-snapshot-${host}-${seconds}${snapshotName.endsWith(".zip") ? ".zip" : ""}`;
  }
  return `${spec.s3 ? "s3" : "local"}-${stem}-${hash("sha256", nodeName + location).slice(0, 6)}`;
}
