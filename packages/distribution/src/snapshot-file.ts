// A snapshot as k3s describes it: the ETCDSnapshotFile of k3s.cattle.io/v1.
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Config } from "@etcdward/config";
import { type Copy, iso, secondsInName } from "@etcdward/contracts";
import { flawOf, isDescribed, toApiTime } from "@etcdward/policy";
import type { Destination } from "@etcdward/store";

export type Program = "k3s" | "rke2";

/** k3s takes a plain file, or a zip by its suffix alone. RKE1's zips have a second file, which it refuses. */
export const isRestorableName = (name: string) => !/(\.(zst|gz|tgz|tar|zlib|Z|final|age)|Z(_etcd)?\.zip)$/.test(name);

/** Where a local copy is on its host. Unless a setting says so, that is only the path that its agent sees. */
export function hostPathOf({ location, manifest, provenance }: Copy, { snapshot, host }: Config) {
  let path: string;
  try {
    path = fileURLToPath(location);
  } catch {
    return undefined;
  }
  // k3s's folder is read under the host's own path, and a reconciler elsewhere may not know which that is.
  const isTheirs =
    host.snapshotDir === undefined ? !manifest && provenance : path === join(host.snapshotDir, basename(path));
  if (isTheirs) return { path, isCertain: true };
  return snapshot.hostDir
    ? { path: join(snapshot.hostDir, basename(path)), isCertain: true }
    : { path, isCertain: false };
}

/** k3s joins the parts as they are, without a URL's escapes, and knows only the host's paths. */
function locationOf(copy: Copy, config: Config): string {
  const onHost = copy.holder === null ? undefined : hostPathOf(copy, config);
  return onHost ? `file://${onHost.path}` : copy.location;
}

function s3SpecOf({ bucket, folder, endpoint, region, addressing, skipTlsVerify }: Config["s3"]) {
  const url = new URL(endpoint ?? "https://s3.amazonaws.com");
  return {
    endpoint: url.host,
    bucket,
    region: region ?? "us-east-1",
    ...(folder && { prefix: folder }),
    ...(addressing !== "auto" && { bucketLookup: addressing === "path" ? "path" : "dns" }),
    ...(skipTlsVerify && { skipSSLVerify: true }),
    ...(url.protocol === "http:" && { insecure: true }),
  };
}

export type SnapshotFile = ReturnType<typeof describeSnapshotFile>;

/** Everything but the object's name, which `ls` and the cluster's records form differently. */
export function describeSnapshotFile(copy: Copy, program: Program, config: Config, extra?: Record<string, string>) {
  const { name, holder, manifest, size } = copy;
  const provenance = manifest?.provenance ?? copy.provenance;
  const seconds = secondsInName(name);
  const flaw = isDescribed(copy) ? flawOf(copy, Date.now()) : undefined;
  const isDamaged = size === 0 || flaw === "Damaged" || flaw === "Corrupt" || copy.proof?.result === "damaged";
  return {
    kind: "ETCDSnapshotFile",
    apiVersion: "k3s.cattle.io/v1",
    metadata: {
      labels: { [`etcd.${program}.cattle.io/snapshot-storage-node`]: holder ?? "s3" },
      annotations: provenance?.tokenHash
        ? { [`etcd.${program}.cattle.io/snapshot-token-hash`]: provenance.tokenHash }
        : undefined,
    },
    spec: {
      snapshotName: name,
      nodeName: holder ?? provenance?.node ?? manifest?.node ?? "s3",
      location: locationOf(copy, config),
      metadata: extra,
      s3: holder === null ? s3SpecOf(config.s3) : undefined,
    },
    status: {
      size: String(size),
      creationTime: toApiTime(seconds === undefined ? copy.storedAt : iso(seconds * 1000)),
      readyToUse: isRestorableName(name) && !isDamaged,
    },
  };
}

/** The settings, with the region in which the bucket turned out to be. Rancher restores with the one in the record. */
export const withRegionOf = (bucket: Destination | undefined, config: Config): Config => ({
  ...config,
  s3: { ...config.s3, region: bucket?.store.region?.() ?? config.s3.region },
});
