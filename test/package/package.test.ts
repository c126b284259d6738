import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Host, merge, QUIET, restoreWithStockTools, ROOT, startEtcd } from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";
import { gitUrl, installGlobally, pack } from "./installing.ts";

const shared = sharedServers({
  member: async (world) => (await startEtcd(world))[0],
  packed: async (world) => installGlobally(world, await pack(world), "--offline"),
});

/** A host whose commands run in its own folder, with the installed `etcdward` found on PATH. */
function hostWith(world, { bin }, settings = {}) {
  const host = new Host(world, merge(QUIET, { node: "cp-1", etcd: { endpoint: shared.member.endpoint } }, settings));
  world.env.PATH = `${bin}:${world.env.PATH}`;
  host.command = ["/bin/sh", "-c", 'cd "$0" && exec etcdward "$@"', host.dir];
  return host;
}

async function expectWorkingSave(world, installed) {
  const host = hostWith(world, installed);
  const saved = await host.run("save");
  expect(saved).toMatchObject({ code: 0, results: [{ outcome: "stored" }] });
  expect((await restoreWithStockTools(world, join(host.snapshotDir, saved.results[0].snapshot))).revision).toBe(2);
}

async function expectWorkingContracts(world, { lib }) {
  const subscriber = join(lib, "subscriber.mts");
  cpSync(join(import.meta.dirname, "subscriber.mts"), subscriber);
  expect(JSON.parse(await world.must("node", [subscriber]))).toEqual({
    subject: "etcdward.v1.prod.event.>",
    known: false,
    same: true,
  });
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "es2022", types: [] };
  writeFileSync(join(lib, "tsconfig.json"), JSON.stringify({ compilerOptions, files: [subscriber] }));
  const checked = await world.run(join(ROOT, "node_modules/.bin/tsc"), ["--project", lib]);
  expect(checked).toMatchObject({ code: 0, stdout: "" });
}

test("the tarball installs offline, saves, and gives subscribers typed contracts", async () => {
  const world = testWorld();
  await expectWorkingSave(world, shared.packed);
  await expectWorkingContracts(world, shared.packed);
});

test("so does a git URL, with no further flag", async () => {
  const world = testWorld();
  const installed = await installGlobally(world, await gitUrl(world));
  await expectWorkingSave(world, installed);
  await expectWorkingContracts(world, installed);
}, 600_000);

test.each(["20.19.0", "24.4.1"])("Node %s is refused in one line", async (version) => {
  const pretend = `data:text/javascript,Object.defineProperty(process.versions, "node", { value: "${version}" })`;
  const { code, stderr } = await testWorld().run("node", ["--import", pretend, join(shared.packed.bin, "etcdward")]);
  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`^error: etcdward needs Node.js 24.5 or later, .* is ${version}\n$`));
});

test("the systemd unit's command line starts a service that the CLI finds, and SIGTERM stops it", async () => {
  const world = testWorld();
  const unit = readFileSync(join(shared.packed.home, "deploy/systemd/etcdward.service"), "utf8");
  const [command, ...args] = /^ExecStart=(.*)$/m.exec(unit)[1].split(" ");
  const listen = `127.0.0.1:${await world.port()}`;
  const host = hostWith(world, shared.packed, { http: { listen } });
  const service = world.start(command, args, { ETCDWARD_CONFIG: host.configFile });
  await service.until("it was ready", async () => (await fetch(`http://${listen}/readyz`)).ok);

  expect(await host.run("save")).toMatchObject({ code: 0 });
  await expect.poll(() => host.events("snapshot")).not.toEqual([]);
  expect(await service.stop()).toBe(0);
});
