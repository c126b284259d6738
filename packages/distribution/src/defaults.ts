// The settings that `distribution` fills in. Whatever the operator has written stands.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Config, Layer } from "@etcdward/config";
import { type Installation, isProgram, readInstallation } from "./installation.ts";
import { kubeadmSettings } from "./kubeadm.ts";
import { isReadable } from "./readable.ts";

type Found = Record<string, string | undefined>;

export function k3sSettings({ program, dataDir, snapshotDir, node }: Installation, env: NodeJS.ProcessEnv): Found {
  const within = (path: string) => join(dataDir, "server", path);
  // In a pod, the service account is the credential that the operator meant.
  const kubeconfigs = env["KUBERNETES_SERVICE_HOST"]
    ? []
    : [within("cred/admin.kubeconfig"), `/etc/rancher/${program}/${program}.yaml`];
  return {
    node,
    "host.dataDir": dataDir,
    "host.snapshotDir": snapshotDir,
    "host.tokenFile": within("token"),
    // The client port speaks only gRPC here.
    "etcd.endpoint": "https://127.0.0.1:2379",
    "etcd.httpUrl": "http://127.0.0.1:2381",
    "etcd.caFile": within("tls/etcd/server-ca.crt"),
    "etcd.certFile": within("tls/etcd/client.crt"),
    "etcd.keyFile": within("tls/etcd/client.key"),
    "etcd.dataDir": within("db/etcd"),
    "kubernetes.kubeconfig": kubeconfigs.find(isReadable),
  };
}

/** What goes with the distribution's own endpoint, and would be wrong with the one that was written instead. */
function displacedBy(written: Layer, found: Found): string[] {
  const endpoint = written.get("etcd.endpoint")?.value.toString().trim();
  const certificate = ["etcd.certFile", "etcd.keyFile"];
  const isPlain =
    endpoint?.startsWith("http://") ||
    (endpoint && !endpoint.includes("://") && !existsSync(found["etcd.caFile"] ?? ""));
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
  return fillIn(
    written,
    distribution,
    isProgram(distribution) ? k3sSettings(readInstallation(distribution, host, env), env) : kubeadmSettings(config),
  );
}
