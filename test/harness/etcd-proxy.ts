// Stands between etcdward and a real member, at the level of gRPC calls, and injects faults.
import { once } from "node:events";
import { connect, createServer } from "node:http2";

/** Yields a gRPC body's messages, each with its five-byte header. */
async function* messagesOf(stream) {
  let pending = Buffer.alloc(0);
  for await (const chunk of stream) {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= 5 && pending.length >= 5 + pending.readUInt32BE(1)) {
      const length = 5 + pending.readUInt32BE(1);
      yield pending.subarray(0, length);
      pending = pending.subarray(length);
    }
  }
}

/**
 * `proxy.before(method)` may delay a call. `proxy.alter(method, message, index)` may change a response message, or
 * return "drop" to leave it out, or "cut" to break the connection. `proxy.calls` records each call and its end.
 */
export async function startEtcdProxy(world, member) {
  const proxy = { calls: [], before: (_method) => undefined, alter: (_method, _message, _index) => undefined };
  const sessions = new Set();
  const server = createServer().on("session", (session) => {
    const upstream = connect(member.endpoint);
    sessions.add(session);
    upstream.on("error", () => session.destroy()).on("close", () => session.destroy());
    session.on("error", () => {}).on("close", () => sessions.delete(session) && upstream.destroy());
    session.on(
      "stream",
      (stream, headers) => void relay(session, upstream, stream, headers).catch(() => stream.destroy()),
    );
  });

  async function relay(session, upstream, stream, headers) {
    const call = { method: headers[":path"].split("/").at(-1), startedAt: Date.now() };
    proxy.calls.push(call);
    stream.on("error", () => {}).on("close", () => (call.endedAt = Date.now()));
    await proxy.before(call.method);
    const forwarded = upstream.request(headers).on("error", () => {});
    let trailers = {};
    forwarded.on("trailers", (received) => (trailers = received));
    stream.pipe(forwarded);
    stream.on("close", () => forwarded.destroy());
    const [first] = await once(forwarded, "response");
    if ("grpc-status" in first) return stream.respond(first, { endStream: true });
    stream.respond(first, { waitForTrailers: true });
    stream.on("wantTrailers", () => stream.sendTrailers(trailers));
    let index = 0;
    for await (const message of messagesOf(forwarded)) {
      const altered = (await proxy.alter(call.method, message, index++)) ?? message;
      if (altered === "cut") return session.destroy();
      if (altered !== "drop" && !stream.write(altered)) await once(stream, "drain");
    }
    call.answered = true;
    return stream.end();
  }

  const port = await world.port();
  await once(server.listen(port, "127.0.0.1"), "listening");
  world.defer(() => {
    for (const session of sessions) session.destroy();
    server.close();
  });
  return Object.assign(proxy, {
    endpoint: `http://127.0.0.1:${port}`,
    count: (method) => proxy.calls.filter((call) => call.method === method).length,
  });
}
