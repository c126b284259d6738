import { ChangeOutput } from "@etcdward/contracts";
import { expect, test, vi } from "vitest";
import { DirectoryStore } from "../../packages/store/src/backends/directory/store.ts";
import {
  daily,
  DAY,
  hideFromListings,
  Host,
  HOUR,
  merge,
  QUIET,
  restoreWithStockTools,
  s3Error,
  seed,
  shiftedClock,
  startEtcd,
  startMinio,
  startNats,
  startS3Proxy,
  startSyntheticS3,
  startSystem,
  until,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio, members: startEtcd });
const NODES = ["cp-1", "cp-2", "cp-3"];

async function start(retention = { keep: 5 }, bucketOptions = {}) {
  const world = testWorld();
  const [bucket, proxy] = [
    await servers.store.newBucket(undefined, bucketOptions),
    await startS3Proxy(world, servers.store),
  ];
  const settings = { s3: { ...bucket.settings, endpoint: proxy.endpoint }, retention, reconcile: { grace: "0s" } };
  const host = new Host(
    world,
    merge(QUIET, settings, { node: "cp-1", etcd: { endpoint: servers.members[0].endpoint } }),
  );
  return { world, bucket, proxy, host, settings, services: (etcd = []) => startSystem(world, { etcd, settings }) };
}

test("three nodes, daily, keep 5, for ten days: the reconciler leaves five days, and records why", async () => {
  const { bucket, services } = await start();
  const names = await seed(bucket, daily(10, NODES));
  const { stored, operator } = await services();
  await expect.poll(stored).toEqual(names.slice(15).sort());
  await expect.poll(() => bucket.snapshots()).toEqual(names.slice(15).sort());
  expect(await bucket.json(`.metadata/${names[0]}.tombstone.json`)).toMatchObject({
    reason: "BeyondRetention",
    by: "reconciler@control",
  });
  expect((await operator.events("snapshot.deleted")).map(({ data }) => data.snapshot).sort()).toEqual(
    names.slice(0, 15).sort(),
  );
});

test("nodes replaced fifty times age out like the others, and a dry run shows each fate first", async () => {
  const { bucket, host } = await start();
  const names = await seed(
    bucket,
    daily(50).map((each, day) => ({ ...each, node: `node-${day}` })),
  );
  const { results } = ChangeOutput.parse(await host.run("prune", "--dry-run"));
  expect(results.map(({ outcome, reason }) => `${outcome} ${reason}`)).toEqual([
    ...Array(45).fill("deleted BeyondRetention"),
    ...Array(5).fill("kept WithinCount"),
  ]);
  expect(await bucket.keys()).toHaveLength(100);
  expect(await host.run("prune")).toMatchObject({ code: 0, results });
  expect(await bucket.snapshots()).toEqual(names.slice(45));
});

test("the file says keep 20, and prune with no flags on 12 deletes nothing", async () => {
  const { bucket, host } = await start({ keep: 20 });
  await seed(bucket, daily(12));
  expect(await host.text(["prune"])).toMatchObject({ code: 0, stdout: "Copies deleted: 0, kept: 12.\n" });
  expect(await bucket.keys()).toHaveLength(24);
});

test("over the bus, prune refuses to delete what the caller's own settings keep", async () => {
  const { bucket, services } = await start({ keep: 2 });
  await seed(bucket, daily(12, ["cp-1"], { series: "manual" }));
  const { operator } = await services();
  expect(await operator.configure({ retention: { keep: 20 } }).run("prune", "--series", "manual")).toMatchObject({
    code: 2,
  });
  expect(await bucket.keys()).toHaveLength(24);
});

test("a lineage mark that cannot be read still protects the former lineage", async () => {
  const { bucket, host } = await start({ keep: 2 });
  const names = await seed(
    bucket,
    daily(6).map((each, day) => ({ ...each, revision: [100, 101, 1, 2, 200, 201][day] })),
  );
  await host.run("prune");
  await bucket.put(`.metadata/${names[1]}.lineage.json`, "{ broken");
  await host.run("prune");
  expect(await bucket.snapshots()).toEqual(names.toSpliced(2, 2));
});

