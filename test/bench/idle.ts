// What an agent costs while it has nothing to do, before and after 1,000 snapshots.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { connectBus, requestSave } from "@etcdward/bus";
import { loadConfig } from "@etcdward/config";
import pMap from "p-map";
import { Host, startEtcd, startMinio, startNats } from "../harness/index.ts";
import { cpuMs, memoryMiB, printTable, target } from "./measuring.ts";

const STEPS = 10;
const SETTLE_MS = 10_000;
const QUIET_MS = 40_000;

const residentMiB = (pid) => memoryMiB(pid, "VmRSS");

/** The highest resident size and the share of a core, once the work before has settled. */
async function watchQuiet(pid) {
  await pause(SETTLE_MS);
  const [startedAt, cpuBefore] = [performance.now(), cpuMs(pid)];
  let highestMiB = 0;
  while (performance.now() - startedAt < QUIET_MS) {
    highestMiB = Math.max(highestMiB, residentMiB(pid));
    await pause(1000);
  }
  return { highestMiB, cpuPercent: (100 * (cpuMs(pid) - cpuBefore)) / (performance.now() - startedAt) };
}

export async function benchIdle(world, { snapshots }) {
  const [[member], nats, store] = await Promise.all([startEtcd(world), startNats(world), startMinio(world)]);
  const bucket = await store.newBucket();
  await member.fill(1);
  const shared = {
    cluster: "bench",
    nats: { servers: [nats.url] },
    s3: bucket.settings,
    etcd: { endpoint: member.endpoint, httpUrl: member.httpUrl },
    // The default would spare most of these snapshots from retention, as they all come within about a minute.
    reconcile: { grace: "1s" },
  };
  const node = new Host(world, { ...shared, node: "cp-1" });
  const control = new Host(world, { ...shared, node: "control" });
  await control.serve("reconciler");
  const { pid } = (await node.serve("agent")).child;
  const before = await watchQuiet(pid);

  const { config } = await loadConfig({ file: control.configFile, env: {} });
  await using bus = await connectBus(config, "bench");
  const save = async (number) => {
    const request = { requestId: `idle-${number}`, series: config.snapshot.series, force: false };
    const patience = { timeoutMs: 60_000, silenceMs: 60_000 };
    const result = await requestSave(bus, "cp-1", request, patience, () => {}, AbortSignal.timeout(90_000));
    assert.equal(result?.outcome, "stored", result?.message);
  };
  const [working, perStep, startedAt] = [[], Math.ceil(snapshots / STEPS), performance.now()];
  for (let step = 0; step < STEPS; step++) {
    const numbers = Array.from({ length: perStep }, (_, index) => step * perStep + index);
    await pMap(numbers, save, { concurrency: 2 });
    working.push(residentMiB(pid));
  }
  const snapshotSeconds = (performance.now() - startedAt) / 1000;
  const after = await watchQuiet(pid);

  const onDisk = node.files().length;
  console.log(
    `${STEPS * perStep} snapshots in ${snapshotSeconds.toFixed(0)} s; retention left ${onDisk} on disk and ${(await bucket.snapshots()).length} in the bucket`,
  );
  printTable(
    ["After snapshot", ...working.map((_, step) => perStep * (step + 1))],
    [["Resident MiB, at work", ...working.map((each) => each.toFixed(0))]],
  );
  for (const [when, { highestMiB, cpuPercent }] of Object.entries({ before, after })) {
    target(`idle resident size ${when} the snapshots`, highestMiB, 100, " MiB");
    target(`idle share of a core ${when} the snapshots`, cpuPercent, 1, "%");
  }
  const [first, second] = [working.slice(0, STEPS / 2), working.slice(STEPS / 2)];
  target("highest of the second half against the first", Math.max(...second) / Math.max(...first), 1.1);
}
