// `etcdward save` against a pipeline of stock tools, each from a request to a local copy and an object.
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { ETCDWARD, Host, makeCertificates, restoreWithStockTools, startEtcd, startMinio } from "../harness/index.ts";
import { buildGozip } from "./gozip.ts";
import { fillLikeKubernetes } from "./kubernetes-data.ts";
import { interleave, measure, median, printTable, rcloneRemote, target } from "./measuring.ts";

/** The default format against the fastest peer. */
export function benchSave(world, settings) {
  return compareSaves(world, settings, {
    compression: "zstd",
    peer: "etcdctl, `zstd -3 -T0`, rclone",
    compressor: "zstd -q -3 -T0",
    suffix: ".zst",
    limit: 1,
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

/** `compressor FILE` writes FILE plus `suffix`. `limit` is the share of the peer's time that etcdward may take. */
async function compareSaves(world, { sizeMb, runs, tls }, { compression, peer, compressor, suffix, limit }) {
  const files = tls ? (await makeCertificates(world)).files : undefined;
  const [[member], store] = await Promise.all([
    startEtcd(world, { tls: files, flags: ["--quota-backend-bytes=8589934592"] }),
    startMinio(world),
  ]);
  const bucket = await store.newBucket();
  const { keys, bytes } = await fillLikeKubernetes(member, sizeMb);
  console.log(
    `${(bytes / 1e6).toFixed(0)} MB, ${keys} keys, ${tls ? "mutual TLS" : "no TLS"}; medians of ${runs} interleaved runs`,
  );

  const out = world.folder("out");
  const host = new Host(world, {
    node: "cp-1",
    etcd: { endpoint: member.endpoint, ...files },
    s3: bucket.settings,
    snapshot: { dir: out, compression },
  });
  const etcdctl = `etcdctl --endpoints=${member.endpoint} ${files ? `--cacert=${files.caFile} --cert=${files.certFile} --key=${files.keyFile}` : ""} snapshot save ${out}/peer.db`;
  const timed = (command) => async () => {
    const sample = await measure(world, command, rcloneRemote(store));
    const storedBytes = Math.min(...readdirSync(out).map((name) => statSync(join(out, name)).size));
    // Untimed, so that no contender pays for another's files.
    for (const name of readdirSync(out)) rmSync(join(out, name));
    await world.must("/bin/sync", []);
    return { ...sample, storedBytes };
  };
  const [floor, ours] = ["`etcdctl snapshot save` alone, no upload", "`etcdward save`"];
  const samples = await interleave(
    {
      [floor]: timed(etcdctl),
      [peer]: timed(
        `${etcdctl} && ${compressor} ${out}/peer.db && rclone copyto --s3-no-check-bucket --no-check-dest ${out}/peer.db${suffix} store:${bucket.name}/peer.db${suffix}`,
      ),
      [ours]: timed(`exec ${ETCDWARD} save --config ${host.configFile}`),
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
  console.log(`        time against the floor: ${(wall(ours) / wall(floor)).toFixed(2)}`);
  target("time against the peer", wall(ours) / wall(peer), limit);
  target("highest peak memory", Math.max(...all(ours, "peakMiB")), 200, " MiB");
}
