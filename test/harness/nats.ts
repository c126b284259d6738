import { rmSync } from "node:fs";
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";

export async function startNats(world, { flags = [] } = {}) {
  const port = await world.port();
  const dir = world.folder("nats");
  let running;
  const nats = {
    dir,
    url: `nats://127.0.0.1:${port}`,
    async start() {
      running = world.start("nats-server", [
        "--addr",
        "127.0.0.1",
        "--port",
        String(port),
        "--jetstream",
        "--store_dir",
        dir,
        ...flags,
      ]);
      await running.until("it was ready", () => running.stderr.includes("Server is ready"));
    },
    stop: (signal = "SIGKILL") => running.stop(signal),
    /** Stops the server and starts it again, empty. */
    async wipe() {
      await nats.stop();
      rmSync(dir, { recursive: true });
      await nats.start();
    },
    async connect() {
      const connection = await connect({ servers: nats.url, reconnect: false });
      world.defer(() => connection.close());
      return { connection, streams: jetstream(connection), manager: await jetstreamManager(connection) };
    },
  };
  await nats.start();
  return nats;
}
