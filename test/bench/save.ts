// `etcdward save` against a pipeline of stock tools, each from a request to a local copy and an object.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { restoreWithStockTools } from "../harness/index.ts";
import { buildGozip } from "./gozip.ts";
import { fillLikeKubernetes } from "./kubernetes-data.ts";
import { interleave, measure, median, printTable, rcloneRemote, target } from "./measuring.ts";
import { stageSaves } from "./save-stage.ts";

/** The default format against the fastest peer. */
export function benchSave(world, settings) {
  return compareSaves(world, settings, {
    compression: "zstd",
    peer: "etcdctl, `zstd -3 -T0`, rclone",
    compressor: "zstd -q -3 -T0",
    suffix: ".zst",
    limit: 0.85,
    floorLimit: 1.25,
  });
}

/** The zip format against the way that k3s and RKE2 make it. */
export async function benchZip(world, settings) {
  await compareSaves(world, settings, {
    compression: "zip",
    peer: "etcdctl, Go's `archive/zip`, rclone",
    compressor: `${await buildGozip(world)} pack`,
    suffix: ".zip",
    limit: 0.6,
  });
}

/**
 * `compressor FILE` writes FILE plus `suffix`. `limit` is the share of the peer's time that etcdward may take, and
 * `floorLimit` that of plain etcdctl's.
 */
async function compareSaves(
  world,
  { sizeMb, runs, tls },
  { compression, peer, compressor, suffix, limit, floorLimit },
) {
  const { member, store, bucket, out, etcdctl, etcdward, tidy } = await stageSaves(world, { tls, compression });
  const { keys, bytes } = await fillLikeKubernetes(member, sizeMb);
  console.log(
    `${(bytes / 1e6).toFixed(0)} MB, ${keys} keys, ${tls ? "mutual TLS" : "no TLS"}; medians of ${runs} interleaved runs`,
  );

  const timed = (command) => async () => {
    const sample = await measure(world, command, rcloneRemote(store));
    const storedBytes = Math.min(...readdirSync(out).map((name) => statSync(join(out, name)).size));
    await tidy();
    return { ...sample, storedBytes };
  };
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
  if (floorLimit) target("time against plain etcdctl", wall(ours) / wall(floor), floorLimit);
  else console.log(`        time against plain etcdctl: ${(wall(ours) / wall(floor)).toFixed(2)}`);
  target("time against the peer", wall(ours) / wall(peer), limit);
  target("highest peak memory", Math.max(...all(ours, "peakMiB")), 200, " MiB");
}
