// For tests of continuous backup.
import { join } from "node:path";
import { EtcdMember } from "./etcd.ts";
import { until } from "./world.ts";

export const RECORDING = { continuous: { enabled: true, flushInterval: "200ms" } };

export const revisionOf = async (member) => JSON.parse(await member.ctl("get", "-w", "json", "none")).header.revision;

/** Every key with its value, revisions, version and lease, as etcd itself gives them. */
export async function keysAt(member, revision) {
  const text = await member.ctl("get", "", "--from-key", `--rev=${revision}`, "-w", "json");
  // A lease's id does not fit a number.
  return JSON.parse(text.replace(/"lease":(-?\d+)/g, '"lease":"$1"')).kvs ?? [];
}

/** Waits until the newest timeline can be restored up to the revision, and returns all of them. */
export const recordedUpTo = (host, revision) =>
  until(`revision ${revision} being recorded`, async () => {
    const { timelines } = await host.run("timeline");
    return timelines.at(-1)?.windows.at(-1).toRevision >= revision && timelines;
  });

/** Restores a snapshot file with stock etcdutl, and starts a member of its own on it. */
export async function bootFile(world, file, options = {}) {
  const member = await EtcdMember.create(world, "restored", options);
  const membership = [`--name=restored`, `--initial-cluster=restored=${member.peerUrl}`];
  const flags = [...membership, `--initial-advertise-peer-urls=${member.peerUrl}`, `--data-dir=${member.dataDir}`];
  await world.must("etcdutl", ["snapshot", "restore", file, ...flags]);
  await member.launch([member]).healthy();
  return member;
}

/** Fetches a moment, boots it, and gives the command's output with the keys that etcd serves at that revision. */
export async function fetchAndRead(world, host, ...args) {
  const file = join(world.folder("moment"), "moment.db");
  const output = await host.run("fetch", args[0], file, ...args.slice(1));
  if (output.code !== 0) throw new Error(`fetch ${args.join(" ")} failed: ${JSON.stringify(output)}`);
  const member = await bootFile(world, file);
  const keys = await keysAt(member, output.revision);
  await member.stop();
  return { ...output, keys };
}