test("prune leaves alone other folders, files, clusters and series, and snapshots without a readable manifest", async () => {
  const { world, bucket, host } = await start({ keep: 1 });
  host.configure({ s3: { folder: "env/prod" } });
  const unreadable = [];
  for (const damage of [(key) => bucket.remove(key), (key) => bucket.put(key, "{ broken")]) {
    const [{ snapshot }] = (await host.run("save", "--series", "scheduled")).results;
    await damage(`env/prod/.metadata/${snapshot}.manifest.json`);
    unreadable.push(snapshot);
  }
  await bucket.put("env/prod/notes.txt", "notes");
  await seed(bucket, daily(3), "env/prod-2/");
  await seed(
    bucket,
    [...daily(3, ["other-1"], { cluster: "other" }), ...daily(3, ["cp-1"], { series: "scheduled-weekly" })],
    "env/prod/",
  );
  const before = await bucket.snapshots();
  const ours = await seed(bucket, daily(3), "env/prod/");

  await host.run("prune");
  expect(await bucket.snapshots()).toEqual([...before, `env/prod/${ours[2]}`].sort());
  for (const name of unreadable)
    expect((await restoreWithStockTools(world, await bucket.download(`env/prod/${name}`))).revision).toBe(2);
  await host.run("prune", "--cluster", "other");
  await host.run("prune", "--series", "scheduled-weekly");
  expect(await bucket.snapshots()).toHaveLength(before.length + 1 - 4);
});

test("when the second page of a listing fails, nothing is dropped or pruned, and latest is an error", async () => {
  const { bucket, proxy, host, services } = await start({ keep: 1 });
  const names = await seed(bucket, daily(3, ["cp-1"], { series: "manual" }));
  const { operator, stored } = await services();
  // The store itself pages at 1,000, so the first page is cut short here.
  const firstPageOnly = async (call) => {
    if (!call.isListing || call.query.get("prefix")) return undefined;
    if (call.query.has("continuation-token")) return s3Error(500, "InternalError");
    const page = await hideFromListings((key) => key === names[2])(call);
    return {
      ...page,
      body: page.body.replace(
        "<IsTruncated>false</IsTruncated>",
        "<IsTruncated>true</IsTruncated><NextContinuationToken>2</NextContinuationToken>",
      ),
    };
  };
  proxy.fault = firstPageOnly;
  for (const asker of [operator, host]) {
    for (const args of [["reconcile"], ["prune", "--series", "manual"], ["list", "--latest"]]) {
      expect(await asker.run(...args)).toMatchObject({
        code: 1,
        error: { message: expect.stringContaining("InternalError") },
      });
    }
  }
  expect([await stored(), await bucket.snapshots()]).toEqual([names, names]);
});

test("over many passes and several pages, the reconciler fetches no manifest twice", async () => {
  const world = testWorld();
  const [store, nats] = await Promise.all([startSyntheticS3(world, 1100), startNats(world)]);
  const settings = {
    nats: { servers: [nats.url] },
    s3: store.settings,
    retention: { keep: "all" },
    reconcile: { interval: "10ms" },
  };
  const reconciler = await new Host(world, merge(QUIET, settings)).serve("reconciler");
  await reconciler.until(
    "ten passes",
    async () => (await reconciler.metric('reconcile_duration_seconds_count{result="ok"}')) >= 10,
    150_000,
  );
  expect([store.reads, await reconciler.metric('inventory_copies{location="s3"}')]).toEqual([1100, 1100]);
});

