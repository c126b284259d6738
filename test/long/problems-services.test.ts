// Each test breaks the bus or one of the services, and sees exactly one problem open and close.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { saveOn, until } from "../harness/index.ts";
import { eventually, serveAsPrinted, startScene } from "../harness/problems.ts";
import { testWorld } from "../harness/vitest.ts";

const LONG = 420_000;

test(
  "the reconciler dies; then the bus does, which is told without it, and once across a restart",
  { timeout: LONG },
  async () => {
    const scene = await startScene(testWorld());
    const { nats, control } = scene;
    await scene.reconciler.stop("SIGKILL");
    const problem = await scene.opens({
      id: "reconciler",
      reason: "NoReconciler",
      severity: "warning",
      says: "No reconciler",
    });
    await serveAsPrinted(control, problem);
    await scene.allClear();

    await nats.stop();
    const down = await scene.opens(
      { id: "bus", reason: "BusDown", severity: "warning", says: nats.url },
      { isDirect: true },
    );
    await scene.health.stop();
    scene.health = await control.serve("health", { probe: "livez" });
    await eventually(async () => expect(await scene.listed()).toMatchObject([{ id: "bus", since: down.since }]));
    await nats.start();
    await scene.allClear();
  },
);

test("the bus refuses something to each service, the record of notifications among it", { timeout: LONG }, async () => {
  const world = testWorld();
  const [file, login] = [join(world.dir, "nats.conf"), { user: "all", password: "test" }];
  const deny = (...subjects) => {
    const users = [{ ...login, permissions: { publish: { allow: [">"], deny: ["nothing", ...subjects] } } }];
    writeFileSync(file, JSON.stringify({ authorization: { users } }));
  };
  deny();
  const scene = await startScene(world, { bus: { flags: ["--config", file] }, settings: { nats: login } });
  const restartBus = () => scene.nats.stop("SIGTERM").then(scene.nats.start);
  deny("$JS.ACK.>", "$KV.*.notified", "etcdward.v1.test.event.*.snapshot.>");
  await restartBus();
  await scene.health.until("it was refused", () => scene.health.stderr.includes("BusAccessDenied"));
  await saveOn(scene.host, "--direct");
  const says = /^(?=.*the health service)(?=.*the reconciler)(?=.*the agent of cp-1).*does not let user "all" publish/;
  await scene.opens({ id: "bus", reason: "BusRefusing", severity: "warning", says });
  deny();
  await restartBus();
  await scene.allClear();
});

test("after a long stop of everything, the services that start last are no problem", { timeout: LONG }, async () => {
  const scene = await startScene(testWorld());
  const { control, host } = scene;
  await Promise.all([scene.health, scene.reconciler, ...scene.agents].map((each) => each.stop("SIGKILL")));
  await eventually(async () => expect((await host.run("status")).problems).toHaveLength(2));
  scene.health = await control.serve("health");
  await Promise.all([control.serve("reconciler"), host.serve("agent")]);
  await scene.allClear();
});

test("two agents share a name: the node is never ready, whichever member dies", { timeout: LONG }, async () => {
  const scene = await startScene(testWorld(), { etcd: { size: 3 }, settings: { health: { staleAfter: "30s" } } });
  const { members, nodes, agents, health } = scene;
  await scene.closes();
  const ownFolder = join(nodes[2].dir, "twin");
  const twin = scene.hostWith({ node: "cp-2", stateDir: ownFolder, etcd: { endpoint: members[2].endpoint } });
  const running = await twin.serve("agent", { probe: "livez" });
  await scene.opens({ id: "node/cp-2", reason: "DuplicateNode", severity: "critical", says: "two agents" });

  // For less than the time that a restart may take, and many turns of the two agents.
  await members[2].stop();
  const verdicts = [];
  await until("thirty looks", async () => {
    const { members: judged } = await health.json("/api/v1/status");
    return verdicts.push(judged.find(({ node }) => node === "cp-2").ready) >= 30;
  });
  expect(verdicts).not.toContain(true);
  await members[2].launch().healthy();
  expect((await agents[1].get("/readyz")).status).toBe(503);
  await running.stop();
  await scene.allClear();
});
