import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CloudEvent, payloadOf } from "@etcdward/contracts";
import { expect, test } from "vitest";
import {
  Host,
  QUIET,
  startNats,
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

async function start(settings = {}, options = {}) {
  const world = testWorld();
  const [bucket, proxy] = [await servers.store.newBucket(), await startS3Proxy(world, servers.store)];
  const s3 = { ...bucket.settings, endpoint: proxy.endpoint };
  const system = await startSystem(world, { etcd: servers.members, settings: { s3, ...settings }, ...options });
  const save = async (...args) => (await system.operator.run("save", ...args)).results[0].snapshot;
  return Object.assign(system, { world, bucket, proxy, save, node: system.nodes[0] });
}

const saveRequest = (requestId) =>
  JSON.stringify({ version: 1, requestId, series: "on-demand", force: false, expiresInMs: 60_000, replyId: "x" });

test("events follow the published format, in one trace, on a subject that encodes odd names", async () => {
  const system = await start({ cluster: "prod.eu 1" }, { forNode: () => ({ node: "ip-10.0.0.1_é*" }) });
  const snapshot = await system.save();
  const events = await system.operator.events("snapshot");
  expect(events.map((event) => payloadOf(CloudEvent.parse(event)).type)).toEqual([
    "snapshot.saved",
    "snapshot.uploaded",
  ]);
  expect(events[1]).toMatchObject({
    source: "/etcdward/prod.eu%201/agent/ip-10.0.0.1_%C3%A9*",
    data: { cluster: "prod.eu 1", node: "ip-10.0.0.1_é*", snapshot },
  });
  const { manager } = await system.nats.connect();
  const { subject } = await manager.streams.getMessage("ETCDWARD_EVENTS_prod_2eeu_201", {
    last_by_subj: "etcdward.v1.*.event.*.snapshot.saved",
  });
  expect(subject).toBe("etcdward.v1.prod_2eeu_201.event.ip-10_2e0_2e0_2e1_5f_c3_a9_2a.snapshot.saved");

  const [traceId, ...others] = events.map(({ traceparent }) => traceparent.split("-")[1]);
  expect(others).toEqual([traceId]);
  for (const service of [system.agents[0], system.reconciler]) {
    await expect
      .poll(() => service.logs().filter((line) => line.trace_id === traceId && line.snapshot === snapshot).length)
      .toBe(2);
  }
  await expect
    .poll(() => system.agents[0].metric('snapshot_last_success_timestamp_seconds{location="s3"}'))
    .toBeGreaterThan(1e9);
});

test("Once: a repeated id, a redelivery and a restart make no second snapshot", async () => {
  const { operator, node, nats, agents, bucket } = await start();
  const first = await operator.run("save", "--request-id", "upgrade");
  expect(await operator.run("save", "--request-id", "upgrade")).toEqual(first);

  await agents[0].stop("SIGKILL");
  const { streams, manager } = await nats.connect();
  for (let copy = 0; copy < 3; copy++)
    await streams.publish("etcdward.v1.test.request.cp-1.save", saveRequest("upgrade"));
  await node.serve("agent");
  await until(
    "the requests to be handled",
    async () => (await manager.streams.info("ETCDWARD_REQUESTS_test")).state.messages === 0,
  );
  expect(await operator.run("save", "--request-id", "upgrade")).toEqual(first);
  expect([node.files(), await bucket.snapshots()]).toEqual([[first.results[0].snapshot], [first.results[0].snapshot]]);
});

test("Once: an agent killed between the snapshot and the upload answers the redelivery with that snapshot", async () => {
  const { operator, node, agents, bucket, proxy } = await start();
  proxy.fault = ({ method }) => (method === "PUT" ? STALL : undefined);
  const saving = operator.run("save", "--timeout", "2m");
  await until("the upload to start", () => proxy.calls.some(({ method }) => method === "PUT"));
  await agents[0].stop("SIGKILL");
  const taken = node.files();
  proxy.fault = () => undefined;
  await node.serve("agent");
  expect(await saving).toMatchObject({ code: 0, results: [{ outcome: "stored", snapshot: taken[0] }] });
  expect([node.files(), await bucket.snapshots()]).toEqual([taken, taken]);
});

test("a request that nobody answers says so, and has expired when the agent returns", async () => {
  const { operator, node, nats, agents } = await start();
  expect(await agents[0].stop()).toBe(0);
  expect(await operator.run("save")).toMatchObject({ code: 1, results: [{ node: "cp-1", outcome: "no-answer" }] });
  const agent = await node.serve("agent");
  await until("the request to be refused", () => agent.logs().some(({ reason }) => reason === "Expired"));
  const { manager } = await nats.connect();
  await expect.poll(async () => (await manager.streams.info("ETCDWARD_REQUESTS_test")).state.messages).toBe(0);
  expect(node.files()).toEqual([]);
  expect(await operator.run("save", "--node", "cp-1", "--node", "cp-9")).toMatchObject({
    code: 3,
    results: [{ outcome: "stored" }, { reason: "UnknownNode" }],
  });
});

test("events written while NATS is down arrive later, even across a crash of the agent", async () => {
  const { operator, node, nats, agents, stored, reconciler } = await start();
  await nats.stop();
  const [{ snapshot }] = (await node.run("save", "--direct")).results;
  const listed = await node.run("list");
  expect(listed).toMatchObject({ code: 0, snapshots: [{ name: snapshot }], warnings: [{ reason: "BusUnreachable" }] });
  await expect.poll(async () => (await reconciler.get("/readyz")).status).toBe(503);
  // The harness must not pass these off as "no events" and "nothing stored".
  await expect(operator.events()).rejects.toThrow("BusUnreachable");
  await expect(stored()).rejects.toThrow("503");
  expect((await reconciler.get("/livez")).status).toBe(200);
  await agents[0].stop("SIGKILL");
  await node.serve("agent", { probe: "livez" });

  await nats.start();
  const types = async () => (await operator.events("snapshot")).map(({ type, data }) => [type, data.snapshot]);
  await expect.poll(types).toEqual([
    ["io.etcdward.snapshot.saved", snapshot],
    ["io.etcdward.snapshot.uploaded", snapshot],
  ]);
  await expect.poll(stored).toEqual([snapshot]);
});

test("a save outlasts a bus that is wiped in the middle of it", async () => {
  const world = testWorld();
  const proxy = await startEtcdProxy(world, servers.members[0]);
  const { operator, nats, nodes } = await startSystem(world, {
    etcd: servers.members,
    forNode: () => ({ etcd: { endpoint: proxy.endpoint } }),
  });
  proxy.before = (method) => (method === "Snapshot" ? nats.wipe() : undefined);
  expect(await operator.run("save", "--timeout", "2m")).toMatchObject({ code: 0 });
  expect(nodes[0].files()).toHaveLength(1);
});

test("a wiped or rolled-back bus is rebuilt from storage, with nothing deleted or replayed", async () => {
  const { world, operator, node, nats, bucket, proxy, save, inventory } = await start({ reconcile: { grace: "0s" } });
  const doomed = await save();
  await nats.stop("SIGTERM");
  const backup = join(world.dir, "old-bus");
  cpSync(nats.dir, backup, { recursive: true });
  await nats.start();
  await expect.poll(async () => (await operator.run("delete", doomed)).code).toBe(0);
  await save();
  const before = { listed: await inventory(), keys: await bucket.keys(), files: node.files() };
  expect(before.listed.snapshots).toMatchObject([{ copies: [{ state: "available" }, { state: "available" }] }]);
  proxy.calls.length = 0;

  await nats.wipe();
  await expect.poll(inventory).toEqual(before.listed);
  await nats.stop();
  rmSync(nats.dir, { recursive: true });
  cpSync(backup, nats.dir, { recursive: true });
  await nats.start();
  await expect.poll(inventory).toEqual(before.listed);
  expect({ keys: await bucket.keys(), files: node.files() }).toEqual({ keys: before.keys, files: before.files });
  expect(proxy.calls.filter(({ method }) => method !== "GET" && method !== "HEAD")).toEqual([]);
});

test("services recreate streams that are deleted under them", async () => {
  const { nats, save, stored, operator } = await start();
  const first = await save();
  const { manager } = await nats.connect();
  for (const name of await manager.streams.names().next()) await manager.streams.delete(name);
  await expect.poll(stored).toEqual([first]);
  await expect.poll(async () => (await operator.run("save", "--request-id", "again")).code).toBe(0);
  await expect.poll(stored).toHaveLength(2);
});

test("of two reconcilers one acts, and the other takes over when it is paused, killed or stopped", async () => {
  const { control, reconciler: first, save, stored, operator } = await start();
  const second = await control.serve("reconciler");
  const acting = (...replicas) => Promise.all(replicas.map((replica) => replica.metric("reconciler_leader")));
  await save();
  expect(await acting(first, second)).toEqual([1, 0]);
  expect(await second.metric("reconciler_events_total")).toBeUndefined();

  first.signal("SIGSTOP");
  await save();
  await expect.poll(stored).toHaveLength(2);
  first.signal("SIGCONT");
  await expect.poll(() => acting(first, second)).toEqual([0, 1]);

  await second.stop("SIGKILL");
  expect(await operator.run("reconcile")).toMatchObject({ code: 0, seen: 4, dropped: [] });
  const third = await control.serve("reconciler");
  expect(await first.stop()).toBe(0);
  await expect.poll(() => acting(third)).toEqual([1]);
});

test("a malformed message blocks nothing", async () => {
  const { nats, save, stored, reconciler, operator } = await start();
  const first = await save();
  const [, real] = await operator.events("snapshot");
  const { streams } = await nats.connect();
  const altered = (data) => JSON.stringify({ ...real, data: { ...real.data, ...data } });
  const bad = [
    "not json",
    "",
    "null",
    "[".repeat(30_000),
    altered({ manifest: { version: 2 } }),
    altered({ snapshot: "../../x" }),
    altered({ node: "cp-2" }),
    altered({ location: "s3://elsewhere/x" }),
  ];
  for (const body of bad) {
    await streams.publish("etcdward.v1.test.event.cp-1.snapshot.uploaded", body);
    await streams.publish("etcdward.v1.test.request.cp-1.save", body);
  }
  await streams.publish("$KV.ETCDWARD_INVENTORY_test.s3.junk", "junk");
  await streams.publish(`$KV.ETCDWARD_INVENTORY_test.s3.${first.replace(".", "_2e")}`, "junk");
  const second = await save();
  expect(await operator.run("reconcile")).toMatchObject({ code: 0, added: [{ snapshot: first }] });
  expect(await stored()).toEqual([first, second]);
  await expect.poll(() => reconciler.metric('reconciler_events_total{result="set-aside"}')).toBe(bad.length);
  expect(await operator.text(["events"])).toMatchObject({ code: 0, stdout: expect.stringContaining(second) });
});

test("a record under another copy's key is not counted, and the pass restores the right one", async () => {
  const { nats, save, stored, reconciler, operator } = await start();
  const [first, second] = [await save(), await save()];
  await expect.poll(stored).toEqual([first, second]);
  const { streams, manager } = await nats.connect();
  const subjectOf = (name) => `$KV.ETCDWARD_INVENTORY_test.s3.${name.replace(".", "_2e")}`;
  const record = await manager.streams.getMessage("KV_ETCDWARD_INVENTORY_test", { last_by_subj: subjectOf(second) });
  await streams.publish(subjectOf(first), record.data);
  await operator.run("reconcile");
  expect(await stored()).toEqual([first, second]);
  await streams.publish(subjectOf("nothing"), record.data);
  expect(await operator.run("reconcile")).toMatchObject({ code: 0, added: [], dropped: [] });
  expect(await reconciler.metric('inventory_copies{location="s3"}')).toBe(2);
});

test("events --follow keeps printing across a restart of the bus", async () => {
  const { nats, operator, save } = await start();
  const first = await save();
  const follower = operator.start(["events", "--follow", "--json"]);
  const seen = () =>
    follower.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter(({ type }) => type.endsWith("saved"))
      .map(({ data }) => data.snapshot);
  await expect.poll(seen).toEqual([first]);
  await nats.stop("SIGTERM");
  await nats.start();
  const second = await save("--timeout", "1m");
  await expect.poll(seen).toEqual([first, second]);
  expect(await follower.stop("SIGINT")).toBe(130);
});

test("a bus with fewer servers than nats.replicas is not called unreachable", async () => {
  const world = testWorld();
  const nats = { servers: [(await startNats(world)).url], replicas: 3 };
  const host = new Host(world, { ...QUIET, nats, etcd: { endpoint: servers.members[0].endpoint } });
  const health = await host.serve("health", { probe: "livez" });
  await expect.poll(async () => (await health.get("/readyz")).text()).toContain("bus failed: TooFewBusServers");
});
