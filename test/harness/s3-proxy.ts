// Stands between etcdward and a real store, and injects faults. The Host header passes unchanged, so signatures hold.
import { once } from "node:events";
import { createServer, request as send } from "node:http";
import { buffer } from "node:stream/consumers";
import { listen } from "./listener.ts";

export const s3Error = (status, code) => ({
  status,
  body: `<Error><Code>${code}</Code><Message>injected</Message></Error>`,
});
export const STALL = new Promise(() => {});

/**
 * `proxy.fault(call)` may return an answer, "reset", or nothing to let the call through. `call.forward()` gets the
 * store's own answer. Every call is recorded in `proxy.calls`.
 */
export async function startS3Proxy(world, store) {
  const proxy = { calls: [], fault: (_call) => undefined };
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const { method, headers } = request;
    const call = { method, headers, path: decodeURIComponent(url.pathname), query: url.searchParams, request };
    call.isListing = method === "GET" && url.searchParams.has("prefix") && !url.searchParams.has("uploads");
    call.isSidecar = call.path.includes("/.metadata/");
    call.forward = async (body = undefined) => {
      await proxy.beforeForward?.(call);
      const upstream = send(store.endpoint, { method, path: url.pathname + url.search, headers, agent: false });
      if (body) upstream.end(body);
      else request.pipe(upstream);
      request.on("error", (error) => upstream.destroy(error));
      const [answer] = await once(upstream, "response");
      upstream.on("error", () => {});
      return { status: answer.statusCode, headers: answer.headers, body: await buffer(answer) };
    };
    proxy.calls.push(call);
    try {
      const answer = (await proxy.fault(call)) ?? (await call.forward());
      if (answer === "reset") throw new Error("reset");
      const { connection: _, "transfer-encoding": __, ...kept } = answer.headers ?? {};
      if (method !== "HEAD") kept["content-length"] = Buffer.byteLength(answer.body ?? "");
      request.resume();
      response.writeHead(answer.status, kept).end(answer.body);
    } catch {
      request.socket.destroy();
    }
    call.isOver = true;
  });
  return Object.assign(proxy, { endpoint: await listen(world, server) });
}

/** A fault: listings leave out each key for which `isHidden` is true. */
export const hideFromListings = (isHidden) => async (call) => {
  if (!call.isListing) return undefined;
  const answer = await call.forward();
  const shown = (entry) =>
    isHidden(/<Key>(.*?)<\/Key>/.exec(entry)[1], Date.parse(/<LastModified>(.*?)</.exec(entry)[1])) ? "" : entry;
  return { ...answer, body: answer.body.toString().replace(/<Contents>.*?<\/Contents>/gs, shown) };
};

export const laggingListings = (lagMs) => hideFromListings((_key, storedAtMs) => Date.now() - storedAtMs < lagMs);
