// A full pass over snapshots that are already known, against a bare listing of the same keys; and `list`.
import { setTimeout as pause } from "node:timers/promises";
import { paginateListObjectsV2, S3Client } from "@aws-sdk/client-s3";
import {
  ETCDWARD,
  Host,
  KEYS,
  merge,
  QUIET,
  releaseCommand,
  seed,
  startMinio,
  startNats,
  startSyntheticS3,
  syntheticHistory,
} from "../harness/index.ts";
import { interleave, measure, median, memoryMiB, printTable, target } from "./measuring.ts";

async function timed(work) {
  const startedAt = performance.now();
  await work();
  return { wall: (performance.now() - startedAt) / 1000 };
}

/** The slowest answer of a health service's probe, while it reads the inventory and serves its page. */
async function watchHealth(host) {
  const health = await host.serve("health", { probe: "livez" });
  let [slowest, isLoaded] = [0, false];
  const hasBackups = async () => (await health.json("/api/v1/status")).backup.lastStoredAt;
  const loading = health
    .until("it had read the inventory", hasBackups, 300_000)
    .then(() => health.text("/api/v1/overview"))
    .finally(() => (isLoaded = true));
  for (; !isLoaded; await pause(50)) slowest = Math.max(slowest, (await timed(() => health.text("/livez"))).wall);
  await loading;
  const healthMiB = memoryMiB(health.child.pid, "VmHWM");
  await health.stop();
  return { probe: slowest, healthMiB };
}

async function firstPass(world, s3, command = [ETCDWARD]) {
  const nats = await startNats(world);
  // Retention plans in full after every pass, and finds nothing to delete.
  const host = new Host(
    world,
    merge(QUIET, { nats: { servers: [nats.url] }, s3, retention: { keep: 1_000_000, daily: 7 } }),
  );
  host.command = command;
  const reconciler = await host.serve("reconciler");
  const passes = (part) => reconciler.metric(`reconcile_duration_seconds_${part}{result="ok"}`);
  // A scrape walks the whole inventory, so asking for a metric several times a second would slow what is being timed.
  const isDone = () => reconciler.stderr.includes("full pass done");
  const { wall: rebuild } = await timed(() => reconciler.until("the first pass", isDone, 900_000));
  return { nats, host, reconciler, passes, rebuild };
}

async function benchStore(world, s3, count, runs) {
  const { nats, host, reconciler, passes, rebuild } = await firstPass(world, s3);

  const client = new S3Client({
    endpoint: s3.endpoint,
    region: "us-east-1",
    forcePathStyle: true,
    credentials: { accessKeyId: KEYS.accessKey, secretAccessKey: KEYS.secretKey },
  });
  const listBelow = async (Prefix) =>
    (
      await Array.fromAsync(
        paginateListObjectsV2({ client }, { Bucket: s3.bucket, Prefix, Delimiter: "/" }),
        ({ Contents }) => Contents.length,
      )
    ).reduce((a, b) => a + b);
  const command = (args) => measure(world, `exec ${ETCDWARD} ${args} --config ${host.configFile} >/dev/null`);
  const samples = await interleave(
    {
      listing: () =>
        timed(async () => {
          if ((await listBelow("")) + (await listBelow(".metadata/")) !== 2 * count)
            throw new Error("the listing is incomplete");
        }),
      // The scrape waits until the reconciler has planned retention, which would otherwise slow the next contender.
      pass: () => command("reconcile").finally(() => passes("count")),
      list: () => command("list --json"),
    },
    runs,
  );
  client.destroy();
  if ((await reconciler.metric('inventory_copies{location="s3"}')) !== count)
    throw new Error("the inventory is incomplete");
  const peakMiB = memoryMiB(reconciler.child.pid, "VmHWM");
  const health = await watchHealth(host);
  await Promise.all([reconciler.stop(), nats.stop()]);
  const wall = (name) => median(samples[name].map((sample) => sample.wall));
  return {
    listing: wall("listing"),
    pass: wall("pass"),
    list: wall("list"),
    rebuild,
    ...health,
    peakMiB,
    listMiB: median(samples.list.map((sample) => sample.peakMiB)),
  };
}

export async function benchInventory(world, { runs, release }) {
  const bucket = await (await startMinio(world)).newBucket();
  await seed(bucket, syntheticHistory(10_000));
  const real = await benchStore(world, bucket.settings, 10_000, runs);
  const small = await benchStore(world, (await startSyntheticS3(world, 10_000)).settings, 10_000, runs);
  const large = await benchStore(world, (await startSyntheticS3(world, 100_000)).settings, 100_000, runs);

  console.log(`medians of ${runs} interleaved runs`);
  const row = (name, each) => [
    name,
    ...[each.listing, each.pass, each.list].map((s) => s.toFixed(2)),
    ...[each.rebuild, each.peakMiB, each.listMiB, each.healthMiB].map((n) => n.toFixed(0)),
    each.probe.toFixed(2),
  ];
  printTable(
    [
      "Snapshots",
      "Bare listing s",
      "`reconcile` s",
      "`list` s",
      "First pass s",
      "Reconciler peak MiB",
      "`list` peak MiB",
      "Health's peak MiB",
      "Its slowest probe s",
    ],
    [row("10,000 in MinIO", real), row("10,000, synthetic", small), row("100,000, synthetic", large)],
  );
  target("pass against the bare listing, in MinIO", real.pass / real.listing, 3);
  target("list of 10,000", real.list, 2, " s");
  target("highest peak memory with 100,000", Math.max(large.peakMiB, large.listMiB, large.healthMiB), 300, " MiB");
  target("health's slowest probe with 100,000", large.probe, 1, " s");
  if (release) {
    const before = await firstPass(world, (await startSyntheticS3(world, 100_000)).settings, await releaseCommand());
    target(
      `first pass over 100,000 against the release's ${before.rebuild.toFixed(0)} s`,
      large.rebuild / before.rebuild,
      0.33,
    );
  }
  for (const [what, field] of Object.entries({
    "pass time": "pass",
    "list time": "list",
    "reconciler memory": "peakMiB",
    "list memory": "listMiB",
  })) {
    target(`growth of ${what} for 10 times the count`, large[field] / small[field], 10);
  }
}
