// The chart's accounts on a server whose acks have the newer form of subject.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BusLink } from "@etcdward/bus";
import { loadConfig } from "@etcdward/config";
import { busNames } from "@etcdward/contracts";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect, onTestFinished, test } from "vitest";
import { firstPass, Host, merge, QUIET, ROOT, startChartBus, startEtcd, startMinio, until } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

const { cluster } = QUIET;
const { eventStream, requestStream } = busNames(cluster);
const startBus = (world) =>
  startChartBus(world, { cluster, binary: "nats-server-2.15", extra: "feature_flags { js_ack_fc_v2: true }" });

/** Reloads the server with its configuration changed, and returns the way back. */
function reconfigure({ folder, server }, change) {
  const files = readdirSync(folder).map((name) => [join(folder, name), readFileSync(join(folder, name), "utf8")]);
  const load = (edit) => {
    for (const [path, text] of files) writeFileSync(path, edit(text));
    server.signal("SIGHUP");
  };
  load(change);
  return () => load((text) => text);
}

test("with js_ack_fc_v2 every ack arrives, and one that the bus refuses is logged with the subject to allow", async () => {
  const world = testWorld();
  const [bus, [member], store] = await Promise.all([startBus(world), startEtcd(world), startMinio(world)]);
  const settings = { s3: (await store.newBucket()).settings, etcd: { endpoint: member.endpoint } };
  const hostOf = (user) => new Host(world, merge(QUIET, settings, { node: member.name, nats: bus.as(user) }));
  const [reconciler, health] = await Promise.all(
    ["reconciler", "health", "agent"].map((role) => hostOf(role).serve(role)),
  );
  await firstPass(health);
  const connectAs = async (user) => {
    const { servers, password: pass } = bus.as(user);
    const nats = await connect({ servers, user, pass, inboxPrefix: `_INBOX.etcdward.${user}` });
    onTestFinished(() => nats.close());
    return nats;
  };
  const { consumers, streams } = await jetstreamManager(await connectAs("reconciler"));
  const unacked = async (name) => {
    const info = await consumers.info(eventStream, name);
    return info.num_pending + info.num_ack_pending;
  };
  const subscriber = world.start("node", [join(ROOT, "examples/subscriber.js"), cluster], {
    NATS_URL: bus.servers[0],
    NATS_USER: "subscriber",
    NATS_PASSWORD: bus.as("subscriber").password,
  });
  const operator = hostOf("operator");
  expect(await operator.run("save")).toMatchObject({ code: 0 });
  await expect.poll(() => subscriber.stdout).toContain("stored s3://");
  await expect.poll(() => Promise.all(["etcdward-reconciler", "subscriber"].map(unacked))).toEqual([0, 0]);
  await expect.poll(async () => (await streams.info(requestStream)).state.messages).toBe(0);
  expect(bus.server.stderr).not.toMatch(/Violation/);

  // Neither form lets an agent ack the reconciler's events.
  const agent = await connectAs("agent");
  for (const subject of [
    `_.hash.${eventStream}.etcdward-reconciler.1`,
    `${eventStream}.etcdward-reconciler.${requestStream}`,
  ])
    await expect(agent.request(`$JS.ACK.${subject}.1.1.1.0`)).rejects.toThrow(/Permissions Violation/);

  const needed = `$JS.ACK.*.*.${eventStream}.*.*.*.*.*.>`;
  const allowAgain = reconfigure(bus, (text) => text.replace(`"${needed}"`, ""));
  await until("the reload", () => bus.server.stderr.includes("Reloaded server configuration"));
  expect(await operator.run("save", "--force")).toMatchObject({ code: 0 });
  await expect
    .poll(() => reconciler.logs().filter(({ reason }) => reason === "BusAccessDenied"), { timeout: 20_000 })
    .toMatchObject([{ msg: expect.stringContaining(needed), remedy: expect.stringContaining("publish permissions") }]);
  allowAgain();
  await expect.poll(() => unacked("etcdward-reconciler")).toBe(0);
});

test("a link tells of a refused login or publish for as long as it lasts", async () => {
  const world = testWorld();
  const bus = await startBus(world);
  const { config } = await loadConfig({
    file: new Host(world, merge(QUIET, { nats: bus.as("health") })).configFile,
    env: {},
  });
  let password = "wrong";
  const log = { debug() {}, info() {}, warn() {}, error() {} };
  const link = new BusLink({ ...config, nats: { ...config.nats, password: () => password } }, "health", log);
  const stop = new AbortController();
  const running = link.run(
    stop.signal,
    (_, signal) => new Promise((end) => signal.addEventListener("abort", () => end())),
  );
  onTestFinished(() => (stop.abort(), running));

  await expect.poll(() => link.refusal).toMatchObject({ remedy: expect.stringContaining("nats.password") });
  password = bus.as("health").password;
  await until("a connection", () => link.bus);
  expect(link.refusal).toBeUndefined();

  link.bus.nats.publish("not.allowed");
  await expect.poll(() => link.refusal?.message).toBe('the NATS bus does not let user "health" publish to not.allowed');
  await expect.poll(() => link.refusal).toBeUndefined();
});
