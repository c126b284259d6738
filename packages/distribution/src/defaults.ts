// The settings that `distribution` fills in. Whatever the operator has written stands.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Config, Layer } from "@etcdward/config";
import { nearestUrl, quotaIn } from "./etcd-flags.ts";
import { type Installation, isProgram, readInstallation } from "./installation.ts";
import { kubeadmSettings } from "./kubeadm.ts";
import { isReadable } from "./readable.ts";
import { TALOS_SETTINGS } from "./talos.ts";

type Found = Record<string, string | undefined>;

/** `etcd-arg` entries read `name=value`, with or without dashes in front. The last of a name counts. */
const etcdArguments = ({ entries }: Installation["settings"]) =>
  new Map(
    [entries.get("etcd-arg")?.value ?? []]
      .flat()
      .map((arg) => arg.replace(/^-+/, "").split(/=(.*)/s, 2) as [string, string]),
  );

export function k3sSettings(
  { program, settings, dataDir, snapshotDir, node }: Installation,
  env: NodeJS.ProcessEnv,
): Found {
  const within = (path: string) => join(dataDir, "server", path);
  // In a pod, the service account is the credential that the operator meant.
  const kubeconfigs = env["KUBERNETES_SERVICE_HOST"]
    ? []
    : [within("cred/admin.kubeconfig"), `/etc/rancher/${program}/${program}.yaml`];
  const etcd = etcdArguments(settings);
  // Loopback is IPv6 where the first service range is.
  const loopback = [settings.entries.get("service-cidr")?.value ?? []].flat()[0]?.split(",")[0]?.includes(":")
    ? "[::1]"
    : "127.0.0.1";
  return {
    node,
    "host.dataDir": dataDir,
    "host.snapshotDir": snapshotDir,
    "host.tokenFile": within("token"),
    // The client port speaks only gRPC here.
    "etcd.endpoint": nearestUrl(etcd.get("listen-client-urls") ?? `https://${loopback}:2379`),
    "etcd.httpUrl": nearestUrl(etcd.get("listen-metrics-urls") ?? `http://${loopback}:2381`),
    "etcd.caFile": within("tls/etcd/server-ca.crt"),
    "etcd.certFile": within("tls/etcd/client.crt"),
    "etcd.keyFile": within("tls/etcd/client.key"),
    "etcd.dataDir": etcd.get("data-dir") ?? within("db/etcd"),
    "etcd.quota": quotaIn(etcd.get("quota-backend-bytes")),
    "kubernetes.kubeconfig": kubeconfigs.find(isReadable),
    "kubernetes.encryptionConfig": [within("cred/encryption-config.json")].find(existsSync),
  };
}

/** What goes with the distribution's own endpoint, and would be wrong with the one that was written instead. */
function displacedBy(written: Layer, found: Found): string[] {
  const endpoint = written.get("etcd.endpoint")?.value.toString().trim();
  const certificate = ["etcd.certFile", "etcd.keyFile"];
  const isPlain =
    /^(http|unix):/i.test(endpoint ?? "") ||
    (endpoint && !/^(https|unixs):/i.test(endpoint) && !existsSync(found["etcd.caFile"] ?? ""));
  const portOf = (address: string | undefined) => /:(\d+)\/?$/.exec(address ?? "")?.[1];
  return [
    ...(isPlain ? ["etcd.caFile", ...certificate] : certificate.some((key) => written.has(key)) ? certificate : []),
    ...(endpoint && portOf(endpoint) !== portOf(found["etcd.endpoint"]) ? ["etcd.httpUrl"] : []),
  ];
}

export function fillIn(written: Layer, distribution: string, found: Found): Layer {
  const displaced = displacedBy(written, found);
  // Kubernetes compacts every five minutes anyway, so no history that anybody relies on is lost.
  const filled = Object.entries({ ...found, "maintenance.onNoSpace": "compact" }).flatMap(([key, value]) =>
    value === undefined || displaced.includes(key)
      ? []
      : [[key, { value, source: `distribution ${distribution}` }] as const],
  );
  return new Map([...filled, ...written]);
}

export function withDistribution(written: Layer, config: Config, env: NodeJS.ProcessEnv): Layer {
  const { distribution, host } = config;
  if (isProgram(distribution))
    return fillIn(written, distribution, k3sSettings(readInstallation(distribution, host, env), env));
  return fillIn(written, distribution, distribution === "talos" ? TALOS_SETTINGS : kubeadmSettings(config));
}
