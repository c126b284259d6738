// The library supplies kubeconfigs, tokens and their rotation. The calls are made here, with deadlines and remedies.
import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { configError, messageOf, OperatorError, parseDocument } from "@etcdward/contracts";
import { abortable, Scope, trusting } from "@etcdward/runtime";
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

/** Without a kubeconfig it takes the pod's service account or KUBECONFIG, and never guesses at a local port. */
function servicesKubeconfig(kubeconfig: string | undefined): KubeConfig {
  const [config, file] = [new KubeConfig(), requireApiServer(kubeconfig)];
  try {
    if (file) config.loadFromFile(file);
    else config.loadFromCluster();
  } catch (error) {
    // Only the first line: a YAML error goes on to quote the file, with its keys.
    throw configError(`cannot use the kubeconfig ${file}: ${messageOf(error).split("\n")[0]}`, CONFIGURE);
  }
  if (!config.getCurrentCluster()) throw configError(`the kubeconfig ${file} has no current context`, CONFIGURE);
  return config;
}

interface Request extends Pick<Call, "method" | "path" | "what" | "contentType"> {
  payload?: string | undefined;
  timeoutMs?: number;
}

export class ApiServer {
  readonly #config: KubeConfig;

  /** A service gives its setting, and a person's command the kubeconfig that it has read. */
  constructor(kubeconfig: string | undefined | KubeConfig) {
    this.#config = kubeconfig instanceof KubeConfig ? kubeconfig : servicesKubeconfig(kubeconfig);
  }

  get url(): string {
    return this.#config.getCurrentCluster()?.server.replace(/\/$/, "") ?? "";
  }

  get context(): string {
    return this.#config.currentContext;
  }

  #failure({ method = "GET", what }: Request, why: string, reason: string, remedy: string) {
    return new OperatorError(`cannot ${method === "GET" ? "read" : "update"} ${what} at ${this.url}: ${why}`, {
      reason,
      remedy,
    });
  }

  /** Fails only if no answer comes. */
  async exchange(call: Request, signal: AbortSignal): Promise<{ status: number; body: string }> {
    const { method = "GET", contentType = "application/json", payload, timeoutMs = TIMEOUT_MS } = call;
    using scope = new Scope(signal, timeoutMs);
    // Node sends a DELETE's body without framing unless it is told the length.
    const headers = payload ? { "content-type": contentType, "content-length": Buffer.byteLength(payload) } : {};
    const options: https.RequestOptions = { method, signal: scope.signal, headers };
    await abortable(this.#config.applyToHTTPSOptions(options), scope.signal).catch((error: unknown) => {
      // A plugin's bad answer may hold its token, and the parser's message would quote that.
      const why = error instanceof SyntaxError ? "its plugin's answer is not JSON" : messageOf(error).trim();
      throw this.#failure(
        call,
        `no credentials from the kubeconfig: ${why}`,
        "KubernetesUnreachable",
        "Check that kubectl works with the same kubeconfig, and log in there if it asks.",
      );
    });
    if (!this.url.startsWith("http:")) Object.assign(options, trusting(options.ca?.toString()));
    try {
      const request = (this.url.startsWith("http:") ? http : https).request(this.url + call.path, options);
      request.on("error", () => {}).end(payload);
      const [response] = (await once(request, "response")) as [IncomingMessage];
      return { status: response.statusCode ?? 0, body: await text(response) };
    } catch (error) {
      const why = scope.signal.aborted ? "no answer in time" : messageOf(error);
      throw this.#failure(call, why, "KubernetesUnreachable", CHECK_SERVER);
    }
  }

  /** Undefined when there is no such object. */
  async read<T>(call: Call, schema: z.ZodType<T>, signal: AbortSignal): Promise<T | undefined> {
    const body = await this.send(call, signal);
    return body === undefined ? undefined : parseDocument(schema, body, `the answer about ${call.what}`);
  }

  /** The answer's text, or undefined for "not found". A write that lost a race fails as KubernetesConflict. */
  async send(call: Call, signal: AbortSignal): Promise<string | undefined> {
    const { method = "GET" } = call;
    const fail = (why: string, reason: string, remedy: string) => this.#failure(call, why, reason, remedy);
    const { status, body } = await this.exchange({ ...call, payload: call.body && JSON.stringify(call.body) }, signal);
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
