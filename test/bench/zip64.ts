// A real save whose database and zip both exceed 4 GiB, opened by readers that share no code with etcdward.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import pMap from "p-map";
import { ETCDWARD, Host, restoreWithStockTools, startEtcd, startMinio } from "../harness/index.ts";
import { buildGozip } from "./gozip.ts";
import { measure, target } from "./measuring.ts";

const VALUE_BYTES = 1_000_000;
const VALUES = 4400;

async function fillWithNoise(member) {
  const client = member.client();
  const put = (_, index) => client.put(`/noise/${index}`).value(randomBytes(VALUE_BYTES)).exec();
  await pMap(Array.from({ length: VALUES }), put, { concurrency: 4 });
  const { header } = await client.maintenance.status();
  client.close();
  return Number(header.revision);
}

async function step(what, work) {
  const startedAt = performance.now();
  const result = await work();
  console.log(`passed  ${what}: ${((performance.now() - startedAt) / 1000).toFixed(0)} s`);
  return result;
}

export async function benchZip64(world) {
  const [[member], store, gozip] = await Promise.all([
    startEtcd(world, { flags: ["--quota-backend-bytes=8589934592"] }),
    startMinio(world),
    buildGozip(world),
  ]);
  const bucket = await store.newBucket();
  const revision = await step("filling etcd", () => fillWithNoise(member));
  const host = new Host(world, {
    node: "cp-1",
    etcd: { endpoint: member.endpoint },
    s3: bucket.settings,
    snapshot: { compression: "zip" },
  });
  const { peakMiB } = await step("etcdward save", () =>
    measure(world, `exec ${ETCDWARD} save --config ${host.configFile}`),
  );
  await member.wipe();

  const [name] = host.files();
  const path = join(host.snapshotDir, name);
  const { bytes, modified, ...entry } = await step("Go's archive/zip", async () =>
    JSON.parse(await world.must(gozip, ["list", path])),
  );
  const zipBytes = statSync(path).size;
  console.log(`        database ${bytes} bytes, zip ${zipBytes} bytes`);
  assert(Math.min(bytes, zipBytes) > 2 ** 32, "the sizes and the directory's offset must all need 64 bits");
  assert.deepEqual(entry, { name: name.replace(/\.zip$/, ""), deflated: true, mode: "-rw-------" });
  assert(Math.abs(modified - Number(entry.name.split("-").at(-1))) < 60, "the entry must have the snapshot's time");

  await step("unzip -t", () => world.must("unzip", ["-t", path]));
  const testZip = "import sys, zipfile; sys.exit(zipfile.ZipFile(sys.argv[1]).testzip())";
  await step("Python's zipfile", () => world.must("python3", ["-c", testZip, path]));
  await step("etcdward verify, of the object", async () => {
    const verified = await host.run("verify", `s3://${bucket.name}/${name}`);
    assert.partialDeepStrictEqual(verified, { code: 0, ok: true, revision });
  });
  await step("unzip, etcdutl snapshot restore and status", async () =>
    assert.equal((await restoreWithStockTools(world, path)).revision, revision),
  );
  target("peak memory of the save", peakMiB, 200, " MiB");
}
