import { once } from "node:events";

/** Puts a server on a loopback port until the world ends, and returns its address. */
export async function listen(world, server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  const port = await world.port();
  await once(server.listen(port, "127.0.0.1"), "listening");
  world.defer(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `http://127.0.0.1:${port}`;
}
