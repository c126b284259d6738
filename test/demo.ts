// The main job on real servers, for scripts/demo.
import { ETCDWARD, restoreWithStockTools, startMinio, startSystem, World } from "./harness/index.ts";

const stayUp = !process.argv.includes("--once");
const world = new World();
const interrupted = Promise.withResolvers();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interrupted.resolve("interrupted"));

async function demonstrate() {
  console.log("Starting three etcd members, NATS, MinIO, three agents, a reconciler and a health service on loopback.");
  const bucket = await (await startMinio(world)).newBucket("backups");
  const settings = { cluster: "demo", s3: { ...bucket.settings, folder: "demo" } };
  const { members, operator, health } = await startSystem(world, { etcd: { size: 3 }, settings });
  await members[0].fill(2, "/registry/configmaps/default/demo-");

  for (const command of ["save", "list"]) {
    console.log(`\n$ etcdward ${command}`);
    process.stdout.write(await world.must(ETCDWARD, [command, "--config", operator.configFile]));
  }

  console.log("\nEach object in s3://backups/demo, downloaded and opened with zstd -d and etcdutl snapshot restore:");
  const names = await bucket.snapshots("demo/");
  for (const name of names) {
    const { revision } = await restoreWithStockTools(world, await bucket.download(`demo/${name}`));
    console.log(`  ${name}  restored, revision ${revision}`);
  }
  if (names.length !== members.length)
    throw new Error(`the bucket holds ${names.length} snapshots, not ${members.length}`);
  if (!stayUp) return;

  console.log(`
Everything stays up until Ctrl-C. The status page is at ${health.url}/
In another terminal, try:

  export ETCDWARD_CONFIG=${operator.configFile}
  bin/etcdward save --series before-upgrade
  bin/etcdward list --json
  bin/etcdward events --follow
  bin/etcdward delete ${names[0]}
  curl ${health.url}/api/v1/snapshots`);
  await interrupted.promise;
}

try {
  if ((await Promise.race([demonstrate(), interrupted.promise])) === "interrupted" && !stayUp) process.exitCode = 130;
} catch (error) {
  console.error(`The demo failed: ${error.message}`);
  process.exitCode = 1;
}
await world[Symbol.asyncDispose]();
process.exit();
