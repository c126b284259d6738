// The three Kubernetes calls that the health service makes.
import { ApiServer } from "@etcdward/kubernetes";
import * as z from "zod";

const NODES = {
  what: "Nodes",
  grant: "get and list on nodes, and patch on nodes/status",
  ifBad: "Check kubernetes.nodeSelector.",
};
const pathOf = (name: string) => `/api/v1/nodes/${encodeURIComponent(name)}`;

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

export class Nodes {
  readonly #api: ApiServer;

  constructor(kubeconfig: string | undefined) {
    this.#api = new ApiServer(kubeconfig);
  }

  /** From the API server's cache, so that polling puts no load on etcd. */
  async nodes(selector: string, signal: AbortSignal): Promise<Node[]> {
    const path = `/api/v1/nodes?resourceVersion=0&labelSelector=${encodeURIComponent(selector)}`;
    return (await this.#api.read({ ...NODES, path }, z.object({ items: z.array(Node) }), signal))?.items ?? [];
  }

  node = (name: string, signal: AbortSignal) => this.#api.read({ ...NODES, path: pathOf(name) }, Node, signal);

  /** A strategic merge patch replaces only the condition of this type. A JSON merge patch would erase `Ready`. */
  async setCondition(name: string, condition: Condition, signal: AbortSignal) {
    const patch = {
      contentType: "application/strategic-merge-patch+json",
      body: { status: { conditions: [condition] } },
    };
    await this.#api.send({ ...NODES, ...patch, method: "PATCH", path: `${pathOf(name)}/status` }, signal);
  }
}
