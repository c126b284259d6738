import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ETCDWARD, Host, makeCertificates, startEtcd, startMinio } from "../harness/index.ts";

/** An empty etcd and a bucket, with the two commands that save that etcd into the folder `out`. */
export async function stageSaves(world, { tls = false, durable = false, compression = "zstd" }) {
  const files = tls ? (await makeCertificates(world)).files : undefined;
  const [[member], store] = await Promise.all([
    startEtcd(world, { tls: files, durable, flags: ["--quota-backend-bytes=8589934592"] }),
    startMinio(world),
  ]);
  const bucket = await store.newBucket();
  const out = world.folder("out");
  const host = new Host(world, {
    node: "cp-1",
    etcd: { endpoint: member.endpoint, ...files },
    s3: bucket.settings,
    snapshot: { dir: out, compression },
  });
  const secure = files ? `--cacert=${files.caFile} --cert=${files.certFile} --key=${files.keyFile}` : "";
  return {
    member,
    store,
    bucket,
    host,
    out,
    etcdctl: `etcdctl --endpoints=${member.endpoint} ${secure} snapshot save ${out}/peer.db`,
    etcdward: `exec ${ETCDWARD} save --config ${host.configFile}`,
    /** Call it untimed after each run, so that no contender pays for another's files. */
    tidy: async () => {
      for (const name of readdirSync(out)) rmSync(join(out, name));
      await world.must("/bin/sync", []);
    },
  };
}
