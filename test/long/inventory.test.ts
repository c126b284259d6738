import { rmSync } from "node:fs";
import { join } from "node:path";
import { ChangeOutput, ListOutput, ReconcileOutput } from "@etcdward/contracts";
import { expect, test } from "vitest";
import { hideFromListings, s3Error, startEtcd, startMinio, startS3Proxy, startSystem } from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio, members: startEtcd });

async function start({ grace = "0s" } = {}) {
  const world = testWorld();
  const [bucket, proxy] = [await servers.store.newBucket(), await startS3Proxy(world, servers.store)];
  const s3 = { ...bucket.settings, endpoint: proxy.endpoint, folder: "env/prod" };
  const system = await startSystem(world, { etcd: servers.members, settings: { s3, reconcile: { grace } } });
  const [{ snapshot }] = (await system.operator.run("save")).results;
  return Object.assign(system, { bucket, proxy, snapshot, node: system.nodes[0] });
}

test("an object really removed from the bucket leaves the inventory, and so does a file removed from a disk", async () => {
  const { operator, bucket, snapshot, node, stored, inventory } = await start();
  await bucket.remove(`env/prod/${snapshot}`);
  expect(await operator.run("reconcile", "--dry-run")).toMatchObject({ dropped: [{ snapshot }] });
  expect(await stored()).toEqual([snapshot]);
  expect(ReconcileOutput.parse(await operator.run("reconcile"))).toMatchObject({
    dropped: [{ snapshot }],
    dryRun: false,
  });
  expect(await stored()).toEqual([]);
  expect(await operator.events("snapshot.missing")).toMatchObject([
    { data: { snapshot, node: "cp-1", reason: "NotFound" } },
  ]);

  rmSync(join(node.snapshotDir, snapshot));
  await expect.poll(inventory).toEqual({ snapshots: [] });
});

test("a young record is kept without asking, even though its object is gone", async () => {
  const { operator, bucket, snapshot, stored } = await start({ grace: "1h" });
  await bucket.remove(`env/prod/${snapshot}`);
  expect(await operator.run("reconcile")).toMatchObject({ dropped: [], kept: [{ snapshot, reason: "WithinGrace" }] });
  expect(await stored()).toEqual([snapshot]);
});

test("only a definite 'not found' drops a record", async () => {
  const { operator, proxy, snapshot, stored } = await start();
  for (const answer of [s3Error(500, "InternalError"), s3Error(403, "AccessDenied"), "reset"]) {
    proxy.fault = (call) => (call.method === "HEAD" ? answer : hideFromListings(() => true)(call));
    expect(await operator.run("reconcile")).toMatchObject({
      code: 3,
      dropped: [],
      kept: [{ snapshot, reason: "LookupFailed" }],
    });
  }
  for (const answer of [
    { status: 200, body: "<html>Sign in</html>" },
    { status: 200, body: "" },
    s3Error(404, "NoSuchBucket"),
  ]) {
    proxy.fault = () => answer;
    expect(await operator.run("reconcile")).toMatchObject({
      code: 1,
      error: { message: expect.stringContaining("cannot list") },
    });
  }
  expect(await stored()).toEqual([snapshot]);
  expect((await operator.run("list")).stderr).toContain("storage could not be read lately");
});

test("only snapshots in the folder itself are listed, with or without a readable manifest", async () => {
  const { operator, bucket, snapshot } = await start();
  for (const key of ["env/prod-2/daily-cp-1-1700000000", "env/prod/notes.txt", "env/prod/old/daily-cp-1-1700000000"])
    await bucket.put(key, "other");
  await bucket.put("env/prod/bare-cp-1-1700000001", "12345");
  await bucket.put("env/prod/broken-cp-1-1700000002.zst", "1234567");
  await bucket.put("env/prod/.metadata/broken-cp-1-1700000002.zst.manifest.json", "{ not json");
  expect((await operator.run("reconcile")).added).toHaveLength(2);
  const expected = [
    { name: "bare-cp-1-1700000001", size: 5, origin: "unknown", createdAt: "2023-11-14T22:13:21.000Z", revision: null },
    { name: "broken-cp-1-1700000002.zst", size: 7, origin: "unknown" },
    { name: snapshot, origin: "etcdward", cluster: "test" },
  ];
  expect(ListOutput.parse(await operator.run("list")).snapshots).toMatchObject(expected);
  expect((await operator.run("list", "--direct")).snapshots).toMatchObject(expected);
  expect((await operator.run("list", `s3://${bucket.name}/env`)).snapshots).toHaveLength(5);
  expect((await operator.run("list", `s3://${bucket.name}/env/prod/${snapshot}`)).snapshots).toMatchObject([
    expected[2],
  ]);
});

