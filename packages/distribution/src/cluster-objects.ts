// The objects in kube-system that k3s reads when it takes a snapshot.
import type { Layer } from "@etcdward/config";
import { ApiServer } from "@etcdward/kubernetes";
import * as z from "zod";
import { Settings } from "./k3s-options.ts";
import type { Program } from "./snapshot-file.ts";

const NAMESPACE = "/api/v1/namespaces/kube-system";
const Texts = z.record(z.string(), z.string()).nullish();
const Stored = z.object({ metadata: z.object({ uid: z.string() }), data: Texts, binaryData: Texts });
const decode = (base64: string) => Buffer.from(base64, "base64").toString();

export class ClusterObjects {
  readonly #api: ApiServer;

  constructor(kubeconfig: string | undefined) {
    this.#api = new ApiServer(kubeconfig);
  }

  #read(kind: string, name: string, signal: AbortSignal) {
    const path = kind === "namespaces" ? NAMESPACE : `${NAMESPACE}/${kind}/${encodeURIComponent(name)}`;
    return this.#api.read(
      { path, what: `${kind}/${name}`, grant: `get on ${kind}/${name} in kube-system` },
      Stored,
      signal,
    );
  }

  clusterId = async (signal: AbortSignal) => (await this.#read("namespaces", "kube-system", signal))?.metadata.uid;

  /** Rancher keeps the cluster's specification here, and offers a full restore only of snapshots that carry it. */
  async extraMetadata(program: Program, signal: AbortSignal) {
    const data = (await this.#read("configmaps", `${program}-etcd-snapshot-extra-metadata`, signal))?.data;
    return data && Object.keys(data).length > 0 ? data : undefined;
  }

  /** The Secret's keys as settings. Its certificates come as base64, which is one of the forms that the flag takes. */
  async s3Secret(name: string, signal: AbortSignal): Promise<Settings | undefined> {
    const secret = await this.#read("secrets", name, signal);
    if (!secret) return undefined;
    const source = `the Secret kube-system/${name}`;
    const entries: Layer = new Map(
      Object.entries(secret.data ?? {}).map(([key, value]) => [key, { value: decode(value).trim(), source }]),
    );
    const [inline, bundleName] = ["etcd-s3-endpoint-ca", "etcd-s3-endpoint-ca-name"].map(new Settings(entries).text);
    const bundle = bundleName ? await this.#read("configmaps", bundleName, signal) : undefined;
    const settings = new Settings(entries);
    if (bundleName && !bundle)
      throw settings.refuse("etcd-s3-endpoint-ca-name", `names the ConfigMap ${bundleName}, which does not exist`);
    const pems = [
      inline ?? [],
      Object.values(bundle?.data ?? {}),
      Object.values(bundle?.binaryData ?? {}).map(decode),
    ].flat();
    entries.delete("etcd-s3-endpoint-ca-name");
    entries.set("etcd-s3-endpoint-ca", { value: Buffer.from(pems.join("\n")).toString("base64"), source });
    settings.requireSupported();
    return settings;
  }
}
