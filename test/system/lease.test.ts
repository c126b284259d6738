import { connect, createServer } from "node:net";
import { connectBus, holdLease } from "@etcdward/bus";
import { loadConfig } from "@etcdward/config";
import { sleep } from "@etcdward/runtime";
import { expect, test } from "vitest";
import { listen, startSystem } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

test("a holder whose claim was answered late stops before another takes the lease", async () => {
  const world = testWorld();
  const { nats, operator } = await startSystem(world, { etcd: [] });
  // The claim reaches the bus at once. Its answer takes 4 s, and from then on nothing gets through.
  const slowLink = createServer((client) => {
    const server = connect(Number(new URL(nats.url).port), "127.0.0.1");
    let claimed = false;
    for (const socket of [client, server]) socket.on("error", () => {});
    client.on("close", () => server.destroy());
    client.on("data", (bytes) => {
      if (!claimed) server.write(bytes);
      claimed ||= bytes.includes('"holder":"slow"');
    });
    server.on("data", (bytes) => void sleep(claimed ? 4000 : 0).then(() => client.write(bytes)));
  });
  const busAt = async (url) => {
    const env = { ETCDWARD_NATS_SERVERS: url };
    return connectBus((await loadConfig({ file: operator.configFile, flags: new Map(), env })).config, "cli");
  };
  await using slow = await busAt((await listen(world, slowLink)).replace("http", "nats"));
  await using quick = await busAt(nats.url);

  const { signal } = new AbortController();
  const happened = [];
  const begun = Promise.withResolvers();
  const slowTerm = async (term) => {
    begun.resolve();
    await sleep(Infinity, term);
    happened.push("the first term ends");
  };
  const first = holdLease(slow, "slow", signal, slowTerm, "test").catch(() => {});
  await begun.promise;
  await holdLease(quick, "quick", signal, async () => void happened.push("the second begins"), "test");
  await slow.nats.close();
  await first;
  expect(happened).toEqual(["the first term ends", "the second begins"]);
});
