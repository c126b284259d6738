// The system under test: three members, three NATS servers, MinIO and every service, each of which can be killed and
// started again. etcdward reaches etcd and S3 through proxies, which is where it is watched.
import { EventEmitter } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Host, merge, QUIET, startEtcd, startEtcdProxy, startMinio, startS3Proxy } from "../harness/index.ts";

export const KEEP = 3;
export const RESERVE_BYTES = 32 * 1024 ** 2;

const SETTINGS = {
  snapshot: { diskReserve: RESERVE_BYTES },
  s3: { folder: "prod", idleTimeout: "2s" },
  etcd: { idleTimeout: "5s" },
  nats: { replicas: 3 },
  upload: { retryInterval: "2s" },
  retention: { keep: KEEP },
  reconcile: { interval: "3s", grace: "2s" },
  health: { interval: "700ms", staleAfter: "3s" },
  maintenance: { pause: "0s" },
};

/** Makes a process's clock run off by the number in a file, and follow when that changes. */
const steerableClock = (file) => {
  const source = `const fs = process.getBuiltinModule("node:fs"), Real = Date;
    let offset = 0;
    const read = () => (offset = Number(fs.readFileSync(${JSON.stringify(file)}, "utf8")));
    read(); fs.watch(${JSON.stringify(file)}, read).unref();
    globalThis.Date = new Proxy(Real, {
      construct: (_, args, target) => Reflect.construct(Real, args.length ? args : [Real.now() + offset], target),
      get: (_, key) => (key === "now" ? () => Real.now() + offset : Real[key]) });`;
  return { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(source)}` };
};

/** `logs` keeps what each earlier life wrote. */
function restartable(launch, process = launch()) {
  const part = { process, logs: [] };
  return Object.assign(part, {
    async kill() {
      part.killed = part.process;
      await part.process.stop("SIGKILL");
      part.logs.push(part.process.stderr);
    },
    start: () => (part.process = launch()),
  });
}

async function startNatsCluster(world, parts) {
  const servers = [];
  for (const n of [1, 2, 3])
    servers.push({
      name: `nats ${n}`,
      port: await world.port(),
      routePort: await world.port(),
      dir: world.folder("nats"),
    });
  for (const { name, port, routePort, dir } of servers) {
    const file = `${dir}.conf`;
    const cluster = {
      name: "chaos",
      listen: `127.0.0.1:${routePort}`,
      routes: servers.map((each) => `nats://127.0.0.1:${each.routePort}`),
    };
    writeFileSync(
      file,
      JSON.stringify({
        server_name: name.replace(" ", "-"),
        listen: `127.0.0.1:${port}`,
        jetstream: { store_dir: dir, sync_interval: "always" },
        cluster,
      }),
    );
    parts[name] = Object.assign(
      restartable(() => world.start("nats-server", ["--config", file])),
      { dir },
    );
  }
  return servers.map(({ port }) => `nats://127.0.0.1:${port}`);
}

export async function setStage(world, { megabytes, everySeconds }) {
  const parts = {};
  const [members, store, servers] = await Promise.all([
    startEtcd(world, { size: 3 }),
    startMinio(world),
    startNatsCluster(world, parts),
  ]);
  await members[0].fill(megabytes);
  const [bucket, s3Proxy] = [await store.newBucket(), await startS3Proxy(world, store)];
  parts.minio = restartable(store.launch, store.process);
  const shared = merge(
    QUIET,
    {
      s3: { ...bucket.settings, endpoint: s3Proxy.endpoint },
      nats: { servers },
      snapshot: { schedule: `@every ${everySeconds}s` },
    },
    SETTINGS,
  );

  const serve = async (name, host, role) => {
    const [listen, clockFile] = [`127.0.0.1:${await world.port()}`, join(host.dir, "clock")];
    writeFileSync(clockFile, "0");
    const launch = () => host.start(["serve", role], { ETCDWARD_HTTP_LISTEN: listen, ...steerableClock(clockFile) });
    parts[name] = Object.assign(restartable(launch), { url: `http://${listen}`, clockFile });
  };
  const nodes = {};
  for (const member of members) {
    const [proxy, disk] = [await startEtcdProxy(world, member), world.folder("disk")];
    // A file system of its own, so that it can really be full.
    await world.must("/bin/mount", ["-t", "tmpfs", "-o", `size=${128 + 24 * megabytes}m`, "tmpfs", disk]);
    world.defer(() => world.must("/bin/umount", ["--lazy", disk]));
    const etcd = { endpoint: proxy.endpoint, httpUrl: member.httpUrl, dataDir: member.dataDir };
    const host = new Host(world, merge(shared, { node: member.name, stateDir: join(disk, "state"), etcd }));
    nodes[member.name] = { member, proxy, disk, host };
    parts[`etcd ${member.name}`] = restartable(() => member.launch(member.peers, "existing").process, member.process);
    await serve(`agent ${member.name}`, host, "agent");
  }
  const elsewhere = (node) =>
    new Host(world, merge(shared, { node, etcd: { endpoint: nodes["cp-1"].proxy.endpoint } }));
  for (const name of ["reconciler 1", "reconciler 2", "health"])
    await serve(name, elsewhere(name.replace(" ", "-")), name.split(" ")[0]);

  const ask = async (path) => (await fetch(parts.health.url + path, { signal: AbortSignal.timeout(3000) })).json();
  return {
    world,
    parts,
    nodes,
    members,
    bucket,
    s3Proxy,
    operator: elsewhere("operator"),
    commands: new Set(),
    moments: new EventEmitter(),
    ask,
  };
}