test("delete writes its tombstone first and the manifest goes last; a stale listing does not bring it back", async () => {
  const { operator, bucket, proxy, snapshot, node, inventory } = await start();
  const stale = new Map();
  proxy.fault = async (call) => {
    if (!call.isListing) return undefined;
    if (!stale.has(call.query.toString())) stale.set(call.query.toString(), await call.forward());
    return stale.get(call.query.toString());
  };
  await operator.run("reconcile");
  proxy.calls.length = 0;
  expect(ChangeOutput.parse(await operator.run("delete", snapshot)).results).toMatchObject([
    { outcome: "deleted" },
    { outcome: "deleted" },
  ]);
  const writes = proxy.calls.filter(
    ({ method, path }) => ["PUT", "DELETE"].includes(method) && !path.includes("/history."),
  );
  expect(writes.map(({ method, path }) => `${method} ${path.split(snapshot)[1]}`)).toEqual([
    "PUT .tombstone.json",
    "DELETE ",
    "DELETE .manifest.json",
  ]);
  expect([node.files(), await bucket.snapshots()]).toEqual([[], []]);
  expect(await operator.run("reconcile")).toMatchObject({ added: [] });
  expect(await inventory()).toEqual({ snapshots: [] });
  await expect
    .poll(async () => (await operator.events("snapshot.deleted")).map(({ data }) => data.reason))
    .toEqual(["Requested", "Requested"]);
});

test("a silent node's copy reads unreachable, and delete says so with exit code 3", async () => {
  const { operator, agents, snapshot } = await start();
  await agents[0].stop();
  expect((await operator.run("list")).snapshots).toMatchObject([
    { copies: [{ state: "available" }, { state: "unreachable" }] },
  ]);
  expect(await operator.run("delete", snapshot)).toMatchObject({
    code: 3,
    results: [{ outcome: "deleted" }, { outcome: "unreachable" }],
  });
  expect((await operator.run("list")).snapshots).toMatchObject([{ copies: [{ state: "unreachable" }] }]);
});

test("a snapshot deleted before its upload never arrives", async () => {
  const { operator, node, bucket, proxy, agents, snapshot: first } = await start();
  proxy.fault = ({ method, path }) =>
    method === "PUT" && !path.endsWith(".tombstone.json") ? s3Error(503, "SlowDown") : undefined;
  const [{ snapshot, outcome }] = (await operator.run("save")).results;
  expect(outcome).toBe("local-only");
  await agents[0].stop();
  expect(await operator.run("delete", snapshot)).toMatchObject({ code: 3 });
  proxy.fault = () => undefined;
  proxy.calls.length = 0;
  const agent = await node.serve("agent");
  await expect.poll(() => proxy.calls.some(({ path }) => path.endsWith(`${snapshot}.tombstone.json`))).toBe(true);
  await expect.poll(() => agent.metric('uploads_pending{state="waiting"}')).toBe(0);
  expect(await bucket.snapshots("env/prod/")).toEqual([first]);
});

test("a flag that names another bucket is refused, and a save under another node name leaves no ghost", async () => {
  const { operator, node, bucket, snapshot, inventory } = await start();
  expect(await operator.run("delete", snapshot, "--s3-bucket", "another")).toMatchObject({
    code: 2,
    error: { remedy: expect.stringContaining("--direct") },
  });
  expect(await operator.run("list", "--s3-bucket", bucket.name)).toMatchObject({
    code: 0,
    snapshots: [{ name: snapshot }],
  });

  await node.run("save", "--direct", { ETCDWARD_NODE: "another" });
  await expect.poll(async () => (await operator.events("snapshot.uploaded")).length).toBe(2);
  const states = async () => (await inventory()).snapshots.flatMap(({ copies }) => copies.map(({ state }) => state));
  await expect.poll(states).toEqual(Array(4).fill("available"));
});
