// kubeadm's etcd is a static pod, whose manifest says where everything is.
import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Config } from "@etcdward/config";
import { configError } from "@etcdward/contracts";
import * as z from "zod";
import { nearestUrl, quotaIn } from "./etcd-flags.ts";
import { readYamlMap } from "./k3s-config-files.ts";
import { splitArguments } from "./k3s-options.ts";

export const MANIFEST = "/etc/kubernetes/manifests/etcd.yaml";

const list = <T>(item: z.ZodType<T>) => z.array(item).catch([]);
const Pod = z.object({
  spec: z.object({
    containers: z.array(
      z.object({
        name: z.string().optional(),
        command: list(z.string()),
        args: list(z.string()),
        volumeMounts: list(z.object({ name: z.string(), mountPath: z.string() })),
      }),
    ),
    volumes: list(z.object({ name: z.string(), hostPath: z.object({ path: z.string() }).optional() })),
  }),
});

export function readStaticPod(path: string, program: string) {
  const { spec } = Pod.safeParse(readYamlMap(path, `${program}'s manifest`).document.toJS()).data ?? {};
  const container = spec?.containers.find(({ name }) => name === program) ?? spec?.containers[0];
  if (!spec || !container)
    throw configError(`${path} is not the manifest of an etcd Pod`, "Set host.configFile to kubeadm's etcd.yaml.");
  const { flags } = splitArguments(
    [...container.command, ...container.args],
    (_, next) => next !== undefined && !next.startsWith("-"),
  );
  const flag = (name: string) => flags.findLast((each) => each.name === name)?.value;
  /** A restore often changes only the volume, so a flag's path is followed through it. */
  const pathOnHost = (name: string) => {
    const inside = flag(name);
    if (!inside) return undefined;
    const [mount] = container.volumeMounts
      .filter(({ mountPath }) => !relative(mountPath, inside).startsWith(".."))
      .sort((a, b) => b.mountPath.length - a.mountPath.length);
    const outside = spec.volumes.find((volume) => volume.name === mount?.name)?.hostPath?.path;
    return mount && outside ? join(outside, relative(mount.mountPath, inside)) : inside;
  };
  const url = (name: string) => nearestUrl(flag(name));
  return { flag, url, pathOnHost };
}

/** The API server's manifest lies beside etcd's. Nothing but reading Secrets needs it, so a bad one stops nothing. */
function findEncryptionConfig(etcdManifest: string) {
  try {
    const pod = readStaticPod(join(dirname(etcdManifest), "kube-apiserver.yaml"), "kube-apiserver");
    return pod.pathOnHost("encryption-provider-config");
  } catch {
    return undefined;
  }
}

export function kubeadmSettings({ host }: Config): Record<string, string | undefined> {
  const file = host.configFile ?? (existsSync(MANIFEST) ? MANIFEST : undefined);
  const pod = file ? readStaticPod(file, "etcd") : undefined;
  const caFile = pod?.pathOnHost("trusted-ca-file") ?? "/etc/kubernetes/pki/etcd/ca.crt";
  return {
    node: pod?.flag("name"),
    "host.configFile": file,
    "etcd.endpoint": pod?.url("listen-client-urls") ?? "https://127.0.0.1:2379",
    "etcd.httpUrl": pod
      ? (pod.url("listen-metrics-urls") ?? pod.url("listen-client-http-urls"))
      : "http://127.0.0.1:2381",
    "etcd.quota": quotaIn(pod?.flag("quota-backend-bytes")),
    "etcd.caFile": caFile,
    "etcd.certFile": join(dirname(caFile), "healthcheck-client.crt"),
    "etcd.keyFile": join(dirname(caFile), "healthcheck-client.key"),
    "etcd.dataDir": host.dataDir ?? pod?.pathOnHost("data-dir") ?? "/var/lib/etcd",
    "kubernetes.encryptionConfig": findEncryptionConfig(file ?? MANIFEST),
  };
}
