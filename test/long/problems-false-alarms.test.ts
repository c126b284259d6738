// The inventory trails the agents' reports. With snapshots only on a node's disk, that must not read as a missed backup.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { firstPass, Host, merge, QUIET, saveOn, startEtcd, startNats, until } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

/** A node with a snapshot for its last slot, whose agent is not running. The other services look only every 5 s. */
async function startWithoutAgent() {
  const world = testWorld();
  const [[member], nats] = await Promise.all([startEtcd(world, {}), startNats(world, {})]);
  const shared = merge(QUIET, { snapshot: { schedule: "@yearly", overdueAfter: "1s" }, health: { staleAfter: "1m" } });
  const node = new Host(world, merge(shared, { node: member.name, etcd: { endpoint: member.endpoint } }));
  await saveOn(node);
  mkdirSync(node.settings.stateDir, { recursive: true });
  const schedule = { version: 1, sinceMs: 1, afterMs: Date.now(), recentMs: [] };
  writeFileSync(join(node.settings.stateDir, "schedule.json"), JSON.stringify(schedule));

  const bus = { nats: { servers: [nats.url] } };
  node.configure({ ...bus, health: { interval: "200ms" } });
  const control = new Host(world, merge(shared, bus, { node: "control", health: { interval: "5s" } }));
  const [health] = await Promise.all([control.serve("health"), control.serve("reconciler")]);
  await firstPass(health);
  const backupIs = (what, check) => until(what, async () => check((await health.json("/api/v1/status")).backup));
  const alarms = async () => (await control.events("problem.opened")).filter(({ data }) => data.id === "backup");
  return { node, control, backupIs, alarms };
}

test("an agent that first reports after the first pass is not overdue while its disk is unread", async () => {
  const { node, backupIs, alarms } = await startWithoutAgent();
  await node.serve("agent");
  expect(await node.run("status")).toMatchObject({ backup: { overdue: false } });
  await backupIs("on time", ({ lastStoredAt }) => lastStoredAt);
  expect(await alarms()).toEqual([]);
});

test("an agent that comes back is not overdue by what was judged while it was away", async () => {
  const { node, control, backupIs, alarms } = await startWithoutAgent();
  const agent = await node.serve("agent");
  await backupIs("on time", ({ lastStoredAt }) => lastStoredAt);
  await agent.stop();
  await backupIs("out of reach", ({ overdue }) => overdue);
  await node.serve("agent");
  await backupIs("on time again", ({ lastStoredAt }) => lastStoredAt);
  expect(await alarms()).toEqual([]);
  expect(await control.run("status")).toMatchObject({ code: 0 });
});
