// History beside the release, and from the services.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  Host,
  HOUR,
  merge,
  QUIET,
  releaseCommand,
  shiftedClock,
  startEtcd,
  startMinio,
  startSystem,
  until,
} from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

const RELEASE = await releaseCommand();

test("the release neither lists nor deletes history, and the report counts what the release did", async () => {
  const world = testWorld();
  const [[member], bucket] = await Promise.all([
    startEtcd(world),
    startMinio(world).then((store) => store.newBucket()),
  ]);
  const settings = merge(QUIET, { etcd: { endpoint: member.endpoint }, s3: { ...bucket.settings, folder: "prod" } });
  const current = new Host(world, { ...settings, node: "cp-1" });
  const release = Object.assign(new Host(world, { ...settings, node: "cp-2" }), { command: RELEASE });
  const names = [];
  for (const host of [release, release, current]) names.push((await host.run("save")).results[0].snapshot);
  await release.run("delete", names[0]);
  await release.run("pin", names[1]);
  await release.run("verify", names[1], "--drill");

  const files = await bucket.keys("prod/.metadata/history.");
  expect(files).toHaveLength(1);
  for (const args of [[], [`s3://${bucket.name}`]])
    expect((await release.run("list", ...args)).snapshots.map(({ name }) => name)).toEqual(names.slice(1));
  expect(await current.run("report")).toMatchObject({
    snapshots: { stored: 3 },
    deletions: [{ snapshot: names[0], reason: "Requested", fromMetadata: true }],
    pins: [{ snapshot: names[1] }],
    drills: [{ snapshot: names[1], ok: true, seconds: null }],
    warnings: [{ reason: "BeforeHistory" }],
  });
  expect(await release.run("prune", { ETCDWARD_HISTORY: "1s" })).toMatchObject({ code: 0 });
  expect(await bucket.keys("prod/.metadata/history.")).toEqual(files);
});

test("twelve slots that pass while the agent is down are one event and one record, with the bus down too", async () => {
  const world = testWorld();
  const [[member], store] = await Promise.all([startEtcd(world), startMinio(world)]);
  const bucket = await store.newBucket();
  const settings = { s3: bucket.settings, reconcile: { grace: "0s" } };
  const { nats, hostWith, operator } = await startSystem(world, { etcd: [], settings });
  const etcd = { endpoint: member.endpoint };
  const node = hostWith({ node: "cp-1", etcd, snapshot: { schedule: "0 * * * *" } });
  const lastMs = Math.floor(Date.now() / HOUR) * HOUR - HOUR;
  const serveAt = (atMs) => node.serve("agent", { probe: "livez", env: shiftedClock(atMs - Date.now()) });
  const before = await serveAt(lastMs - 11.5 * HOUR);
  await until("the schedule's state", () => existsSync(join(node.settings.stateDir, "schedule.json")));
  await Promise.all([before.stop(), nats.stop()]);

  await serveAt(lastMs + 0.5 * HOUR);
  const [firstSlot, lastSlot] = [lastMs - 11 * HOUR, lastMs].map((ms) => new Date(ms).toISOString());
  const missed = { node: "cp-1", slots: 12, firstSlot, lastSlot };
  await expect
    .poll(() => operator.run("report"))
    .toMatchObject({ snapshots: { stored: 1, missedSlots: 12 }, missed: [missed], warnings: [] });
  await nats.start();
  await expect.poll(() => operator.events("schedule.missed")).toMatchObject([{ data: missed }]);

  const [snapshot] = await bucket.snapshots();
  await until("the reconciler", async () => (await operator.run("pin", snapshot, "--reason", "audit")).code === 0);
  await operator.run("unpin", snapshot);
  await operator.run("delete", snapshot);
  expect((await operator.events()).filter(({ type }) => type.endsWith("pinned"))).toMatchObject([
    { type: "io.etcdward.snapshot.pinned", data: { snapshot, node: "cp-1", reason: "audit" } },
    { type: "io.etcdward.snapshot.unpinned", data: { snapshot } },
  ]);
  await expect
    .poll(() => operator.run("report"))
    .toMatchObject({ pins: [{}, {}], deletions: [{ snapshot, destinations: ["local", "s3"] }], warnings: [] });
});
