// What the tests of a snapshot's copies share.
import { readFileSync } from "node:fs";
import { Host, merge } from "./etcdward.ts";
import { startS3Proxy } from "./s3-proxy.ts";
import { QUIET } from "./system.ts";

export const DOWN = () => "reset";
export const UP = () => undefined;

/** Saves, and returns the snapshot's name. Any outcome that took no snapshot is an error. */
export async function saveOn(host, ...args) {
  const output = await host.run("save", ...args);
  const [{ outcome = undefined, snapshot = undefined } = {}] = output.results ?? [];
  if (!snapshot || outcome === "throttled") throw new Error(`no snapshot was taken: ${JSON.stringify(output)}`);
  return snapshot;
}

/** A new bucket behind a proxy, and settings for it under which `prune` keeps one on-demand snapshot at once. */
export async function startBucket(world, store, member, changes = {}) {
  const bucket = await store.newBucket();
  const proxy = await startS3Proxy(world, store);
  const settings = merge(
    QUIET,
    { s3: { ...bucket.settings, endpoint: proxy.endpoint }, retention: { keep: 1 }, reconcile: { grace: "0s" } },
    changes,
  );
  const hostWith = (own) => new Host(world, merge(settings, { etcd: { endpoint: member.endpoint } }, own));
  return { world, bucket, proxy, settings, hostWith, node: hostWith({ node: "cp-1" }) };
}

export const pruneOn = (host, ...args) => host.run("prune", "--series", "on-demand", ...args);

export const latestOn = async (host, ...args) => {
  const { snapshots, error } = await host.run("list", "--latest", ...args);
  return snapshots?.[0].name ?? error;
};

export function withByteFlipped(path) {
  const bytes = readFileSync(path);
  bytes[bytes.length >> 1] ^= 1;
  return bytes;
}
