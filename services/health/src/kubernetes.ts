// The three Kubernetes calls that the health service makes. The library supplies kubeconfigs, tokens and their rotation.
import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { configError, messageOf, OperatorError, parseDocument } from "@etcdward/contracts";
import { Scope } from "@etcdward/runtime";
import { KubeConfig } from "@kubernetes/client-node";
import * as z from "zod";

const TIMEOUT_MS = 5000;

const Condition = z.object({
  type: z.string(),
  status: z.string(),
  reason: z.string().optional(),
  message: z.string().optional(),
  lastTransitionTime: z.string().nullish(),
  lastHeartbeatTime: z.string().nullish(),
});
export type Condition = z.infer<typeof Condition>;

const Node = z.object({
  metadata: z.object({ name: z.string(), creationTimestamp: z.string() }),
  status: z.object({ conditions: z.array(Condition).optional() }).optional(),
});
export type Node = z.infer<typeof Node>;

export class Kubernetes {
  readonly #config = new KubeConfig();

  /** Without a kubeconfig it takes the pod's service account or KUBECONFIG, and never guesses at a local port. */
  constructor(kubeconfig: string | undefined) {
    const file = kubeconfig ?? process.env["KUBECONFIG"];
    const remedy = "Set kubernetes.kubeconfig to a readable kubeconfig, or run in a pod with a service account.";
    if (!file && !process.env["KUBERNETES_SERVICE_HOST"])
      throw configError("the kubernetes settings need an API server, and none is configured", remedy);
    try {
      if (file) this.#config.loadFromFile(file);
      else this.#config.loadFromCluster();
    } catch (error) {
      // Only the first line: a YAML error goes on to quote the file, with its keys.
      throw configError(`cannot use the kubeconfig ${file}: ${messageOf(error).split("\n")[0]}`, remedy);
    }
    if (!this.#config.getCurrentCluster()) throw configError(`the kubeconfig ${file} has no current context`, remedy);
  }

  /** From the API server's cache, so that polling puts no load on etcd. */
  async nodes(selector: string, signal: AbortSignal): Promise<Node[]> {
    const body = await this.#call("GET", `?resourceVersion=0&labelSelector=${encodeURIComponent(selector)}`, signal);
    return parseDocument(z.object({ items: z.array(Node) }), body ?? "", "the list of Nodes").items;
  }

  async node(name: string, signal: AbortSignal): Promise<Node | undefined> {
    const body = await this.#call("GET", `/${encodeURIComponent(name)}`, signal);
    return body === undefined ? undefined : parseDocument(Node, body, `the Node ${name}`);
  }

  /** A strategic merge patch replaces only the condition of this type. A JSON merge patch would erase `Ready`. */
  async setCondition(name: string, condition: Condition, signal: AbortSignal) {
    await this.#call("PATCH", `/${encodeURIComponent(name)}/status`, signal, { status: { conditions: [condition] } });
  }

  async #call(method: string, path: string, signal: AbortSignal, patch?: object): Promise<string | undefined> {
    const server = this.#config.getCurrentCluster()?.server.replace(/\/$/, "") ?? "";
    const fail = (why: string, reason: string, remedy: string) =>
      new OperatorError(`cannot ${patch ? "update" : "read"} Nodes at ${server}: ${why}`, { reason, remedy });
    using scope = new Scope(signal, TIMEOUT_MS);
    let status: number | undefined;
    let body: string;
    try {
      const options: https.RequestOptions = {
        method,
        signal: scope.signal,
        headers: patch ? { "content-type": "application/strategic-merge-patch+json" } : {},
      };
      await this.#config.applyToHTTPSOptions(options);
      const request = (server.startsWith("http:") ? http : https).request(`${server}/api/v1/nodes${path}`, options);
      request.on("error", () => {}).end(patch && JSON.stringify(patch));
      const [response] = (await once(request, "response")) as [IncomingMessage];
      [status, body] = [response.statusCode, await text(response)];
    } catch (error) {
      throw fail(
        scope.signal.aborted ? "no answer in time" : messageOf(error),
        "KubernetesUnreachable",
        "Check the API server. It cannot write while etcd cannot.",
      );
    }
    if (status === 200 || status === 404) return status === 200 ? body : undefined;
    const said = `HTTP ${status} ${/"message": ?"(.{0,300}?)",/.exec(body)?.[1] ?? ""}`.trim();
    if (status === 401 || status === 403)
      throw fail(said, "KubernetesAccessDenied", "Grant get and list on nodes, and patch on nodes/status.");
    throw fail(
      said,
      "KubernetesFailed",
      status === 400 ? "Check kubernetes.nodeSelector." : "Check the API server. It cannot write while etcd cannot.",
    );
  }
}
