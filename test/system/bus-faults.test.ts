// What reaches people through the bus when it, or a node, is in trouble. The tests share one system, and go in order.
import { once } from "node:events";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { busNames } from "@etcdward/contracts";
import { expect, test } from "vitest";
import { firstPass, QUIET, ROOT, startMinio, startSystem, until } from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const shared = sharedServers({
  async system(world) {
    const bucket = await (await startMinio(world)).newBucket();
    const settings = {
      s3: bucket.settings,
      health: { interval: "500ms", staleAfter: "3s" },
      reconcile: { grace: "0s" },
    };
    return { ...(await startSystem(world, { settings })), bucket };
  },
});

test("the example subscriber carries on when the bus comes back empty", async () => {
  const { nats, operator, health, agents } = shared.system;
  const subscriber = testWorld().start("node", [join(ROOT, "examples/subscriber.js"), QUIET.cluster], {
    NATS_URL: nats.url,
  });
  const saveAndSee = async () => {
    const [{ snapshot }] = (await operator.run("save", "--force")).results;
    await expect.poll(() => subscriber.stdout).toContain(snapshot);
  };
  await saveAndSee();
  await nats.wipe();
  await firstPass(health);
  await until("the agent", () => agents[0].text("/readyz"));
  await saveAndSee();
});

test("a save that fails on a disk that takes no event is still published, by the agent and by the direct command", async () => {
  const { nodes, operator } = shared.system;
  // A file in a folder's place refuses writes even to root.
  const folders = ["outbox", "journal"].map((name) => join(nodes[0].settings.stateDir, name));
  for (const folder of folders) {
    renameSync(folder, `${folder}.away`);
    writeFileSync(folder, "");
  }
  try {
    expect(await operator.run("save", "--force")).toMatchObject({ results: [{ outcome: "failed" }] });
    expect(await nodes[0].run("save", "--force", "--direct")).toMatchObject({ results: [{ outcome: "failed" }] });
    await expect.poll(() => operator.events("snapshot.failed"), { timeout: 20_000 }).toHaveLength(2);
  } finally {
    for (const folder of folders) {
      rmSync(folder);
      renameSync(`${folder}.away`, folder);
    }
  }
});

test("forget names the snapshots that exist only on that node", async () => {
  const { agents, operator, bucket } = shared.system;
  const [lost] = await bucket.snapshots();
  await agents[0].stop();
  await bucket.remove(lost);
  expect(await operator.run("reconcile")).toMatchObject({ code: 0 });
  expect((await operator.text(["forget", "cp-1", "--dry-run"])).stdout).toContain(`lost with it:\n  ${lost}\n`);
  expect(await operator.run("forget", "cp-1")).toMatchObject({ code: 0, forgotten: true, onlyThere: [lost] });
});

test("Honest: a report that the bus takes late is as old as when it was made", async () => {
  const { nats, nodes, members, operator, health, agents } = shared.system;
  await agents[0].stop();
  // As a paused server does, it leaves a report in the socket.
  const line = { isPausing: false, resume: undefined };
  const relay = createServer((client) => {
    const server = connect(Number(new URL(nats.url).port), "127.0.0.1");
    for (const socket of [client, server]) socket.on("error", () => {});
    server.pipe(client);
    client.on("data", (chunk) => {
      if (line.resume) return;
      if (line.isPausing && chunk.includes('"observation"')) line.resume = () => server.write(chunk);
      else server.write(chunk);
    });
  });
  const world = testWorld();
  const port = await world.port();
  await once(relay.listen(port, "127.0.0.1"), "listening");
  world.defer(() => void relay.close());
  const agent = await nodes[0].configure({ nats: { servers: [`nats://127.0.0.1:${port}`] } }).serve("agent");
  const verdict = async () => (await health.json("/api/v1/status")).members[0];
  await expect.poll(verdict).toMatchObject({ ready: true });

  line.isPausing = true;
  await until("a report on its way", () => line.resume);
  const heldAt = Date.now();
  agent.signal("SIGSTOP");
  await members[0].stop();
  await until("that report to be stale", () => Date.now() - heldAt > 3000);
  const { manager } = await nats.connect();
  const key = { last_by_subj: `$KV.${busNames(QUIET.cluster).stateBucket}.agent.cp-1` };
  const stored = async () => (await manager.streams.getMessage(`KV_${busNames(QUIET.cluster).stateBucket}`, key)).seq;
  const before = await stored();
  line.resume();
  await expect.poll(stored).toBeGreaterThan(before);
  const [{ ready, reason, observedAt }] = (await operator.run("status")).members;
  expect([ready, reason]).toEqual([null, "Stale"]);
  // On a slow machine any report is stale by now.
  expect(Date.parse(observedAt)).toBeLessThan(heldAt + 1000);
});