test.each(["its tombstone", "the deletion"])(
  "a pin races a prune whose reconciler is paused at %s: the pin fails or the snapshot stays",
  async (step) => {
    const { bucket, proxy, host, services } = await start({ keep: 1 });
    const [old] = await seed(bucket, daily(2, ["cp-1"], { series: "manual" }));
    const { operator, reconciler } = await services();
    let pinning;
    proxy.fault = async ({ method, path }) => {
      if (
        pinning ||
        !(step === "its tombstone" ? method === "PUT" && path.endsWith(".tombstone.json") : method === "DELETE")
      )
        return;
      reconciler.signal("SIGSTOP");
      await (pinning = host.run("pin", old));
      reconciler.signal("SIGCONT");
    };
    await operator.run("prune", "--series", "manual");
    const outcome = { code: (await pinning).code, stays: (await bucket.snapshots()).includes(old) };
    expect(outcome).toEqual(step === "its tombstone" ? { code: 0, stays: true } : { code: 1, stays: false });
  },
);

test("a pin covers every copy, outlives the bus and a lagging listing, and holds off delete until unpin", async () => {
  const { bucket, proxy, services } = await start({ keep: 1 });
  const { operator, nats, inventory, nodes } = await services(servers.members);
  const [{ snapshot }] = (await operator.run("save")).results;
  await operator.run("save");
  expect(await operator.run("pin", snapshot)).toMatchObject({
    code: 0,
    results: [{ outcome: "pinned" }, { outcome: "pinned" }],
  });
  const pins = async () => (await inventory()).snapshots.map(({ pinned, copies }) => [pinned, copies.length]);
  expect(await pins()).toEqual([
    [true, 2],
    [false, 2],
  ]);

  proxy.fault = hideFromListings((key) => key.endsWith(".pin.json"));
  await nats.wipe();
  await expect.poll(pins).toEqual([
    [true, 2],
    [false, 2],
  ]);
  expect((await operator.run("prune", "--series", "on-demand")).results.map(({ reason }) => reason)).toEqual([
    "Pinned",
    "WithinCount",
    "Pinned",
    "WithinCount",
  ]);
  expect(await operator.run("delete", snapshot)).toMatchObject({ code: 1, error: { reason: "Pinned" } });

  expect(await operator.run("unpin", snapshot)).toMatchObject({ code: 0 });
  expect(await operator.run("prune", "--series", "on-demand")).toMatchObject({ code: 0 });
  expect([(await bucket.snapshots()).length, nodes[0].files().length, await pins()]).toEqual([1, 1, [[false, 2]]]);
});

test("a node whose clock is a year ahead is not latest and displaces nothing", async () => {
  const { bucket, host } = await start({ keep: 2 });
  const sound = await seed(bucket, daily(2, ["cp-2"], { revision: 1 }));
  for (let count = 0; count < 3; count++)
    expect(await host.run("save", "--series", "scheduled", shiftedClock(365 * DAY))).toMatchObject({ code: 0 });
  await host.run("prune", shiftedClock(365 * DAY));
  expect((await host.run("list")).snapshots.map((each) => each.sound)).toEqual([true, true, false, false]);
  expect((await host.run("list", "--latest", shiftedClock(365 * DAY))).snapshots).toMatchObject([{ name: sound[1] }]);
});

test("Kept: a clock that is a year ahead, from the start or after a jump, ages nothing in a directory", async () => {
  const world = testWorld();
  const settings = {
    node: "cp-1",
    etcd: { endpoint: servers.members[0].endpoint },
    destinations: { nas: { type: "directory", path: world.folder("nas") } },
    retention: { keep: 1 },
    reconcile: { grace: "1h" },
  };
  const host = new Host(world, merge(QUIET, settings));
  for (let count = 0; count < 2; count++) await host.run("save", "--series", "scheduled");
  const rescuer = new Host(world, merge(QUIET, settings, { node: "elsewhere" }));
  expect(await rescuer.run("prune", shiftedClock(365 * DAY))).toMatchObject({ code: 0 });
  expect((await rescuer.run("list")).snapshots).toHaveLength(2);

  using store = new DirectoryStore({ ...settings.destinations.nas, idleTimeout: 10_000 });
  using _ = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 365 * DAY);
  expect(Date.now() - store.nowMs()).toBeGreaterThan(364 * DAY);
});

