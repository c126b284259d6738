import { connectBus, holdLease } from "@etcdward/bus";
import { loadConfig } from "@etcdward/config";
import { sleep } from "@etcdward/runtime";
import { expect, test } from "vitest";
import { Host, merge, QUIET, startEtcd, startNats, until } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

test("a drill's slot outlasts a bus that fails while the agent waits for its turn", async () => {
  const world = testWorld();
  const [[member], nats] = await Promise.all([startEtcd(world), startNats(world)]);
  const settings = { node: "cp-1", etcd: { endpoint: member.endpoint }, nats: { servers: [nats.url] } };
  const host = new Host(world, merge(QUIET, settings));
  await host.run("save", "--direct");
  await (await host.serve("reconciler")).stop();

  // Another agent is in the middle of a drill.
  await using bus = await connectBus((await loadConfig({ file: host.configFile, env: {} })).config, "test");
  await new Promise((resolve, reject) => {
    const drill = (signal) => {
      resolve(undefined);
      return sleep(Infinity, signal);
    };
    holdLease(bus, "cp-2", new AbortController().signal, drill, "drill").catch(reject);
  });
  let hasAsked = false;
  const callback = (_, message) => (hasAsked ||= `${message.subject}${message.string()}`.includes("drill"));
  (await nats.connect()).connection.subscribe("$JS.API.>", { callback });

  // One slot a minute, the first of them soon.
  const schedule = `${(new Date().getSeconds() + 6) % 60} * * * * *`;
  const agent = await host.configure({ drill: { schedule } }).serve("agent");
  await until("the agent to ask for the lease", () => hasAsked, 70_000);
  const askedAt = Date.now();
  await nats.wipe();

  const { time } = await agent.until("a drill", () => agent.logs().find(({ msg }) => msg === "drill passed"), 90_000);
  expect(Date.parse(time) - askedAt, "it waited for the next slot").toBeLessThan(55_000);
  expect(agent.logs().filter(({ reason }) => reason === "Internal")).toEqual([]);
});
