// The main job on real servers, for scripts/demo.
import { pathToFileURL } from "node:url";
import {
  ETCDWARD,
  recordedUpTo,
  restoreWithStockTools,
  revisionOf,
  startMinio,
  startSystem,
  World,
} from "./harness/index.ts";

const stayUp = !process.argv.includes("--once");
const world = new World();
const interrupted = Promise.withResolvers();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interrupted.resolve("interrupted"));

async function demonstrate() {
  console.log("Starting three etcd members, NATS, MinIO, three agents, a reconciler and a health service on loopback.");
  const bucket = await (await startMinio(world)).newBucket("backups");
  const share = world.folder("nas");
  const settings = {
    cluster: "demo",
    continuous: { enabled: true },
    s3: { ...bucket.settings, folder: "demo" },
    destinations: { nas: { type: "directory", path: share } },
  };
  const { members, operator, health } = await startSystem(world, { etcd: { size: 3 }, settings });
  await members[0].fill(2, "/registry/configmaps/default/demo-");

  function run(...args) {
    console.log(`\n$ etcdward ${args.join(" ")}`);
    return world.must(ETCDWARD, [...args, "--config", operator.configFile]);
  }
  for (const command of ["save", "list"]) process.stdout.write(await run(command));
  // A URL means that destination's copy, and no other.
  for (const destination of ["s3://backups/demo", pathToFileURL(share).href]) {
    const said = await run("restore", `${destination}/latest`, "--data-dir", world.folder("etcd"));
    // The rest is how to start a cluster on it.
    console.log(said.split("\n")[0]);
  }

  console.log("\nEach of those in s3://backups/demo, downloaded and opened with zstd -d and etcdutl snapshot restore:");
  const names = (await bucket.snapshots("demo/")).filter((name) => name.startsWith("on-demand-"));
  for (const name of names) {
    const { revision } = await restoreWithStockTools(world, await bucket.download(`demo/${name}`));
    console.log(`  ${name}  restored, revision ${revision}`);
  }
  if (names.length !== members.length)
    throw new Error(`the bucket holds ${names.length} snapshots, not ${members.length}`);

  console.log("\nEvery change is recorded too. Somebody writes a key, and then deletes everything:");
  await members[0].ctl("put", "/registry/configmaps/default/late", "in no snapshot");
  const before = await revisionOf(members[0]);
  console.log(
    `  ${(await members[0].ctl("del", "/registry/", "--prefix")).trim()} keys deleted, after revision ${before}`,
  );
  await recordedUpTo(operator, before + 1);
  process.stdout.write(await run("timeline"));
  const restored = await run("restore", `@${before}`, "--data-dir", world.folder("etcd"));
  console.log(restored.slice(0, restored.indexOf("\n\n")));
  if (!stayUp) return;

  console.log(`
Everything stays up until Ctrl-C. The status page is at ${health.url}/
In another terminal, try:

  export ETCDWARD_CONFIG=${operator.configFile}
  bin/etcdward save --series before-upgrade
  bin/etcdward list --json
  bin/etcdward verify @10s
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
