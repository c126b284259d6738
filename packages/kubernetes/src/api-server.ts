// The library supplies kubeconfigs, tokens and their rotation. The calls are made here, with deadlines and remedies.
import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { configError, messageOf, OperatorError, parseDocument } from "@etcdward/contracts";
import { Scope } from "@etcdward/runtime";
import { KubeConfig } from "@kubernetes/client-node";
import type { z } from "zod";

const TIMEOUT_MS = 5000;
const CHECK_SERVER = "Check the API server. It cannot write while etcd cannot.";

export interface Call {
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  /** For messages, as in "Nodes". */
  what: string;
  /** The permissions that it needs, as in "get and list on nodes". */
  grant: string;
  body?: object;
  contentType?: string;
  /** The remedy for a request that the server calls bad. */
  ifBad?: string;
}

const CONFIGURE = "Set kubernetes.kubeconfig to a readable kubeconfig, or run in a pod with a service account.";

/** The kubeconfig to use, unread, or undefined for the pod's service account. It throws if there is neither. */
export function requireApiServer(kubeconfig: string | undefined): string | undefined {
  const file = kubeconfig ?? process.env["KUBECONFIG"];
  if (file || process.env["KUBERNETES_SERVICE_HOST"]) return file;
  throw configError("the kubernetes settings need an API server, and none is configured", CONFIGURE);
}

export class ApiServer {
  readonly #config = new KubeConfig();

  /** Without a kubeconfig it takes the pod's service account or KUBECONFIG, and never guesses at a local port. */
  constructor(kubeconfig: string | undefined) {
    const file = requireApiServer(kubeconfig);
    try {
      if (file) this.#config.loadFromFile(file);
      else this.#config.loadFromCluster();
    } catch (error) {
      // Only the first line: a YAML error goes on to quote the file, with its keys.
      throw configError(`cannot use the kubeconfig ${file}: ${messageOf(error).split("\n")[0]}`, CONFIGURE);
    }
    if (!this.#config.getCurrentCluster())
      throw configError(`the kubeconfig ${file} has no current context`, CONFIGURE);
  }

  /** Undefined when there is no such object. */
  async read<T>(call: Call, schema: z.ZodType<T>, signal: AbortSignal): Promise<T | undefined> {
    const body = await this.send(call, signal);
    return body === undefined ? undefined : parseDocument(schema, body, `the answer about ${call.what}`);
  }

  /** The answer's text, or undefined for "not found". A write that lost a race fails as KubernetesConflict. */
  async send(call: Call, signal: AbortSignal): Promise<string | undefined> {
    const { method = "GET", contentType = "application/json" } = call;
    const server = this.#config.getCurrentCluster()?.server.replace(/\/$/, "") ?? "";
    const fail = (why: string, reason: string, remedy: string) =>
      new OperatorError(`cannot ${method === "GET" ? "read" : "update"} ${call.what} at ${server}: ${why}`, {
        reason,
        remedy,
      });
    using scope = new Scope(signal, TIMEOUT_MS);
    let status: number;
    let body: string;
    try {
      const options: https.RequestOptions = {
        method,
        signal: scope.signal,
        headers: call.body ? { "content-type": contentType } : {},
      };
      await this.#config.applyToHTTPSOptions(options);
      const request = (server.startsWith("http:") ? http : https).request(server + call.path, options);
      const payload = call.body && JSON.stringify(call.body);
      // Node sends a DELETE's body without framing unless it is told the length.
      if (payload) request.setHeader("content-length", Buffer.byteLength(payload));
      request.on("error", () => {}).end(payload);
      const [response] = (await once(request, "response")) as [IncomingMessage];
      [status, body] = [response.statusCode ?? 0, await text(response)];
    } catch (error) {
      throw fail(scope.signal.aborted ? "no answer in time" : messageOf(error), "KubernetesUnreachable", CHECK_SERVER);
    }
    if (status < 300 || status === 404) return status === 404 ? undefined : body;
    const said = `HTTP ${status} ${/"message": ?"(.{0,300}?)",/.exec(body)?.[1] ?? ""}`.trim();
    if (status === 401 || status === 403) throw fail(said, "KubernetesAccessDenied", `Grant ${call.grant}.`);
    if (status === 409) throw fail(said, "KubernetesConflict", "Nothing: it is read and tried again.");
    // Of this one object. Admission webhooks deny with 400.
    if (method !== "GET" && [400, 413, 422].includes(status))
      throw fail(said, "KubernetesRefused", "Check the resource's definition and the cluster's admission rules.");
    throw fail(said, "KubernetesFailed", (status === 400 && call.ifBad) || CHECK_SERVER);
  }
}
