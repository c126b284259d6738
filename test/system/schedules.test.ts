import { statfsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  Host,
  HOUR,
  listen,
  merge,
  QUIET,
  s3Error,
  shiftedClock,
  STALL,
  startEtcd,
  startEtcdProxy,
  startMinio,
  startS3Proxy,
  startSystem,
  until,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio, members: startEtcd });

async function start(settings) {
  const world = testWorld();
  const proxy = await startEtcdProxy(world, servers.members[0]);
  return {
    world,
    proxy,
    host: new Host(
      world,
      merge(QUIET, { node: "cp-1", etcd: { endpoint: proxy.endpoint }, reconcile: { grace: "0s" } }, settings),
    ),
  };
}

/** A clock that reads this time now. */
const clockAt = (time) => ({ env: shiftedClock(Date.parse(time) - Date.now()) });

test("with the bus down, nodes share each slot's restore point and prune their disks; the reconciler then prunes the bucket", async () => {
  const world = testWorld();
  const bucket = await servers.store.newBucket();
  const settings = { s3: bucket.settings, retention: { keep: 2 }, reconcile: { grace: "0s" } };
  const { nats, hostWith, operator } = await startSystem(world, { etcd: [], settings });
  await nats.stop();
  const nodes = ["cp-1", "cp-2"].map((node) =>
    hostWith({ node, etcd: { endpoint: servers.members[0].endpoint }, snapshot: { schedule: "*/2 * * * * *" } }),
  );
  const agents = await Promise.all(nodes.map((node) => node.serve("agent", { probe: "livez" })));
  await until("five slots", async () => (await bucket.snapshots()).length >= 10);
  await expect.poll(() => nodes.map((node) => node.files().length)).toEqual([2, 2]);
  await Promise.all(agents.map((agent) => agent.stop()));

  const points = async () =>
    Map.groupBy((await operator.run("list", "--direct")).snapshots, ({ restorePoint }) => restorePoint);
  const before = await points();
  expect([...before.keys()].filter((point) => !/^scheduled@.*[02468]\.000Z$/.test(point))).toEqual([]);
  for (const snapshots of before.values())
    expect(new Set(snapshots.map(({ node }) => node)).size).toBe(snapshots.length);
  expect([...before.values()].filter(({ length }) => length === 2).length).toBeGreaterThan(0);
  await nats.start();
  await expect.poll(async () => [...(await points()).keys()]).toEqual([...before.keys()].slice(-2));
});

test("twelve slots passed while the agent was down: one catch-up, and none at a first start or a restart", async () => {
  const { host } = await start({ snapshot: { schedule: "@hourly", timezone: "Asia/Kolkata" } });
  await (await host.serve("agent", clockAt("2026-06-01T00:40Z"))).stop();
  expect(host.files()).toEqual([]);
  for (let start = 0; start < 2; start++) {
    const agent = await host.serve("agent", clockAt("2026-06-01T12:40Z"));
    await until("the catch-up", () => agent.metric("snapshot_last_success_timestamp_seconds"));
    await agent.stop("SIGKILL");
  }
  expect((await host.run("list")).snapshots).toMatchObject([{ restorePoint: "scheduled@2026-06-01T12:30:00.000Z" }]);
});

test("with 0 9 * * 1-3, Saturday is not overdue, and Monday noon without etcd is", async () => {
  const { host, proxy } = await start({ snapshot: { schedule: "0 9 * * 1-3" } });
  const overdueAt = async (time, seen = () => true) => {
    const agent = await host.serve("agent", clockAt(time));
    await until("the agent to look", () => seen(agent));
    const overdue = await agent.metric("snapshot_overdue");
    await agent.stop();
    return overdue;
  };
  const hasSnapshot = (agent) => agent.metric("snapshot_last_success_timestamp_seconds");
  expect(await overdueAt("2026-06-02T12:00Z")).toBe(0);
  expect(await overdueAt("2026-06-03T09:05Z", hasSnapshot)).toBe(0);
  expect(await overdueAt("2026-06-06T15:00Z", hasSnapshot)).toBe(0);
  proxy.before = () => STALL;
  expect(await overdueAt("2026-06-08T12:00Z", hasSnapshot)).toBe(1);
  expect((await host.run("config", clockAt("2026-06-06T15:00Z").env)).nextRuns["snapshot.schedule"][0]).toBe(
    "2026-06-08T09:00:00.000Z",
  );
});

