// A full pass over snapshots that are already known, against a bare listing of the same keys; and `list`.
import { paginateListObjectsV2, S3Client } from "@aws-sdk/client-s3";
import {
  ETCDWARD,
  Host,
  KEYS,
  merge,
  QUIET,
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

async function benchStore(world, s3, count, runs) {
  const nats = await startNats(world);
  // Retention plans in full after every pass, and finds nothing to delete.
  const host = new Host(
    world,
    merge(QUIET, { nats: { servers: [nats.url] }, s3, retention: { keep: 1_000_000, daily: 7 } }),
  );
  const reconciler = await host.serve("reconciler");
  const passes = (part) => reconciler.metric(`reconcile_duration_seconds_${part}{result="ok"}`);
  const { wall: rebuild } = await timed(() => reconciler.until("the first pass", () => passes("count"), 900_000));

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
  await Promise.all([reconciler.stop(), nats.stop()]);
  const wall = (name) => median(samples[name].map((sample) => sample.wall));
  return {
    listing: wall("listing"),
    pass: wall("pass"),
    list: wall("list"),
    rebuild,
    peakMiB,
    listMiB: median(samples.list.map((sample) => sample.peakMiB)),
  };
}

export async function benchInventory(world, { runs }) {
  const bucket = await (await startMinio(world)).newBucket();
  await seed(bucket, syntheticHistory(10_000));
  const real = await benchStore(world, bucket.settings, 10_000, runs);
  const small = await benchStore(world, (await startSyntheticS3(world, 10_000)).settings, 10_000, runs);
  const large = await benchStore(world, (await startSyntheticS3(world, 100_000)).settings, 100_000, runs);

  console.log(`medians of ${runs} interleaved runs`);
  const row = (name, each) => [
    name,
    ...[each.listing, each.pass, each.list].map((s) => s.toFixed(2)),
    ...[each.rebuild, each.peakMiB, each.listMiB].map((n) => n.toFixed(0)),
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
    ],
    [row("10,000 in MinIO", real), row("10,000, synthetic", small), row("100,000, synthetic", large)],
  );
  target("pass against the bare listing, in MinIO", real.pass / real.listing, 3);
  target("list of 10,000", real.list, 2, " s");
  for (const [what, field] of Object.entries({
    "pass time": "pass",
    "list time": "list",
    "reconciler memory": "peakMiB",
    "list memory": "listMiB",
  })) {
    target(`growth of ${what} for 10 times the count`, large[field] / small[field], 10);
  }
}
