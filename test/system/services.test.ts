import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { Host, merge, QUIET, startEtcd, startSystem, until } from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ members: startEtcd });

test("standalone runs everything on a private bus that the CLI finds, and that dies with it", async () => {
  const host = new Host(testWorld(), merge(QUIET, { etcd: { endpoint: servers.members[0].endpoint } }));
  let standalone = await host.serve("standalone");
  const [{ snapshot }] = (await host.run("save")).results;
  expect(await (await standalone.get("/api/v1/snapshots")).json()).toMatchObject({ snapshots: [{ name: snapshot }] });
  expect(await (await standalone.get("/")).text()).toContain("<title>etcdward</title>");
  expect(await host.run("serve", "standalone")).toMatchObject({ code: 1, error: { reason: "AlreadyRunning" } });

  const { server } = standalone.logs().find((line) => line.server);
  await standalone.stop("SIGKILL");
  const isRefused = () =>
    fetch(`http://${server}`).then(
      () => false,
      (error) => error.cause?.code === "ECONNREFUSED",
    );
  await until("the private bus to stop", isRefused);
  expect(await host.run("save")).toMatchObject({ code: 0 });

  standalone = await host.serve("standalone");
  await expect.poll(async () => (await host.events("snapshot.saved")).length).toBe(2);
  expect(await standalone.stop()).toBe(0);
});

test("every service answers its probes and metrics, is read-only, and stops cleanly while the bus is frozen", async () => {
  const world = testWorld();
  const { agents, reconciler, health } = await startSystem(world, { etcd: servers.members });
  const services = [agents[0], reconciler, health];
  for (const service of services) {
    expect(await (await service.get("/livez")).text()).toBe("ok\n");
    expect(await (await service.get("/readyz?verbose&exclude=bus")).text()).toMatch(
      /^\[\+\]running ok\n.*\[\+\]bus excluded: ok\n(.*\n)?ok\n$/s,
    );
    expect(await service.metric("process_resident_memory_bytes")).toBeGreaterThan(0);
    expect((await fetch(`${service.url}/livez`, { method: "POST" })).status).toBe(405);
  }
  [...world.processes].find(({ name }) => name.startsWith("nats-server")).signal("SIGSTOP");
  expect(await Promise.all(services.map((service) => service.stop()))).toEqual([0, 0, 0]);
  for (const service of services) expect([service.stdout, service.logs().at(-1).msg]).toEqual(["", "stopped"]);
});

test("an agent says so when another has its name, and a broken snapshot folder is not blamed on the bus", async () => {
  const { hostWith, agents, nodes, operator } = await startSystem(testWorld(), {
    etcd: servers.members,
    settings: { health: { interval: "200ms" } },
  });
  const twin = await hostWith({ node: "cp-1" }).serve("agent", { probe: "livez" });
  await expect.poll(async () => (await agents[0].get("/readyz")).text()).toContain("DuplicateNode");
  await twin.stop();
  await expect.poll(async () => (await agents[0].get("/readyz")).status).toBe(200);

  symlinkSync(nodes[0].snapshotDir, nodes[0].snapshotDir);
  expect(await operator.run("save")).toMatchObject({ code: 1, error: { reason: "BadPath" } });
  expect(agents[0].stderr).not.toContain("BusUnreachable");
});
