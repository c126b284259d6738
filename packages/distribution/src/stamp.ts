import { existsSync } from "node:fs";
import type { Config } from "@etcdward/config";
import { messageOf, type Stamp } from "@etcdward/contracts";
import { type Log, Scope } from "@etcdward/runtime";
import { readTokenHash } from "./token.ts";

/** The API server is often what has died, and the snapshot waits for this. */
const PATIENCE_MS = 3000;

/**
 * What k3s records with a snapshot, read afresh each time because tokens rotate. What cannot be read is left out,
 * with a warning. Undefined outside k3s and RKE2.
 */
export function stampOf({ distribution, node, host, kubernetes }: Config, log: Log, givenHash?: string) {
  if (distribution !== "k3s" && distribution !== "rke2") return undefined;
  const without = (what: string) => (error: unknown) => {
    log.warn({ reason: "IncompleteStamp", tell: true }, `going on without ${what}: ${messageOf(error)}`);
    return undefined;
  };
  const readCluster = async (signal: AbortSignal) => {
    if (!kubernetes.kubeconfig && !process.env["KUBECONFIG"] && !process.env["KUBERNETES_SERVICE_HOST"])
      return undefined;
    const objects = new (await import("./cluster-objects.ts")).ClusterObjects(kubernetes.kubeconfig);
    using scope = new Scope(signal, PATIENCE_MS);
    return await Promise.all([objects.clusterId(scope.signal), objects.extraMetadata(distribution, scope.signal)]);
  };
  return async (signal: AbortSignal): Promise<Stamp> => {
    const file = host.tokenFile ?? "";
    const tokenHash =
      givenHash && !existsSync(file)
        ? givenHash
        : await Promise.try(() => readTokenHash(file)).catch(without("the token's fingerprint"));
    const [clusterId, companion] =
      (await readCluster(signal).catch(without("the cluster's id and extra metadata"))) ?? [];
    return { provenance: { distribution, node, clusterId, tokenHash }, companion };
  };
}
