// What continuous backup costs at 1,000 writes a second, and how soon a write is in the bucket.
import { setTimeout as pause } from "node:timers/promises";
import { loadConfig } from "@etcdward/config";
import { parseSegmentKey } from "@etcdward/contracts";
import { EtcdClient } from "@etcdward/etcd";
import { Host, makeAgeKey, merge, QUIET, recordedUpTo, startEtcd, startMinio, startS3Proxy } from "../harness/index.ts";
import { changedObjects } from "./kubernetes-data.ts";
import { cpuMs, median, memoryMiB, percentile, printTable, target } from "./measuring.ts";

const WRITES_PER_MS = 1;
const [WARM_UP_MS, ROUND_MS] = [3000, 15_000];
const MOST_IN_FLIGHT = 2000;
const NEVER = new AbortController().signal;

/** Writes by a timetable, and compacts as kube-apiserver would. Each write has its revision, its time and its latency. */
async function writeFor(etcd, objectAt, durationMs, onSecond = () => {}) {
  const [writes, startedAt, running] = [[], performance.now(), new Set()];
  let [sent, seconds] = [0, 0];
  for (; performance.now() - startedAt < durationMs; await pause(2)) {
    for (; sent < (performance.now() - startedAt) * WRITES_PER_MS && running.size < MOST_IN_FLIGHT; sent++) {
      const [{ key, value }, sentAt] = [objectAt(sent), performance.now()];
      const write = etcd
        .put(key, value, NEVER)
        .then((revision) => writes.push({ revision, at: performance.now(), latencyMs: performance.now() - sentAt }))
        // One that an overloaded etcd refuses shows as a lower rate.
        .catch((error) => console.error(`a write failed: ${error.message}`))
        .finally(() => running.delete(write));
      running.add(write);
    }
    if (performance.now() - startedAt < 1000 * seconds) continue;
    onSecond();
    const old = ++seconds % 30 === 0 && writes.at(-25_000);
    if (old) void etcd.compact(old.revision, NEVER, 60_000).catch(() => {});
  }
  await Promise.all(running);
  return writes;
}

/** For each write, how long after its acknowledgement the store had accepted it and all before it. */
function delaysOf(writes, stored) {
  const inOrder = stored.toSorted((a, b) => a.last - b.last);
  let [index, reachedAt] = [0, inOrder[0].at];
  return writes
    .toSorted((a, b) => a.revision - b.revision)
    .map(({ revision, at }) => {
      while (inOrder[index].last < revision) reachedAt = Math.max(reachedAt, inOrder[++index].at);
      return reachedAt - at;
    });
}

export async function benchRecord(world, { runs, minutes }) {
  const [[member], store, key] = await Promise.all([startEtcd(world), startMinio(world), makeAgeKey(world)]);
  const proxy = await startS3Proxy(world, store);
  let stored = [];
  proxy.fault = async (call) => {
    const [answer, name] = [await call.forward(), call.method === "PUT" && parseSegmentKey(call.path)];
    if (name?.level === 0 && answer.status === 200) stored.push({ last: name.last, at: performance.now() });
    proxy.calls.length = 0;
    return answer;
  };
  const host = new Host(
    world,
    merge(QUIET, {
      node: "cp-1",
      etcd: { endpoint: member.endpoint },
      s3: { ...(await store.newBucket()).settings, endpoint: proxy.endpoint },
      encryption: { recipients: [key.recipient] },
    }),
  );
  using etcd = new EtcdClient((await loadConfig({ file: host.configFile, env: {} })).config.etcd);
  const objectAt = changedObjects();

  async function round(flushInterval, durationMs) {
    host.configure({ continuous: { enabled: flushInterval !== undefined, flushInterval: flushInterval ?? "1s" } });
    const agent = await host.serve("agent");
    const { pid } = agent.child;
    const caughtUp = async (writes) => flushInterval && recordedUpTo(host, writes.at(-1).revision);
    await caughtUp(await writeFor(etcd, objectAt, WARM_UP_MS));
    const [resident, cpuBefore] = [[], cpuMs(pid)];
    stored = [];
    const writes = await writeFor(etcd, objectAt, durationMs, () => resident.push(memoryMiB(pid, "VmRSS")));
    const cores = (cpuMs(pid) - cpuBefore) / durationMs;
    await caughtUp(writes.sort((a, b) => a.revision - b.revision));
    const sample = {
      writes,
      cores,
      resident,
      peakMiB: memoryMiB(pid, "VmHWM"),
      rate: (1000 * writes.length) / durationMs,
    };
    await agent.stop();
    await etcd.compact(writes.at(-1).revision, NEVER, 60_000);
    return { ...sample, delays: flushInterval && delaysOf(writes, stored) };
  }

  if (minutes) {
    const { resident, peakMiB, rate, cores } = await round("1s", minutes * 60_000);
    const sixths = Array.from({ length: 6 }, (_, n) =>
      median(resident.slice((n * resident.length) / 6, ((n + 1) * resident.length) / 6)),
    );
    console.log(
      `${minutes} minutes at ${rate.toFixed(0)} writes a second; the agent used ${cores.toFixed(2)} of a core`,
    );
    printTable(
      ["Sixth of the run", "Median resident MiB"],
      sixths.map((mib, n) => [n + 1, mib.toFixed(0)]),
    );
    target("the agent's peak", peakMiB, 200, " MiB");
    return target("the last sixth against the second", sixths[5] / sixths[1], 1.1);
  }

  const samples = new Map([undefined, "1s", "500ms"].map((interval) => [interval, []]));
  for (let run = 0; run < runs; run++)
    for (const interval of ["1s", "500ms", undefined]) samples.get(interval).push(await round(interval, ROUND_MS));
  const figures = new Map(
    [...samples].map(([interval, rounds]) => [
      interval,
      {
        rate: median(rounds.map(({ rate }) => rate)),
        p99: median(
          rounds.map(({ writes }) =>
            percentile(
              writes.map(({ latencyMs }) => latencyMs),
              99,
            ),
          ),
        ),
        cores: median(rounds.map(({ cores }) => cores)),
        peakMiB: Math.max(...rounds.map(({ peakMiB }) => peakMiB)),
        delay:
          interval &&
          percentile(
            rounds.flatMap(({ delays }) => delays),
            99,
          ) / 1000,
      },
    ]),
  );
  printTable(
    [
      "Flush interval",
      "Writes a second",
      "99% in the bucket within s",
      "Agent's cores",
      "Peak MiB",
      "etcd's 99th percentile ms",
    ],
    [...figures].map(([interval, { rate, delay, cores, peakMiB, p99 }]) => [
      interval ?? "Not recording",
      rate.toFixed(0),
      delay?.toFixed(2) ?? "",
      cores.toFixed(3),
      peakMiB.toFixed(0),
      p99.toFixed(1),
    ]),
  );
  const [off, usual, quick] = figures.values();
  target("99% of writes in the bucket, with 1s", usual.delay, 1.3, " s");
  target("99% of writes in the bucket, with 500ms", quick.delay, 0.8, " s");
  target("cores that recording adds", usual.cores - off.cores, 0.15);
  target("the agent's peak", Math.max(usual.peakMiB, quick.peakMiB), 200, " MiB");
  return target("etcd's 99th-percentile write latency, against not recording", usual.p99 / off.p99, 1.1);
}
