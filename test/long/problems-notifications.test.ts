// What a receiver hears across restarts, outages and replicas. The problem throughout is a disk that is too full.
import { join } from "node:path";
import { expect, test } from "vitest";
import { startWebhook } from "../harness/index.ts";
import { eventually, startScene } from "../harness/problems.ts";
import { testWorld } from "../harness/vitest.ts";

const LONG = 420_000;
const FULL = { id: "disk/cp-1", reason: "DiskNearlyFull", severity: "warning", says: "held in reserve" };

async function setReserve(scene, diskReserve) {
  await scene.agents[0].stop();
  scene.agents[0] = await scene.host.configure({ snapshot: { diskReserve } }).serve("agent");
}
const fill = (scene) => setReserve(scene, 1e15);
const empty = (scene) => setReserve(scene, "1MiB");

test(
  "nothing is repeated by a health service that restarts, with or without its disk or the bus",
  { timeout: LONG },
  async () => {
    const world = testWorld();
    // The short outages of the bus here are to be no problem of their own.
    const scene = await startScene(world, { settings: { health: { staleAfter: "2m" } } });
    const { nats, control } = scene;
    await fill(scene);
    await scene.opens(FULL);

    /** A receiver that is new to each life shows that it has got as far as sending. */
    async function restart(life, meanwhile) {
      const newcomer = await startWebhook(world);
      await scene.health.stop();
      await meanwhile();
      control.configure({ notifications: { [life]: { url: newcomer.url, after: "0s" } } });
      scene.health = await control.serve("health", { probe: "livez" });
      await eventually(() => expect(newcomer.bodies.map(({ id }) => id)).toEqual([scene.webhook.bodies[0].id]));
      expect(scene.webhook.heard()).toEqual(["opened DiskNearlyFull"]);
    }
    await restart("new-disk", () => control.configure({ stateDir: world.folder("state") }));
    await restart("no-bus", () => nats.stop());
    await restart("empty-bus", () => nats.wipe());
    await empty(scene);
    await scene.allClear({ isBusWiped: true });
  },
);

test(
  "of two replicas one sends, until the receiver accepts, and the other takes over; names stay text, and URLs secret",
  { timeout: LONG },
  async () => {
    const world = testWorld();
    const [slack, patient] = [await startWebhook(world), await startWebhook(world)];
    const scene = await startScene(world, {
      settings: {
        log: { level: "debug" },
        snapshot: { dir: join(world.dir, "<!channel> @here <https:x.test|click> & co") },
        notifications: {
          slack: { url: slack.url, format: "slack", after: "0s" },
          patient: { url: patient.url, after: "1h" },
        },
      },
    });
    const replicas = [scene.health, await scene.hostWith({ node: "second" }).serve("health")];
    slack.status = 503;
    await fill(scene);
    await scene.opens(FULL);
    await eventually(() => expect(slack.refused).toBeGreaterThan(1));
    const sender = replicas.find(({ stderr }) => stderr.includes("cannot notify slack"));
    expect(await sender.metric('notifications_unsent{receiver="slack"')).toBe(1);
    slack.status = 200;
    await eventually(() => expect(slack.bodies).toHaveLength(1));
    expect(slack.bodies[0].text).toMatch(/^Warning in etcd cluster test: DiskNearlyFull\n/);
    expect(slack.bodies[0].text).toContain("&lt;!channel&gt; @\u2060here &lt;https:x.test|click&gt; &amp; co");

    scene.health = replicas.find((each) => each !== sender);
    await eventually(async () => expect(await scene.health.metric('notifications_unsent{receiver="slack"')).toBe(0));
    await sender.stop("SIGKILL");
    await empty(scene);
    await scene.allClear();
    await eventually(() => expect(slack.bodies.map(({ text }) => text.split(" ")[0])).toEqual(["Warning", "Resolved"]));
    expect(patient.bodies).toEqual([]);

    const routes = ["/metrics", "/api/v1/status", "/api/v1/overview"].map((path) => scene.health.text(path));
    const commands = ["config", "status", "events", "doctor"].map((command) => scene.host.text([command]));
    const logs = [...replicas, scene.reconciler, ...scene.agents].map(({ stderr }) => stderr);
    expect(JSON.stringify([await Promise.all([...routes, ...commands]), logs])).not.toContain("s3cr3t");
  },
);
