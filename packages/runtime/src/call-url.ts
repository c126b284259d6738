import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { trusting } from "./trust.ts";

/**
 * A GET, or with a body a POST, whose answer matters only by its status. Unlike `fetch`, it follows the proxy
 * variables and takes credentials in the URL. It follows no redirect.
 */
export async function callUrl(url: string, body: { type: string; text: string } | undefined, signal: AbortSignal) {
  const target = new URL(url);
  const client = target.protocol === "https:" ? https : http;
  const request = client.request(target, {
    agent: new client.Agent({ proxyEnv: process.env, ...(client === https && trusting(undefined)) }),
    signal,
    ...(body && { method: "POST", headers: { "Content-Type": body.type } }),
  });
  const [response] = (await once(request.end(body?.text), "response")) as [IncomingMessage];
  request.on("error", () => {}).destroy();
  return { status: response.statusCode ?? 0, headers: response.headers };
}
