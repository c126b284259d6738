// One destination of each type, each of which a test can take away and bring back.
import { existsSync, readdirSync, renameSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { startS3Proxy } from "./s3-proxy.ts";

/** A new bucket behind a proxy. */
export async function bucketDestination(world, store, name = undefined) {
  const [bucket, proxy] = [await store.newBucket(name), await startS3Proxy(world, store)];
  return {
    bucket,
    proxy,
    url: `s3://${bucket.name}`,
    settings: { ...bucket.settings, endpoint: proxy.endpoint },
    snapshots: () => bucket.snapshots(),
    down: () => void (proxy.fault = () => "reset"),
    up: () => void (proxy.fault = () => undefined),
  };
}

/** A new container behind a proxy. */
export async function azureDestination(world, azurite) {
  const [container, proxy] = [await azurite.newContainer(), await startS3Proxy(world, azurite)];
  return {
    container,
    proxy,
    url: `azure://${container.name}`,
    settings: { ...container.settings, endpoint: proxy.endpoint + new URL(azurite.endpoint).pathname },
    snapshots: () => container.snapshots(),
    down: () => void (proxy.fault = () => "reset"),
    up: () => void (proxy.fault = () => undefined),
  };
}

/** A new directory. While it is down it is missing, as a share that is not mounted. */
export function directoryDestination(world) {
  const path = world.folder("share");
  const aside = `${path}.unmounted`;
  const whereNow = () => (existsSync(aside) ? aside : path);
  return {
    path,
    whereNow,
    url: pathToFileURL(path).href,
    settings: { type: "directory", path },
    snapshots: async () =>
      readdirSync(whereNow())
        .filter((name) => !name.startsWith("."))
        .sort(),
    down: () => renameSync(path, aside),
    up: () => renameSync(whereNow(), path),
  };
}
