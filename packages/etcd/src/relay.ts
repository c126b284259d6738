// Lets a general etcd client use this package's way of connecting.
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import type { Config } from "@etcdward/config";
import { dial } from "./dial.ts";

/** A plain socket, in a folder that only this user can enter, which leads to `etcd.endpoint`. */
export async function openRelay(settings: Config["etcd"]): Promise<{ path: string } & AsyncDisposable> {
  await using cleanUp = new AsyncDisposableStack();
  const folder = await mkdtemp(join(tmpdir(), "etcdward-"));
  cleanUp.defer(() => rm(folder, { recursive: true }));
  const path = join(folder, "etcd");
  const server = createServer((client) => pipeline(client, dial(settings, settings.endpoint, "h2"), client, () => {}));
  await once(server.listen(path), "listening");
  cleanUp.defer(() => void server.close());
  return Object.assign(cleanUp.move(), { path });
}
