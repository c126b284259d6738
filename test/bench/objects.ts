// Reading one namespace out of a snapshot, against booting an etcd on it; and `diff` at two sizes.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { ETCDWARD, Host, startEtcd } from "../harness/index.ts";
import { fill, makePod } from "./kubernetes-data.ts";
import { interleave, measure, median, printTable, target } from "./measuring.ts";

const CHANGED_ONE_IN = 100;

export async function benchObjects(world, { sizeMb, runs }) {
  const [member] = await startEtcd(world, { flags: ["--quota-backend-bytes=8589934592"] });
  let filled = { keys: 0 };
  /** Grows the database, and gives two plain snapshots between which one object in a hundred has changed. */
  async function pairOf(megabytes) {
    filled = await fill(member, megabytes, makePod, filled.keys);
    const [files, client] = [["a", "b"].map((name) => join(world.dir, `${name}-${megabytes}.db`)), member.client()];
    await member.ctl("snapshot", "save", files[0]);
    for (let index = 0; index < filled.keys; index += CHANGED_ONE_IN)
      await client.kv.put(makePod(index, megabytes).request_put);
    client.close();
    await member.ctl("snapshot", "save", files[1]);
    return { files, ...filled };
  }
  const [small, large] = [await pairOf(sizeMb / 10), await pairOf(sizeMb)];
  await member.stop();
  console.log(
    `${(large.bytes / 1e6).toFixed(0)} MB with ${large.keys} Pods, and ${(small.bytes / 1e6).toFixed(0)} MB; medians of ${runs} interleaved runs`,
  );

  const [host, data] = [new Host(world, {}), join(world.dir, "scratch")];
  const [client, peer] = [`http://127.0.0.1:${await world.port()}`, `http://127.0.0.1:${await world.port()}`];
  const timed = (command) => async () => {
    rmSync(data, { recursive: true, force: true });
    await world.must("/bin/sync", []);
    return measure(world, command);
  };
  const etcdward = (args, code = 0) =>
    timed(`${ETCDWARD} --config ${host.configFile} ${args} >/dev/null; [ $? = ${code} ]`);
  const contenders = {
    "`etcdutl snapshot restore`, etcd, `etcdctl get --prefix`": timed(
      `etcdutl snapshot restore ${large.files[0]} --data-dir ${data} || exit
      etcd --data-dir ${data} --listen-client-urls ${client} --advertise-client-urls ${client} --listen-peer-urls ${peer} 2>/dev/null & etcd=$!
      for try in $(seq 400); do etcdctl --endpoints ${client} --command-timeout 200ms endpoint health 2>/dev/null && break; done
      etcdctl --endpoints ${client} get --prefix /registry/pods/team-7/ >/dev/null; code=$?; kill -9 $etcd; wait; exit $code`,
    ),
    "`etcdward get -n NS`": etcdward(`get ${large.files[0]} -n team-7`),
    "`etcdward get -n NS --json`": etcdward(`get ${large.files[0]} -n team-7 --json`),
    "`etcdward diff`, at a tenth of the size": etcdward(`diff ${small.files.join(" ")}`, 3),
    "`etcdward diff`": etcdward(`diff ${large.files.join(" ")}`, 3),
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
  const [stock, get, json, smallDiff, diff] = rows;
  target("get against the stock tools", get.wall / stock.wall, 0.5);
  target("get's peak", Math.max(get.peakMiB, json.peakMiB), 200, " MiB");
  target("diff's peak", diff.peakMiB, 300, " MiB");
  target("diff's growth in time, against the size's", diff.wall / smallDiff.wall / (large.bytes / small.bytes), 1);
}
