// The SDKs' own HTTP clients have no timeout by default, and their timeouts cannot tell a slow link from a dead one.
import http, { type ClientRequest, type IncomingMessage } from "node:http";
import https from "node:https";
import { trusting } from "@etcdward/runtime";
import { stalled } from "./failures.ts";
import { watchForStall } from "./stall-watch.ts";

const SLICE_BYTES = 256 * 1024;

export interface HttpOptions {
  section: string;
  idleTimeout: number;
  ca?: string | undefined;
  skipTlsVerify?: boolean;
  /** A URL, `none`, or undefined to follow HTTPS_PROXY, HTTP_PROXY and NO_PROXY. */
  proxy?: string | undefined;
}

export interface HttpRequest {
  protocol: string;
  hostname: string;
  port?: number | string;
  method: string;
  /** With the query. */
  path: string;
  headers: Record<string, string>;
  /** Not a stream, so that an SDK can send it again. */
  body?: string | Uint8Array | undefined;
}

/** In slices, so that the socket's count of bytes written shows progress. */
function sendBody(request: ClientRequest, body: Uint8Array) {
  if (body.length <= SLICE_BYTES) request.end(body);
  else request.write(body.subarray(0, SLICE_BYTES), (error) => error || sendBody(request, body.subarray(SLICE_BYTES)));
}

export function createHttp(options: HttpOptions) {
  const { ca, skipTlsVerify, proxy } = options;
  const proxyEnv =
    proxy === undefined ? process.env : proxy === "none" ? undefined : { HTTP_PROXY: proxy, HTTPS_PROXY: proxy };
  const agents = {
    plain: new http.Agent({ keepAlive: true, proxyEnv }),
    tls: new https.Agent({ keepAlive: true, proxyEnv, rejectUnauthorized: !skipTlsVerify }),
  };

  async function send(outgoing: HttpRequest, signal: AbortSignal | undefined) {
    const secure = outgoing.protocol === "https:";
    const request = (secure ? https : http).request({
      host: outgoing.hostname.replace(/^\[|\]$/g, ""),
      port: outgoing.port,
      method: outgoing.method,
      path: outgoing.path,
      headers: outgoing.headers,
      ...(secure ? { agent: agents.tls, ...trusting(ca) } : { agent: agents.plain }),
      signal,
    });
    const answer = Promise.withResolvers<IncomingMessage>();
    let received: IncomingMessage | undefined;
    request.on("response", (response) => answer.resolve((received = response))).on("error", answer.reject);
    watchForStall(request, options.idleTimeout, () => {
      const error = stalled(options);
      answer.reject(error);
      (received ?? request).destroy(error);
    });
    if (outgoing.body instanceof Uint8Array) sendBody(request, outgoing.body);
    else request.end(outgoing.body);

    const body = await answer.promise;
    const headers = Object.fromEntries(Object.entries(body.headers).map(([name, value]) => [name, String(value)]));
    return { statusCode: body.statusCode ?? 0, headers, body };
  }

  return {
    send,
    destroy() {
      agents.plain.destroy();
      agents.tls.destroy();
    },
  };
}
