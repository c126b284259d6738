// `etcdward save` against a pipeline of stock tools, each from a request to a local copy and an object.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { releaseCommand, restoreWithStockTools } from "../harness/index.ts";
import { buildGozip } from "./gozip.ts";
import { fillLikeKubernetes } from "./kubernetes-data.ts";
import { interleave, measure, median, printTable, rcloneRemote, target } from "./measuring.ts";
import { compareDestinations } from "./save-destinations.ts";
import { stageSaves } from "./save-stage.ts";

/** No slower, but for the noise between interleaved runs. */
const RELEASE_LIMIT = 1.05;

async function stageFilled(world, { sizeMb, runs, tls }, compression) {
  const stage = await stageSaves(world, { tls, compression });
  const { keys, bytes } = await fillLikeKubernetes(stage.member, sizeMb);
  console.log(
    `${(bytes / 1e6).toFixed(0)} MB, ${keys} keys, ${tls ? "mutual TLS" : "no TLS"}; medians of ${runs} interleaved runs`,
  );
  return stage;
}

/** The default format against the fastest peer and with two destinations, or else only against the release. */
export async function benchSave(world, settings) {
  const stage = await stageFilled(world, settings, "zstd");
  if (settings.release) return compareWithRelease(world, stage, settings.runs);
  await compareSaves(world, stage, settings.runs, {
    peer: "etcdctl, `zstd -3 -T0`, rclone",
    compressor: "zstd -q -3 -T0",
    suffix: ".zst",
    limit: 0.6,
    floorLimit: 1,
    peakMiB: 120,
  });
  await compareDestinations(world, stage, settings.runs);
}

/** The zip format against the way that k3s and RKE2 make it. */
export async function benchZip(world, settings) {
  await compareSaves(world, await stageFilled(world, settings, "zip"), settings.runs, {
    peer: "etcdctl, Go's `archive/zip`, rclone",
    compressor: `${await buildGozip(world)} pack`,
    suffix: ".zip",
    limit: 0.6,
    peakMiB: 200,
  });
}

const timedOn =
  (world, { store, out, tidy }) =>
  (command) =>
  async () => {
    const sample = await measure(world, command, rcloneRemote(store));
    const storedBytes = Math.min(...readdirSync(out).map((name) => statSync(join(out, name)).size));
    await tidy();
    return { ...sample, storedBytes };
  };

/** Returns a reader of one contender's figures. */
function printSaves(samples) {
  const all = (name, field) => samples[name].map((sample) => sample[field]);
  const wall = (name) => median(all(name, "wall"));
  printTable(
    ["From request to a local copy and an object", "Wall s", "Range s", "CPU s", "Peak MiB", "Stored MB"],
    Object.keys(samples).map((name) => [
      name,
      wall(name).toFixed(2),
      `${Math.min(...all(name, "wall")).toFixed(2)} to ${Math.max(...all(name, "wall")).toFixed(2)}`,
      median(all(name, "cpu")).toFixed(2),
      Math.max(...all(name, "peakMiB")).toFixed(0),
      (median(all(name, "storedBytes")) / 1e6).toFixed(0),
    ]),
  );
  return { all, wall };
}

async function compareWithRelease(world, stage, runs) {
  const timed = timedOn(world, stage);
  const [release, ours] = ["The release", "This checkout"];
  const [program] = await releaseCommand();
  const contenders = {
    [release]: timed(`exec ${program} save --config ${stage.host.configFile}`),
    [ours]: timed(stage.etcdward),
  };
  const { all, wall } = printSaves(await interleave(contenders, runs));
  target("time against the release", wall(ours) / wall(release), RELEASE_LIMIT);
  target("CPU time against the release", median(all(ours, "cpu")) / median(all(release, "cpu")), RELEASE_LIMIT);
}

/**
 * `compressor FILE` writes FILE plus `suffix`. `limit` is the share of the peer's time that etcdward may take, and
 * `floorLimit` that of plain etcdctl's.
 */
async function compareSaves(world, stage, runs, { peer, compressor, suffix, limit, floorLimit, peakMiB }) {
  const { bucket, out, etcdctl, etcdward } = stage;
  const timed = timedOn(world, stage);
  const [floor, ours] = ["`etcdctl snapshot save` alone, no upload", "`etcdward save`"];
  const samples = await interleave(
    {
      [floor]: timed(etcdctl),
      [peer]: timed(
        `${etcdctl} && ${compressor} ${out}/peer.db && rclone copyto --s3-no-check-bucket --no-check-dest ${out}/peer.db${suffix} store:${bucket.name}/peer.db${suffix}`,
      ),
      [ours]: timed(etcdward),
    },
    runs,
  );

  // A fast save counts only if it restores.
  await restoreWithStockTools(
    world,
    await bucket.download((await bucket.snapshots()).findLast((name) => name.startsWith("on-demand"))),
  );
  const { all, wall } = printSaves(samples);
  if (floorLimit) target("time against plain etcdctl", wall(ours) / wall(floor), floorLimit);
  else console.log(`        time against plain etcdctl: ${(wall(ours) / wall(floor)).toFixed(2)}`);
  target("time against the peer", wall(ours) / wall(peer), limit);
  target("highest peak memory", Math.max(...all(ours, "peakMiB")), peakMiB, " MiB");
}
