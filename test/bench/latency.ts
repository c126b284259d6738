// What a save does to etcd's writes.
import { randomBytes } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import { quickFiller } from "./kubernetes-data.ts";
import { interleave, measure, percentile, printTable, target } from "./measuring.ts";
import { stageSaves } from "./save-stage.ts";

const WRITE_EVERY_MS = 5;
const MAX_WRITES = 20_000;
const IDLE_MS = 3000;
const VALUE = randomBytes(1024);

/**
 * The latency of each write that fell due during `work`. Writes keep to a timetable and never wait for one another: a
 * writer that waited would send fewest just when etcd is slowest.
 */
async function latenciesDuring(client, work) {
  const startedAt = performance.now();
  let endedAt = Infinity;
  const writes = [];
  const keepWriting = async () => {
    for (let dueAt = startedAt; dueAt < endedAt && writes.length < MAX_WRITES; dueAt += WRITE_EVERY_MS) {
      const earlyMs = dueAt - performance.now();
      if (earlyMs > 0) await pause(earlyMs);
      // A timer can fire early. Lateness counts, as it would for any client on this machine.
      const from = Math.min(dueAt, performance.now());
      const written = client.kv.put({ key: Buffer.from(`/latency/${writes.length % 100}`), value: VALUE });
      const latency = written.then(() => performance.now() - from);
      // A failure is reported below, with the others.
      latency.catch(() => {});
      writes.push(latency);
    }
  };
  await Promise.all([keepWriting(), work().finally(() => (endedAt = performance.now()))]);
  return Promise.all(writes);
}

export async function benchLatency(world, { sizeMb, runs, tls }) {
  const { member, etcdctl, etcdward, tidy } = await stageSaves(world, { tls, durable: true });
  const { bytes } = await quickFiller(member)(sizeMb);
  console.log(
    `${(bytes / 1e6).toFixed(0)} MB, ${1000 / WRITE_EVERY_MS} writes a second; ${runs} interleaved runs, pooled`,
  );
  const client = member.client();
  world.defer(() => client.close());
  const during = (work) => () => latenciesDuring(client, work).finally(tidy);
  const [peer, ours] = ["`etcdctl snapshot save`", "`etcdward save`"];
  const samples = await interleave(
    {
      Nothing: during(() => pause(IDLE_MS)),
      [peer]: during(() => measure(world, etcdctl)),
      [ours]: during(() => measure(world, etcdward)),
    },
    runs,
  );

  const p99 = (name) => percentile(samples[name].flat(), 99);
  printTable(
    ["Write latency during", "Writes", "Median ms", "99th percentile ms", "Slowest ms"],
    Object.entries(samples).map(([name, eachRun]) => {
      const pooled = eachRun.flat();
      const slowest = pooled.reduce((a, b) => Math.max(a, b));
      return [name, pooled.length, ...[percentile(pooled, 50), p99(name), slowest].map((ms) => ms.toFixed(1))];
    }),
  );
  target("99th percentile against etcdctl's", p99(ours) / p99(peer), 1);
}
