// The SDK's own HTTP handler has no timeout by default, and its timeouts cannot tell a slow link from a dead one.
import http, { type ClientRequest, type IncomingMessage } from "node:http";
import https from "node:https";
import { formatDuration, OperatorError } from "@etcdward/contracts";
import { watchForStall } from "./stall-watch.ts";

const SLICE_BYTES = 256 * 1024;

interface SignedRequest {
  protocol: string;
  hostname: string;
  port?: number;
  method: string;
  path: string;
  query?: Record<string, string | string[] | null>;
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

const escape = (text: string) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);

function pathWithQuery({ path, query = {} }: SignedRequest) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().map((value) => (value === null ? escape(name) : `${escape(name)}=${escape(value)}`)),
  );
  return pairs.length > 0 ? `${path}?${pairs.join("&")}` : path;
}

/** In slices, so that the socket's count of bytes written shows progress. */
function sendBody(request: ClientRequest, body: Uint8Array) {
  if (body.length <= SLICE_BYTES) request.end(body);
  else request.write(body.subarray(0, SLICE_BYTES), (error) => error || sendBody(request, body.subarray(SLICE_BYTES)));
}

export interface TransportOptions {
  idleTimeoutMs: number;
  ca: string | undefined;
  verify: boolean;
  /** A URL, `none`, or undefined to follow HTTPS_PROXY, HTTP_PROXY and NO_PROXY. */
  proxy: string | undefined;
  /** Told the store's time, from each answer's Date header. */
  onDate: (epochMs: number) => void;
}

/** A request handler for the S3 client. Bodies are buffers, which the SDK can send again. */
export function createTransport({ idleTimeoutMs, ca, verify, proxy, onDate }: TransportOptions) {
  const proxyEnv =
    proxy === undefined ? process.env : proxy === "none" ? undefined : { HTTP_PROXY: proxy, HTTPS_PROXY: proxy };
  const agents = {
    plain: new http.Agent({ keepAlive: true, proxyEnv }),
    tls: new https.Agent({ keepAlive: true, proxyEnv, ca, rejectUnauthorized: verify }),
  };
  const stalled = () =>
    new OperatorError(`nothing moved for ${formatDuration(idleTimeoutMs)}`, {
      reason: "StoreTimeout",
      remedy: "Check the store and the network on the way to it, or raise s3.idleTimeout.",
      retryable: true,
    });

  async function handle(signed: SignedRequest, { abortSignal }: { abortSignal?: AbortSignal } = {}) {
    const secure = signed.protocol === "https:";
    const request = (secure ? https : http).request({
      host: signed.hostname.replace(/^\[|\]$/g, ""),
      port: signed.port,
      method: signed.method,
      path: pathWithQuery(signed),
      headers: signed.headers,
      agent: secure ? agents.tls : agents.plain,
      signal: abortSignal,
    });
    const answer = Promise.withResolvers<IncomingMessage>();
    let received: IncomingMessage | undefined;
    request.on("response", (response) => answer.resolve((received = response))).on("error", answer.reject);
    watchForStall(request, idleTimeoutMs, () => {
      const error = stalled();
      answer.reject(error);
      (received ?? request).destroy(error);
    });
    if (typeof signed.body === "object") sendBody(request, signed.body);
    else request.end(signed.body);

    const body = await answer.promise;
    const headers = Object.fromEntries(Object.entries(body.headers).map(([name, value]) => [name, String(value)]));
    const dateMs = Date.parse(headers["date"] ?? "");
    if (!Number.isNaN(dateMs)) onDate(dateMs);
    return { response: { statusCode: body.statusCode ?? 0, reason: body.statusMessage, headers, body } };
  }

  return {
    handle,
    destroy() {
      agents.plain.destroy();
      agents.tls.destroy();
    },
  };
}