test("a manual save waits for a scheduled one; after kill -9 it runs, and the leftovers are swept", async () => {
  const { host, proxy } = await start({ snapshot: { schedule: "* * * * * *" } });
  const temporary = () => host.files(join(host.settings.stateDir, "tmp"));
  proxy.alter = (method) => (method === "Snapshot" ? STALL : undefined);
  const agent = await host.serve("agent");
  await until("the scheduled stream", () => proxy.count("Snapshot") === 1);
  const manual = host.start(["save", "--log-level", "debug"]);
  await until("the manual save to wait", () => manual.stderr.includes("waiting for another snapshot"));
  expect([proxy.count("Snapshot"), temporary().length]).toEqual([1, 1]);
  proxy.alter = () => undefined;
  await agent.stop("SIGKILL");
  expect([await manual.exited, host.files(), temporary()]).toEqual([0, [expect.stringMatching(/^on-demand/)], []]);
});

test("while streams are cut, nothing is published or pruned, and the next slot runs", async () => {
  const { host, proxy } = await start({ snapshot: { schedule: "* * * * * *" }, retention: { local: 1 } });
  await host.run("save", "--series", "scheduled");
  const before = host.files();
  proxy.alter = (method, _message, index) =>
    method === "Snapshot" && index > 0 ? (proxy.count("Snapshot") % 2 ? "cut" : "drop") : undefined;
  const agent = await host.serve("agent");
  await until(
    "both kinds of failure",
    async () =>
      (await agent.metric('agent_events_total{type="snapshot.failed",reason="BadTrailer"}')) &&
      agent.metric('agent_events_total{type="snapshot.failed",reason="EtcdUnreachable"}'),
  );
  expect([host.files(), await agent.metric('agent_events_total{type="snapshot.saved"')]).toEqual([before, undefined]);
  proxy.alter = () => undefined;
  await expect.poll(() => host.files().length === 1 && host.files()[0] > before[0]).toBe(true);
});

test("a slot whose stream came damaged is tried again, long before the next", async () => {
  const { host, proxy } = await start({ snapshot: { schedule: "@hourly" } });
  await (await host.serve("agent", clockAt("2026-06-01T00:10Z"))).stop();
  proxy.alter = (method, _message, index) =>
    method === "Snapshot" && index > 0 && proxy.count("Snapshot") === 1 ? "drop" : undefined;
  const agent = await host.serve("agent", clockAt("2026-06-01T01:10Z"));
  await until("the second try", () => host.files().length === 1, 40_000);
  expect(await agent.metric('agent_events_total{type="snapshot.failed",reason="BadTrailer"}')).toBe(1);
});

test("a snapshot that would take the disk below the reserve is refused, with the bytes needed", async () => {
  const { world, host, proxy } = await start({});
  const { blocks, bsize } = statfsSync(world.dir);
  const { code, error } = await host.configure({ snapshot: { diskReserve: blocks * bsize } }).run("save");
  expect([code, error.reason, proxy.count("Snapshot")]).toEqual([1, "DiskFull", 0]);
  expect(Number(/needs (\d+) bytes/.exec(error.message)[1])).toBeGreaterThan(blocks * bsize);
});

test("a dead store never holds up the schedule; the agent says what it loses, and the heartbeat waits for the bucket", async () => {
  const { world, host } = await start({ snapshot: { schedule: "* * * * * *" }, retention: { local: 2 } });
  const [bucket, store] = [await servers.store.newBucket(), await startS3Proxy(world, servers.store)];
  const beats = [];
  const monitor = await listen(
    world,
    createServer((request, response) => response.end(String(beats.push(request.url)))),
  );
  const recovered = Promise.withResolvers();
  store.fault = () => recovered.promise.then(() => s3Error(503, "ServiceUnavailable"));
  host.configure({
    s3: { ...bucket.settings, endpoint: store.endpoint, idleTimeout: `${HOUR}ms` },
    snapshot: { heartbeatUrl: `${monitor}/ping/s3cret` },
  });
  const agent = await host.serve("agent");
  await until(
    "files to be lost",
    () =>
      agent.logs().filter(({ level, msg }) => level === "warn" && msg.includes("reached no destination")).length >= 2,
  );
  expect(beats).toEqual([]);
  store.fault = () => undefined;
  recovered.resolve();
  await expect.poll(() => beats[0]).toBe("/ping/s3cret");
  expect([(await bucket.snapshots()).length > 0, agent.stderr.includes("s3cret")]).toEqual([true, false]);
});
