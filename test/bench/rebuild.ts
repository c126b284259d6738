// How fast a moment is rebuilt, against replaying the same changes into etcd.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "@etcdward/config";
import { NO_DIGEST, segmentKey } from "@etcdward/contracts";
import { EtcdClient } from "@etcdward/etcd";
import { layoutOf } from "@etcdward/node";
import { openSegmentFile } from "../../packages/changes/src/record/segment-file.ts";
import { digestOf, encodeBody } from "../../packages/changes/src/records.ts";
import { ETCDWARD, Host, merge, QUIET, recordedUpTo, startEtcd, startMinio } from "../harness/index.ts";
import { changedObjects, CHANGED_KEYS, quickFiller } from "./kubernetes-data.ts";
import { interleave, measure, median, printTable, target } from "./measuring.ts";

const CHANGES = 1_000_000;
const [PER_FLUSH, PER_SEGMENT] = [1000, 50_000];
const REPLAYED = 10_000;

function varint(number) {
  const bytes = [];
  for (; number >= 128; number = Math.floor(number / 128)) bytes.push((number % 128) | 128);
  return [...bytes, number];
}

/** The KeyValue that etcd would send for change number `n`, one revision each. */
function keyValueOf({ key, value }, n, first) {
  const revisions = [0x10, ...varint(first + (n % CHANGED_KEYS)), 0x18, ...varint(first + n)];
  const head = [
    0x0a,
    ...varint(key.length),
    ...Buffer.from(key),
    ...revisions,
    0x20,
    ...varint(1 + Math.floor(n / CHANGED_KEYS)),
  ];
  return Buffer.concat([Buffer.from([...head, 0x2a, ...varint(value.length)]), Buffer.from(value)]);
}

/** Through the recorder's own writer, since etcd would take a quarter of an hour to make this many. */
async function storeChanges(config, bucket, objectAt, start) {
  const context = { config, layout: layoutOf(config) };
  let position = { ...start, digest: NO_DIGEST, untilMs: Date.now() };
  for (let done = 0; done < CHANGES;) {
    const file = await openSegmentFile(context, 1, position);
    for (const end = done + PER_SEGMENT; done < end; done += PER_FLUSH) {
      const nowMs = Date.now();
      const revisions = Array.from({ length: PER_FLUSH }, (_, offset) => {
        const [n, revision] = [done + offset, start.last + 1 + done + offset];
        const changes = [{ revision, deleted: false, bytes: keyValueOf(objectAt(n), n, start.last + 1) }];
        return { revision, earliestMs: nowMs, latestMs: nowMs, changes };
      });
      await file.add(encodeBody(revisions, new Map()), PER_FLUSH);
      position = {
        ...position,
        last: revisions.at(-1).revision,
        digest: digestOf(revisions.at(-1).changes),
        untilMs: nowMs,
      };
    }
    const { name, path } = await file.seal(position, undefined);
    await bucket.put(`changes/${segmentKey(name)}`, readFileSync(path));
    rmSync(path);
  }
}

/** One at a time, as a replay must to give each change its own revision. */
async function replayRate(config, objectAt) {
  using etcd = new EtcdClient(config.etcd);
  const startedAt = performance.now();
  for (let n = 0; n < REPLAYED; n++) await etcd.put(objectAt(n).key, objectAt(n).value, new AbortController().signal);
  return (1000 * REPLAYED) / (performance.now() - startedAt);
}

export async function benchRebuild(world, { sizeMb, runs }) {
  const [[member], store] = await Promise.all([startEtcd(world), startMinio(world)]);
  const bucket = await store.newBucket();
  const own = { node: "cp-1", etcd: { endpoint: member.endpoint }, s3: bucket.settings, continuous: { enabled: true } };
  const host = new Host(world, merge(QUIET, own));
  const { bytes } = await quickFiller(member)(sizeMb);
  const agent = await host.serve("agent");
  const [{ id: timeline, windows }] = await recordedUpTo(host, 1);
  await agent.stop();
  const [{ config }, objectAt, last] = [
    await loadConfig({ file: host.configFile, env: {} }),
    changedObjects(),
    windows[0].toRevision,
  ];
  await storeChanges(config, bucket, objectAt, { timeline, last });
  const replayed = await replayRate(config, objectAt);
  await member.stop();

  const file = join(world.dir, "moment.db");
  const fetching = (changes) => () =>
    measure(world, `${ETCDWARD} fetch @${last + changes} ${file} --config ${host.configFile}`).finally(() =>
      rmSync(file),
    );
  const counts = [0, CHANGES / 10, CHANGES];
  const samples = await interleave(Object.fromEntries(counts.map((count) => [count, fetching(count)])), runs);
  const [none, tenth, all] = counts.map((count) => ({
    wall: median(samples[count].map(({ wall }) => wall)),
    peakMiB: Math.max(...samples[count].map(({ peakMiB }) => peakMiB)),
  }));
  console.log(`A base of ${(bytes / 1e6).toFixed(0)} MB; ${runs} runs`);
  printTable(
    ["Changes", "`fetch` wall s", "Peak MiB"],
    [none, tenth, all].map(({ wall, peakMiB }, index) => [counts[index], wall.toFixed(2), peakMiB.toFixed(0)]),
  );
  const rebuilt = CHANGES / (all.wall - none.wall);
  console.log(
    `Changes a second: ${rebuilt.toFixed(0)} rebuilt, ${replayed.toFixed(0)} replayed: ${(rebuilt / replayed).toFixed(1)} times`,
  );
  target("the time for a change, against a replay's", replayed / rebuilt, 0.05);
  target("the peak", all.peakMiB, 300, " MiB");
  target("the time for ten times the changes", all.wall / tenth.wall, 10);
}
