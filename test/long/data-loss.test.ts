import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Host, merge, QUIET, startEtcd, startSystem, startWebhook } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

const QUICK = { health: { interval: "300ms", staleAfter: "10s" } };
const LOST = [{ id: "data-lost", reason: "DataLost", severity: "critical" }];

async function wipeAll(members) {
  await Promise.all(members.map((member) => member.wipe()));
  await Promise.all(members.map((member) => member.launch().healthy()));
}

test("a wiped cluster is DataLost and sends no heartbeat until a person acknowledges it", async () => {
  const world = testWorld();
  const [monitor, webhook] = [await startWebhook(world), await startWebhook(world)];
  const { members, nodes, agents, operator, health } = await startSystem(world, {
    etcd: { size: 3 },
    settings: merge(QUICK, {
      snapshot: { heartbeatUrl: monitor.url },
      notifications: { ops: { url: webhook.url, after: "0s" } },
    }),
  });
  const problems = async () => (await health.json("/api/v1/status")).problems;
  await operator.run("save", "--node", "cp-1");
  await expect.poll(() => monitor.bodies.length).toBe(1);

  await wipeAll(members);
  await expect.poll(problems).toMatchObject(LOST);
  // Writing past the old revision and restarting an agent both change nothing.
  for (const key of ["a", "b", "c"]) await members[0].ctl("put", key, "new");
  await agents[0].stop("SIGKILL");
  const agent = await nodes[0].serve("agent");
  await operator.run("save", "--node", "cp-1");
  await expect.poll(() => agent.stderr).toContain("no heartbeat is sent");
  expect(monitor.bodies).toHaveLength(1);
  for (const status of [await operator.run("status"), await nodes[1].run("status", "--direct")])
    expect(status).toMatchObject({ code: 3, healthy: false, problems: LOST });

  expect(await operator.run("acknowledge", "nothing")).toMatchObject({ code: 1, error: { reason: "UnknownProblem" } });
  expect(await operator.run("acknowledge", "data-lost", "--dry-run")).toMatchObject({ code: 0, acknowledged: false });
  expect(await problems()).toMatchObject(LOST);
  expect(await operator.run("acknowledge", "data-lost")).toMatchObject({ code: 0, acknowledged: true });
  expect(await operator.run("status")).toMatchObject({ code: 0, problems: [] });
  await operator.run("save", "--node", "cp-1");
  await expect.poll(() => monitor.bodies.length).toBe(2);
  await expect.poll(webhook.heard).toEqual(["opened DataLost", "closed DataLost"]);
  expect((await operator.events("problem.")).map(({ id }) => id)).toEqual(webhook.bodies.map(({ id }) => id));
});

test("a machine that lost its state with its member learns of the loss from the snapshots", async () => {
  const world = testWorld();
  const members = await startEtcd(world);
  const settings = merge(QUICK, { destinations: { nas: { type: "directory", path: world.folder("nas") } } });
  const host = new Host(world, merge(QUIET, settings, { node: "cp-1", etcd: { endpoint: members[0].endpoint } }));
  await host.run("save");
  await wipeAll(members);
  rmSync(host.settings.stateDir, { recursive: true });

  const { operator } = await startSystem(world, { etcd: members, settings });
  await expect.poll(() => operator.run("status")).toMatchObject({ code: 3, problems: LOST });
  // Without an agent too, and a backup of the empty cluster does not hide it.
  await host.run("save");
  expect(await host.run("status")).toMatchObject({ code: 3, problems: LOST });
  expect(await host.run("acknowledge", "data-lost")).toMatchObject({ code: 0, nodes: ["cp-1"] });
  expect(await host.run("status")).toMatchObject({ code: 0, problems: [] });
});
