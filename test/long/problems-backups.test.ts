// Each test spoils a destination, a copy or a drill, and sees exactly one problem open and close.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  DOWN,
  latestOn,
  makeAgeKey,
  saveOn,
  startMinio,
  startS3Proxy,
  until,
  UP,
  withByteFlipped,
} from "../harness/index.ts";
import { commandsOf, eventually, runAsPrinted, startLoneScene } from "../harness/problems.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio });
const S3_DOWN = { id: "destination/s3", reason: "DestinationFailing", severity: "warning" };
const WITHIN_A_MINUTE = { timeout: 60_000 };

async function startWithBucket() {
  const world = testWorld();
  const [bucket, proxy] = [await servers.store.newBucket(), await startS3Proxy(world, servers.store)];
  const scene = await startLoneScene(world, { settings: { s3: { ...bucket.settings, endpoint: proxy.endpoint } } });
  return Object.assign(scene, { bucket, proxy });
}

test("S3 is down through several saves and passes: one message, with what waits, and one all-clear", async () => {
  const scene = await startWithBucket();
  const { host, proxy, bucket, webhook } = scene;
  proxy.fault = DOWN;
  const names = [await saveOn(host)];
  await scene.opens({ ...S3_DOWN, says: /unreachable since \d\d:\d\d UTC: .* 1 snapshot is waiting\.$/ });
  expect(webhook.bodies[0].data.message).toContain("1 snapshot is waiting");
  for (let more = 0; more < 2; more++) {
    names.push(await saveOn(host, "--force"));
    expect(await host.run("reconcile")).toMatchObject({ code: 1 });
  }
  await eventually(async () => expect((await host.text(["status"])).stdout).toContain("3 snapshots are waiting"));

  proxy.fault = UP;
  await scene.closes(WITHIN_A_MINUTE);
  await eventually(async () => expect(await bucket.snapshots()).toEqual(names));
  await scene.allClear();
});

test("`reconcile` fails and S3 is back: the problem is gone within a minute, from `list --latest` too", async () => {
  const scene = await startWithBucket();
  const { host, proxy } = scene;
  const name = await saveOn(host);
  proxy.fault = DOWN;
  expect(await host.run("reconcile")).toMatchObject({ code: 1 });
  await scene.opens({ ...S3_DOWN, says: "has been unreachable since" });
  proxy.fault = UP;
  await scene.closes(WITHIN_A_MINUTE);
  expect(await latestOn(host)).toBe(name);
  await scene.allClear();
});

test("the backup is overdue, since the last slot's snapshot was deleted", async () => {
  let name;
  const scene = await startLoneScene(testWorld(), {
    settings: { snapshot: { schedule: "@yearly", overdueAfter: "1s" } },
    async prepare({ host }) {
      name = await saveOn(host);
      const kept = { version: 1, sinceMs: 1, afterMs: Date.now(), recentMs: [] };
      mkdirSync(host.settings.stateDir, { recursive: true });
      writeFileSync(join(host.settings.stateDir, "schedule.json"), JSON.stringify(kept));
    },
  });
  await scene.closes();
  expect(await scene.host.run("delete", name)).toMatchObject({ code: 0 });
  const says = "there is no sound snapshot";
  const problem = await scene.opens({ id: "backup", reason: "BackupOverdue", severity: "critical", says });
  await runAsPrinted(scene.host, commandsOf(problem)[0]);
  await scene.allClear();
});

test.each([
  { whole: "in another destination", places: ["nas", "spare"], damaged: "nas", remedy: ["etcdward copy"] },
  { whole: "only on the node", places: ["nas"], damaged: "nas", remedy: ["etcdward copy"] },
  { whole: "only in a destination", places: ["nas"], damaged: "local/cp-1", remedy: ["rm"] },
  {
    whole: "nowhere",
    places: [],
    damaged: "local/cp-1",
    remedy: ["etcdward save", "etcdward unpin", "etcdward delete"],
  },
])("a copy is damaged, and the snapshot is whole $whole", async ({ places, damaged, remedy }) => {
  const world = testWorld();
  const destinations = Object.fromEntries(
    places.map((name) => [name, { type: "directory", path: world.folder(name) }]),
  );
  // A path that a shell would split.
  const scene = await startLoneScene(world, {
    settings: { destinations, snapshot: { dir: world.folder("it's 100% mine") } },
  });
  const { host } = scene;
  const name = await saveOn(host);
  if (places.length === 0) expect(await host.run("pin", name)).toMatchObject({ code: 0 });
  const path = join(destinations[damaged]?.path ?? host.snapshotDir, name);
  writeFileSync(path, withByteFlipped(path));
  expect(await host.run("verify", name)).toMatchObject({ code: 3 });

  const commands = commandsOf(
    await scene.opens({ id: `damage/${damaged}`, reason: "DamagedCopy", severity: "warning", says: name }),
  );
  expect(commands).toEqual(remedy.map((start) => expect.stringMatching(`^${start}`)));
  for (const command of commands) await runAsPrinted(host, command);
  await scene.allClear();
  expect(await host.run("verify", "latest")).toMatchObject({ code: 0 });
});

test("a drill cannot run, for want of the key", async () => {
  const world = testWorld();
  const key = await makeAgeKey(world);
  const scene = await startLoneScene(world, {
    settings: {
      destinations: { nas: { type: "directory", path: world.folder("nas") } },
      encryption: { recipients: [key.recipient] },
      drill: { schedule: "@every 5s" },
    },
  });
  await saveOn(scene.host);
  const problem = await scene.opens({
    id: "drill",
    reason: "DrillFailed",
    severity: "warning",
    says: "could not run on cp-1",
  });
  expect(problem.remedy).toContain("encryption.identityFile");
  await scene.restart({ encryption: { identityFile: key.file } });
  await runAsPrinted(scene.host, commandsOf(problem).at(-1));
  await scene.allClear();
});

test("a drill is overdue, since its slot passed while no agent ran", async () => {
  const scene = await startLoneScene(testWorld(), {
    async prepare({ host }) {
      await saveOn(host);
      const { provenAt } = await host.run("verify", "latest", "--drill");
      const slot = new Date(Date.parse(provenAt) + 1000);
      const schedule = `${slot.getUTCSeconds()} ${slot.getUTCMinutes()} ${slot.getUTCHours()} * * *`;
      host.configure({ drill: { schedule }, snapshot: { overdueAfter: "1s" } });
      await until("the slot to pass", () => Date.now() > slot.getTime());
    },
  });
  const problem = await scene.opens({
    id: "drill",
    reason: "DrillOverdue",
    severity: "warning",
    says: "the last one passed at",
  });
  await runAsPrinted(scene.host, commandsOf(problem)[0]);
  await scene.allClear();
});
