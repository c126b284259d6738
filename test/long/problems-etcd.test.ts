// Each test spoils etcd's space, history or certificates, or its machine, and sees exactly one problem open and close.
import { copyFileSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exhaust, makeCertificates, saveOn, steerableClock } from "../harness/index.ts";
import { commandsOf, runAsPrinted, startLoneScene } from "../harness/problems.ts";
import { testWorld } from "../harness/vitest.ts";

const withQuota = (bytes) => ({ flags: [`--quota-backend-bytes=${bytes}`] });

async function compact(member) {
  const { header } = JSON.parse(await member.ctl("get", "/first", "-w", "json"));
  await member.ctl("compact", "--physical", String(header.revision));
}

test.each([
  {
    cause: "free space",
    fill: async (member) => {
      await member.fill(20);
      await member.ctl("del", "--prefix", "/fill/");
      await compact(member);
    },
  },
  {
    cause: "history",
    fill: async (member) => {
      for (let round = 0; round < 5; round++) await member.fill(4);
      await member.ctl("defrag");
    },
  },
  {
    cause: "live data",
    fill: async (member) => {
      await member.fill(20);
      await member.ctl("defrag");
    },
  },
])("the quota is nearly full of $cause", async ({ cause, fill }) => {
  const scene = await startLoneScene(testWorld(), {
    async prepare({ member }) {
      await fill(member);
      // How large the file gets depends on timing, so the quota is made to fit it.
      await member.process.stop();
      await member.launch().healthy();
      const [{ Status }] = JSON.parse(await member.ctl("endpoint", "status", "-w", "json"));
      await member.process.stop();
      Object.assign(member.options, withQuota(Math.round(Status.dbSize / 0.9)));
      await member.launch().healthy();
    },
  });
  const { host, member } = scene;
  const says = `of it is ${cause}`;
  const commands = commandsOf(await scene.opens({ id: "space", reason: "QuotaNearlyFull", severity: "warning", says }));
  if (cause === "live data") {
    await saveOn(host);
    expect(await runAsPrinted(host, commands.shift())).toContain("/fill");
    await member.ctl("del", "--prefix", "/fill/");
  }
  expect(commands).toHaveLength(1);
  await runAsPrinted(host, commands[0]);
  await scene.allClear();
});

test("etcd has raised NOSPACE", async () => {
  const scene = await startLoneScene(testWorld(), {
    etcd: withQuota(16e6),
    settings: { maintenance: { onNoSpace: "off" } },
    prepare: ({ member }) => exhaust(member),
  });
  const problem = await scene.opens({ id: "space", reason: "NoSpace", severity: "critical", says: "of it is history" });
  await runAsPrinted(scene.host, commandsOf(problem)[0]);
  await scene.member.fill(1);
  await scene.allClear();
});

test.each([
  { how: "as it was", flags: ["--no-bump-revision"], severity: "critical", says: "its revision fell" },
  { how: "with a raised revision", flags: ["--mark-compacted"], severity: "warning", says: "etcd was restored" },
])("a snapshot is restored $how", async ({ flags, severity, says }) => {
  const world = testWorld();
  const dataDir = join(world.dir, "restored");
  const scene = await startLoneScene(world, {
    async prepare({ host, member }) {
      const name = await saveOn(host);
      await member.fill(3);
      const cluster = ["--name", member.name, "--initial-cluster", `${member.name}=${member.peerUrl}`];
      expect(await host.run("restore", name, "--data-dir", dataDir, ...cluster, ...flags)).toMatchObject({ code: 0 });
    },
  });
  await scene.closes();
  await scene.member.stop();
  await Object.assign(scene.member, { dataDir }).launch().healthy();
  const problem = await scene.opens({ id: "data-lost", reason: "DataLost", severity, says });
  for (const command of commandsOf(problem)) await runAsPrinted(scene.host, command);
  await scene.allClear();
});

test("the certificates expire in two days, and are renewed", async () => {
  const world = testWorld();
  const [old, renewed] = [await makeCertificates(world), await makeCertificates(world, { days: 365 })];
  const scene = await startLoneScene(world, { etcd: { tls: old.files } });
  await scene.opens({ id: "certificates", reason: "CertificateExpiring", severity: "warning", says: "expires on" });
  await scene.member.stop();
  for (const [file, path] of Object.entries(old.files)) copyFileSync(renewed.files[file], path);
  await scene.member.launch().healthy();
  await scene.allClear();
});

test("a disk is near its reserve, which a restart does not repeat", async () => {
  const world = testWorld();
  const { bavail, bsize } = statfsSync(world.dir);
  const scene = await startLoneScene(world, {
    settings: { snapshot: { diskReserve: Math.round(0.95 * bavail * bsize) } },
  });
  await scene.opens({ id: "disk/cp-1", reason: "DiskNearlyFull", severity: "warning", says: "is held in reserve" });
  await scene.restart();
  await scene.restart({ snapshot: { diskReserve: "1MiB" } });
  await scene.allClear();
});

test("a node's clock jumps five minutes ahead", async () => {
  const world = testWorld();
  const clock = join(world.dir, "clock");
  const setClock = (aheadMs, flag = "r+") => writeFileSync(clock, String(aheadMs).padEnd(20), { flag });
  setClock(0, "w");
  const scene = await startLoneScene(world, { env: steerableClock(clock) });
  setClock(300_000);
  await scene.opens({ id: "clock", reason: "ClockSkew", severity: "warning", says: "cp-1 is 5m ahead of the bus's" });
  setClock(0);
  await scene.allClear();
});
