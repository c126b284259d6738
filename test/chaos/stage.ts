// The system under test, with everything on: three members, three NATS servers, MinIO, a share and every service, each of
// which can be killed and started again. etcdward reaches etcd and S3 through proxies, which is where it is watched.
import { EventEmitter } from "node:events";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  bodyOf,
  Host,
  makeAgeKey,
  merge,
  QUIET,
  releaseCommand,
  startEtcd,
  startEtcdProxy,
  startMinio,
  startS3Proxy,
  startWebhook,
  steerableClock,
} from "../harness/index.ts";
import { markLineage } from "./upheavals.ts";

export const KEEP = 3;
export const RESERVE_BYTES = 32 * 1024 ** 2;

const SETTINGS = {
  snapshot: { diskReserve: RESERVE_BYTES },
  s3: { folder: "prod", idleTimeout: "3s" },
  etcd: { idleTimeout: "5s" },
  nats: { replicas: 3 },
  upload: { retryInterval: "2s" },
  retention: { keep: KEEP },
  reconcile: { interval: "6s", grace: "2s" },
  health: { interval: "700ms", staleAfter: "3s" },
  maintenance: { pause: "0s" },
  continuous: { enabled: true, flushInterval: "2s" },
  drill: { schedule: "@every 30s" },
};

/** `logs` keeps what each earlier life wrote. */
function restartable(launch, process = launch()) {
  const part = { process, logs: [] };
  return Object.assign(part, {
    async kill(signal = "SIGKILL") {
      part.killed = part.process;
      await part.process.stop(signal);
      part.logs.push(part.process.stderr);
    },
    start: (changes = undefined) => (part.process = launch(changes)),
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
  return servers;
}

export async function setStage(world, { megabytes, everySeconds, asRelease }) {
  const parts = {};
  const [members, store, servers] = await Promise.all([
    startEtcd(world, { size: 3 }),
    startMinio(world),
    startNatsCluster(world, parts),
  ]);
  await members[0].fill(megabytes);
  await markLineage(members[0], 0);
  const [bucket, s3Proxy] = [await store.newBucket(), await startS3Proxy(world, store)];
  parts.minio = restartable(store.launch, store.process);
  const [key, webhook] = [await makeAgeKey(world), await startWebhook(world)];
  // The services reach the share through a link, which can go as a mount does.
  const share = { folder: world.folder("share"), path: join(world.dir, "nas") };
  symlinkSync(share.folder, share.path);
  const shared = merge(
    QUIET,
    {
      destinations: { nas: { type: "directory", path: share.path } },
      encryption: { recipients: [key.recipient], identityFile: key.file },
      notifications: { ops: { url: webhook.url, after: "2s" } },
      s3: { ...bucket.settings, endpoint: s3Proxy.endpoint },
      nats: { servers: servers.map(({ port }) => `nats://127.0.0.1:${port}`) },
      snapshot: { schedule: `@every ${everySeconds}s` },
    },
    SETTINGS,
  );

  const serve = async (name, host, role) => {
    const [listen, clockFile] = [`127.0.0.1:${await world.port()}`, join(host.dir, "clock")];
    writeFileSync(clockFile, "0");
    const env = { ETCDWARD_HTTP_LISTEN: listen, ...steerableClock(clockFile) };
    const { destinations: _, continuous: __, notifications: ___, ...known } = host.settings;
    let current = asRelease ? Object.assign(new Host(world, known), { command: await releaseCommand() }) : host;
    const launch = (changes) =>
      (changes ? new Host(world, merge(host.settings, changes)) : current).start(["serve", role], env);
    const upgrade = () => (current = host);
    parts[name] = Object.assign(restartable(launch), { url: `http://${listen}`, clockFile, upgrade });
  };
  const nodes = {};
  for (const member of members) {
    const [proxy, disk] = [await startEtcdProxy(world, member), world.folder("disk")];
    // A file system of its own, so that it can really be full.
    const diskBytes = (320 + 24 * megabytes) * 1024 ** 2;
    await world.must("/bin/mount", ["-t", "tmpfs", "-o", `size=${diskBytes}`, "tmpfs", disk]);
    world.defer(() => world.must("/bin/umount", ["--lazy", disk]));
    const etcd = { endpoint: proxy.endpoint, httpUrl: member.httpUrl, dataDir: member.dataDir };
    const host = new Host(world, merge(shared, { node: member.name, stateDir: join(disk, "state"), etcd }));
    nodes[member.name] = { member, proxy, disk, diskBytes, host };
    parts[`etcd ${member.name}`] = restartable(
      (state = "existing") => member.launch(member.peers, state).process,
      member.process,
    );
    await serve(`agent ${member.name}`, host, "agent");
  }
  const elsewhere = (node) =>
    new Host(world, merge(shared, { node, etcd: { endpoint: nodes["cp-1"].proxy.endpoint } }));
  for (const name of ["reconciler 1", "reconciler 2", "health"])
    await serve(name, elsewhere(name.replace(" ", "-")), name.split(" ")[0]);

  const ask = async (path) =>
    JSON.parse(await bodyOf(fetch(parts.health.url + path, { signal: AbortSignal.timeout(3000) })));
  return {
    world,
    parts,
    nodes,
    members,
    bucket,
    s3Proxy,
    share,
    key,
    webhook,
    /** The ports that each partition closes. */
    links: {
      "between members": members.map(({ peerUrl }) => new URL(peerUrl).port),
      "between NATS servers": servers.map(({ routePort }) => routePort),
      "from the bus": servers.map(({ port }) => port),
      "from S3": [new URL(s3Proxy.endpoint).port],
    },
    operator: elsewhere("operator"),
    commands: new Set(),
    moments: new EventEmitter().setMaxListeners(0),
    ask,
  };
}
