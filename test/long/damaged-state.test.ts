// No damaged file in stateDir strands work or stops a command.
import { readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Host, merge, QUICK, QUIET, shiftedClock, startEtcd, startSystem, until } from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ members: startEtcd });

const DAMAGE = {
  "cut short": (path) => truncateSync(path, statSync(path).size >> 1),
  emptied: (path) => truncateSync(path, 0),
  "filled with junk": (path) => writeFileSync(path, Buffer.alloc(5000, "\xff\x00junk{", "latin1")),
};
const junk = DAMAGE["filled with junk"];

const newHost = (settings = {}) =>
  new Host(
    testWorld(),
    merge(QUIET, QUICK, { node: "cp-1", etcd: { endpoint: servers.members[0].endpoint } }, settings),
  );
const inState = (host, name) => join(host.settings.stateDir, name);

/** Every file but the snapshots and what is stored about them, which have tests of their own. */
function damageState(host, damage, spared = /^$/) {
  const names = readdirSync(host.settings.stateDir, { recursive: true, encoding: "utf8" }).filter(
    (name) => !/^(snapshots|metadata|tombstones)\/|-part$/.test(name) && !spared.test(name),
  );
  for (const path of names.map((name) => inState(host, name)))
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) damage(path);
}

async function expectCommandsToWork(host) {
  for (const command of ["status", "list", "prune", "defrag --force"])
    await expect.poll(async () => [command, (await host.run(...command.split(" "))).code]).toEqual([command, 0]);
}

const saveAs = async (host, id) => {
  const { code, results } = await host.run("save", "--force", "--request-id", id);
  return [code, results?.[0].snapshot];
};

test("Once: without services, a repeated request finds its snapshot however the state was damaged", async () => {
  const host = newHost();
  const first = await saveAs(host, "nightly");
  for (const [how, damage] of Object.entries(DAMAGE)) {
    damageState(host, damage);
    expect(await saveAs(host, "nightly"), how).toEqual([0, first[1]]);
  }
  damageState(host, junk);
  writeFileSync(inState(host, "standalone.json"), '{"version":1,"clus');
  expect((await saveAs(host, "another"))[0]).toBe(0);
  expect(host.files()).toHaveLength(2);
  await expectCommandsToWork(host);
});

test("a standalone mends what is damaged while it runs, and starts on what was damaged after its death", async () => {
  const host = newHost();
  const standalone = await host.serve("standalone");
  const first = await saveAs(host, "nightly");
  const mended = () => ["standalone.json", "identity.json"].map((name) => readFileSync(inState(host, name), "utf8"));
  const whoIs = (texts) => texts.map((text) => ({ ...JSON.parse(text), raftIndex: 0 }));
  const before = whoIs(mended());
  for (const [how, damage] of Object.entries(DAMAGE)) {
    damageState(host, damage, /^nats\/jetstream/);
    // Only the bus has events.
    expect((await host.text(["events"])).code, how).toBe(0);
    await expect.poll(() => whoIs(mended())).toEqual(before);
    expect(await saveAs(host, "nightly"), how).toEqual(first);
  }
  await expectCommandsToWork(host);

  await standalone.stop("SIGKILL");
  damageState(host, junk);
  expect((await host.run("list")).snapshots).toHaveLength(1);
  await host.serve("standalone");
  expect(await saveAs(host, "nightly")).toEqual(first);
  await expectCommandsToWork(host);
  await expect.poll(async () => (await host.run("list")).snapshots.length).toBe(1);
});

test("a damaged schedule costs no catch-up, and repeats no slot", async () => {
  const host = newHost({ snapshot: { schedule: "@hourly" } });
  const serveAt = (time) => host.serve("agent", { env: shiftedClock(Date.parse(time) - Date.now()) });
  await (await serveAt("2026-06-01T00:10Z")).stop();
  for (const time of ["01:10", "01:20", "05:10"]) {
    const agent = await serveAt(`2026-06-01T${time}Z`);
    const slot = `2026-06-01T${time.slice(0, 2)}:00Z`;
    const handled = () => JSON.parse(readFileSync(inState(host, "schedule.json"), "utf8")).afterMs;
    await until(`the slot of ${time}`, () => handled() === Date.parse(slot), 20_000);
    await agent.stop();
    junk(inState(host, "schedule.json"));
  }
  expect(host.files()).toHaveLength(2);
});

test("an agent that lost a request to defragment with its state is asked again, and its events flow", async () => {
  const { operator, nodes, agents, reconciler, control } = await startSystem(testWorld(), {
    etcd: { size: 2 },
    settings: QUICK,
  });
  await reconciler.stop();
  const rolling = operator.start(["defrag", "--force", "--node", "cp-1"]);
  await until("the request", () => readFileSync(inState(nodes[0], "maintenance.json"), "utf8").includes("Requested"));
  await agents[0].stop("SIGKILL");
  expect((await nodes[0].run("save", "--direct")).code).toBe(0);
  damageState(nodes[0], junk);
  await Promise.all([nodes[0].serve("agent"), control.serve("reconciler")]);
  await until("the command to end", () => !rolling.running, 40_000);
  expect(await rolling.exited).toBe(0);
  await expect.poll(async () => (await operator.events("maintenance.finished")).length).toBe(1);
  await expect.poll(async () => (await operator.run("list")).snapshots.length).toBe(1);
});
