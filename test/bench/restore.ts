// `restore`, `inspect` and an encrypted `save`, each against the stock way.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ETCDWARD, Host, makeAgeKey, startEtcd, startMinio } from "../harness/index.ts";
import { fillLikeKubernetes } from "./kubernetes-data.ts";
import { interleave, measure, median, printTable, rcloneRemote, target } from "./measuring.ts";

export async function benchRestore(world, { sizeMb, runs }) {
  const [[member], store] = await Promise.all([
    startEtcd(world, { flags: ["--quota-backend-bytes=8589934592"] }),
    startMinio(world),
  ]);
  const [bucket, key] = [await store.newBucket(), await makeAgeKey(world)];
  const { bytes } = await fillLikeKubernetes(member, sizeMb);
  console.log(`${(bytes / 1e6).toFixed(0)} MB; medians of ${runs} interleaved runs`);
  const out = world.folder("out");
  const host = new Host(world, {
    node: "cp-1",
    etcd: { endpoint: member.endpoint },
    s3: bucket.settings,
    snapshot: { dir: out },
  });
  const [{ snapshot, location }] = (await host.run("save")).results;
  const plain = join(world.dir, "plain.db");
  await host.run("fetch", location, plain);

  const etcdward = (args) => `${ETCDWARD} --config ${host.configFile} ${args} >/dev/null`;
  const timed =
    (command, env = {}) =>
    async () => {
      rmSync(out, { recursive: true });
      mkdirSync(out);
      await world.must("/bin/sync", []);
      return measure(world, command, { ...rcloneRemote(store), ...env });
    };
  const contenders = {
    "`rclone cat \\| zstd -d`, then `etcdutl snapshot restore`": timed(
      `rclone cat store:${bucket.name}/${snapshot} | zstd -qd -o ${out}/s && etcdutl snapshot restore ${out}/s --data-dir ${out}/data`,
    ),
    "`etcdward restore`": timed(etcdward(`restore ${location} --data-dir ${out}/data`)),
    "`etcdward restore --dry-run`, which runs no etcdutl": timed(
      etcdward(`restore ${location} --data-dir ${out}/data --dry-run`),
    ),
    "`etcdutl snapshot status`": timed(`etcdutl snapshot status ${plain}`),
    "`etcdward inspect`": timed(etcdward(`inspect ${plain}`)),
    "`etcdward save`": timed(etcdward("save")),
    "`etcdward save`, encrypted": timed(etcdward("save"), { ETCDWARD_ENCRYPTION_RECIPIENTS: key.recipient }),
  };
  const rows = Object.entries(await interleave(contenders, runs)).map(([name, samples]) => ({
    name,
    wall: median(samples.map(({ wall }) => wall)),
    peakMiB: Math.max(...samples.map(({ peakMiB }) => peakMiB)),
  }));
  printTable(
    ["Command", "Wall s", "Peak MiB"],
    rows.map(({ name, wall, peakMiB }) => [name, wall.toFixed(2), peakMiB.toFixed(0)]),
  );
  const [stock, restore, rehearsal, status, inspect, save, encrypted] = rows;
  target("restore against the stock tools", restore.wall / stock.wall, 1);
  target("inspect against etcdutl snapshot status", inspect.wall / status.wall, 2.5);
  target("encrypted against plain save", encrypted.wall / save.wall, 1.25);
  target(
    "highest peak memory, etcdutl aside",
    Math.max(...[rehearsal, inspect, encrypted].map(({ peakMiB }) => peakMiB)),
    200,
    " MiB",
  );
}