test("the only copy is on a node that has gone: unreachable, not fresh, never latest", async () => {
  const { operator, agents, health } = await startSystem(testWorld(), {
    etcd: servers.members,
    settings: { health: { interval: "200ms", staleAfter: "3s" } },
  });
  await operator.run("save");
  await expect.poll(() => health.metric("backup_last_stored_timestamp_seconds")).toBeGreaterThan(0);
  await agents[0].stop("SIGKILL");
  await expect.poll(() => health.metric("backup_last_stored_timestamp_seconds")).toBeUndefined();
  expect((await operator.run("list")).snapshots).toMatchObject([{ copies: [{ state: "unreachable" }] }]);
  expect(await operator.run("list", "--latest")).toMatchObject({ code: 1, error: { reason: "NotFound" } });
});

test("a wiped etcd with the same ids pushes out no earlier backup, even once its revision has caught up", async () => {
  const { world, bucket, host } = await start({ keep: 1 });
  const [member] = await startEtcd(world);
  host.configure({ etcd: { endpoint: member.endpoint } });
  const saveAndPrune = async () => {
    const [{ snapshot }] = (await host.run("save", "--series", "scheduled")).results;
    await host.run("prune");
    return snapshot;
  };
  await member.fill(1);
  const precious = await saveAndPrune();
  await member.wipe();
  await member.launch().healthy();
  await saveAndPrune();
  expect(await host.run("list", "--latest")).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining(precious) },
  });
  await member.fill(2);
  await saveAndPrune();
  const newest = await saveAndPrune();
  expect([await bucket.snapshots(), host.files()]).toEqual([
    [precious, newest],
    [precious, newest],
  ]);
});

test("under Object Lock, prune says that it deleted nothing, and frees the object once it can", async () => {
  const { bucket, host } = await start({ keep: 1 }, { ObjectLockEnabledForBucket: true });
  const [held, expired] = await seed(bucket, daily(3));
  await bucket.send("PutObjectLegalHold", { Key: held, LegalHold: { Status: "ON" } });
  await bucket.send("PutObjectRetention", {
    Key: expired,
    Retention: { Mode: "COMPLIANCE", RetainUntilDate: new Date(Date.now() + 5000) },
  });
  const versions = async (Prefix) => (await bucket.send("ListObjectVersions", { Prefix })).Versions?.length ?? 0;
  await until("the lock to end", async () => (await host.run("prune")) && (await versions(expired)) === 0);
  expect(await host.run("prune")).toMatchObject({
    code: 3,
    results: [{ snapshot: held, outcome: "refused", reason: "ObjectLocked" }, { outcome: "kept" }],
  });
  expect(await bucket.snapshots()).toContain(held);

  await bucket.send("PutObjectLegalHold", { Key: held, LegalHold: { Status: "OFF" } });
  expect(await host.run("prune")).toMatchObject({
    code: 0,
    results: [{ outcome: "hidden", reason: "Versioned" }, { outcome: "kept" }],
  });
  expect(await versions(held)).toBe(1);
});

test("tombstones expire after history, but not another cluster's", async () => {
  const { bucket, host } = await start({ keep: 1 });
  const [old, kept] = await seed(bucket, daily(2));
  const theirs = ".metadata/x-cp-1-1700000000.tombstone.json";
  await bucket.put(
    theirs,
    JSON.stringify({
      version: 1,
      snapshot: "x-cp-1-1700000000",
      cluster: "other",
      at: new Date(Date.now() - HOUR),
      by: "x",
      reason: "Requested",
    }),
  );
  await host.run("prune");
  await host.run("prune");
  expect(await bucket.keys(`.metadata/${old}`)).toHaveLength(1);
  host.configure({ history: "1s" });
  await expect
    .poll(() => host.run("prune").then(() => bucket.keys()))
    .toEqual([`.metadata/${kept}.manifest.json`, theirs, kept]);
});
