// The chart's own nats.conf on a real server, with each part of the product under its own user.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { connectBus, holdLease, Turns } from "@etcdward/bus";
import { loadConfig } from "@etcdward/config";
import { busNames } from "@etcdward/contracts";
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect, onTestFinished, test } from "vitest";
import {
  Host,
  merge,
  QUIET,
  ROOT,
  startChartBus,
  startEtcd,
  startMinio,
  until,
  uploadAsK3s,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

// The chart has to write this name as a token just as the product does.
const cluster = "prod_1.é";
const names = busNames(cluster);
const { eventStream } = names;
const RECONCILER = "etcdward-reconciler";

const shared = sharedServers({
  async system(world) {
    const [bus, [member], store] = await Promise.all([
      startChartBus(world, { cluster }),
      startEtcd(world),
      startMinio(world),
    ]);
    const bucket = await store.newBucket();
    const settings = { cluster, s3: bucket.settings, etcd: { endpoint: member.endpoint }, reconcile: { grace: "0s" } };
    const hostOf = (user, node = user) =>
      new Host(world, merge(QUIET, settings, { node, nats: bus.as(user), retention: { keep: 1 } }));
    const [node, operator] = [hostOf("agent", member.name), hostOf("operator")];
    const [agent, health] = await Promise.all([
      node.serve("agent"),
      hostOf("health").serve("health"),
      hostOf("reconciler").serve("reconciler"),
    ]);
    await until("the first pass", async () => !(await health.json("/api/v1/snapshots")).warnings);
    return { bus, bucket, node, operator, agent, health };
  },
});

async function connectAs(role) {
  const { servers, user, password } = shared.system.bus.as(role);
  const inboxPrefix = role === "subscriber" ? undefined : `_INBOX.etcdward.${role}`;
  const nats = await connect({ servers, user, pass: password, inboxPrefix, reconnect: false });
  onTestFinished(() => nats.close());
  return { nats, streams: jetstream(nats), manager: await jetstreamManager(nats) };
}

async function must(...args) {
  const result = await shared.system.operator.run(...args);
  expect(result, args.join(" ")).toMatchObject({ code: 0 });
  return result;
}

// These tests share one system, and go in order: the first provides the events, and the last ends the agent.
test("the services and the CLI do all their work without one refusal", async () => {
  const { bus, bucket, node, operator } = shared.system;
  await uploadAsK3s(bucket, { folder: "", node: "cp-9", seconds: 1_700_000_000 });
  const [{ snapshot }] = (await must("save")).results;
  expect(await node.run("save", "--direct")).toMatchObject({ code: 0 });
  await must("pin", snapshot);
  expect((await must("list")).snapshots).toContainEqual(expect.objectContaining({ name: snapshot, pinned: true }));
  await must("unpin", snapshot);
  expect((await must("prune", "--series", "on-demand")).results).toContainEqual(
    expect.objectContaining({ snapshot, outcome: "deleted" }),
  );
  const [adopted] = (await must("adopt", "--series", "etcd-snapshot")).results;
  expect((await must("delete", adopted.snapshot)).results).toMatchObject([{ outcome: "deleted" }]);
  expect((await must("defrag", "--force")).results).toMatchObject([{ outcome: "defragmented" }]);
  await must("defrag", "--release", node.settings.node);
  expect(await must("status")).toMatchObject({ quorum: true });
  // A drill's result goes out from the operator's own outbox, which no agent drains.
  await must("verify", "latest", "--drill");
  expect(await operator.events("snapshot.verified")).toHaveLength(1);

  await expect
    .poll(async () => (await shared.system.health.get("/api/v1/overview")).text())
    .toContain("snapshot.verified");

  // A lone member takes no turns, and drills are off, so those writes are made here.
  for (const user of ["agent", "reconciler", "operator"]) {
    const { config } = await loadConfig({ file: operator.configFile, env: {} });
    const { password } = bus.as(user);
    await using own = await connectBus({ ...config, nats: { ...config.nats, user, password: () => password } }, user);
    const turns = new Turns(own);
    const turn = { state: "finished", node: "cp-9", memberId: "1" };
    expect(await turns.write(turn, (await turns.read()).revision)).toBeGreaterThan(0);
    if (user === "reconciler") await turns.writeDeferral(null);
    if (user === "agent") await holdLease(own, "a", new AbortController().signal, async () => {}, "drill");
  }
  expect(bus.server.stderr).not.toMatch(/Violation/);
});

test("any destination's inventory keys, and any call to an agent, are allowed", async () => {
  const [agent, reconciler, operator] = await Promise.all(["agent", "reconciler", "operator"].map(connectAs));
  const call = names.agentCall("cp-9", "note");
  agent.nats.subscribe(call, { callback: (_, message) => message.respond("noted") });
  await agent.nats.flush();
  // As the product asks: an agent may answer only to an inbox of one token.
  for (const { nats } of [reconciler, operator])
    expect((await nats.request(call, "", { noMux: true, timeout: 10_000 })).string()).toBe("noted");

  const key = `$KV.${names.inventoryBucket}.dest.offsite.a`;
  expect(await reconciler.streams.publish(key, "{}")).toMatchObject({ duplicate: false });
  await reconciler.manager.streams.purge(`KV_${names.inventoryBucket}`, { filter: key });
  await expect(agent.nats.request(key, "{}")).rejects.toThrow(/Permissions Violation/);
});

test("the subscriber reads events through a durable consumer of its own, and carries on where it stopped", async () => {
  const filter_subject = names.event(shared.system.node.settings.node, "snapshot.saved");
  const next = async () => {
    const { manager, streams } = await connectAs("subscriber");
    await manager.consumers.add(eventStream, { durable_name: "audit", ack_policy: "explicit", filter_subject });
    const message = await (await streams.consumers.get(eventStream, "audit")).next();
    expect(await message.ackAck()).toBe(true);
    return message.json();
  };
  const [first, second] = [await next(), await next()];
  expect([first.type, second.type]).toEqual(Array(2).fill("io.etcdward.snapshot.saved"));
  expect(second.id).not.toBe(first.id);

  const { manager } = await connectAs("subscriber");
  await manager.consumers.add(eventStream, { durable_name: "spare", ack_policy: "explicit" });
  expect(await manager.consumers.delete(eventStream, "spare")).toBe(true);
});

test("the example subscriber runs as that user, and prints each upload", async () => {
  const { bus, bucket } = shared.system;
  const { servers, user, password } = bus.as("subscriber");
  const subscriber = testWorld().start("node", [join(ROOT, "examples/subscriber.js"), cluster], {
    NATS_URL: servers[0],
    NATS_USER: user,
    NATS_PASSWORD: password,
  });
  await expect
    .poll(() => subscriber.stdout + subscriber.stderr)
    .toContain(`stored s3://${bucket.name}/on-demand-cp-1-`);
});

const api = (...calls) => calls.map((call) => `$JS.API.${call}`);
const requests = [names.saveRequest("cp-1"), names.reconcilerCall("change"), names.agentCall("cp-1", "change")];
const wipes = api(`STREAM.DELETE.${eventStream}`, `STREAM.PURGE.${eventStream}`, `STREAM.MSG.DELETE.${eventStream}`);
const reconcilers = [
  ...api(
    ...["CREATE", "DURABLE.CREATE", "DELETE", "MSG.NEXT"].map(
      (verb) => `CONSUMER.${verb}.${eventStream}.${RECONCILER}`,
    ),
  ),
  `$JS.ACK.${eventStream}.${RECONCILER}.1.1.1.1.0`,
];
const inventoryKey = `$KV.${names.inventoryBucket}.s3.a`;

test.each([
  {
    user: "subscriber",
    subjects: [
      ...requests,
      ...wipes,
      ...reconcilers,
      inventoryKey,
      names.event("cp-1", "snapshot.saved"),
      ...api(`STREAM.UPDATE.${eventStream}`, `CONSUMER.CREATE.${eventStream}`),
      ...api(`STREAM.MSG.GET.KV_${names.stateBucket}`, `CONSUMER.CREATE.KV_${names.inventoryBucket}.audit`),
    ],
  },
  { user: "health", subjects: [...requests, ...wipes, ...reconcilers, inventoryKey] },
  { user: "agent", subjects: [...requests, ...wipes, ...reconcilers, inventoryKey] },
  { user: "operator", subjects: [...wipes, ...reconcilers, inventoryKey] },
  { user: "reconciler", subjects: [...wipes, names.saveRequest("cp-1")] },
])("$user is refused what is not its work", async ({ user, subjects }) => {
  const { nats } = await connectAs(user);
  for (const subject of subjects)
    await expect(nats.request(subject, "{}"), subject).rejects.toThrow(/Permissions Violation/);
  if (user !== "subscriber") expect(String(await nats.subscribe("_INBOX.>").closed)).toMatch(/Permissions Violation/);
});

test.each(["deliver_subject", "Deliver_Subject"])("the subscriber gets no consumer with a %s", async (key) => {
  const { nats } = await connectAs("subscriber");
  const config = { durable_name: "spare", ack_policy: "none", [key]: names.reconcilerCall("prune") };
  const answer = await nats.request(`$JS.API.CONSUMER.CREATE.${eventStream}.spare`, JSON.stringify({ config }));
  expect(answer.json().error.description).toContain(`without ${key}`);
});

test("the subscriber's reply subjects and inboxes stay in its own account", async () => {
  const [subscriber, operator] = [await connectAs("subscriber"), await connectAs("operator")];
  const heard = { subscriber: [], operator: [] };
  subscriber.nats.subscribe("_INBOX.etcdward.>", { callback: (_, { subject }) => heard.subscriber.push(subject) });
  operator.nats.subscribe(names.reply("a"), { callback: (_, { subject }) => heard.operator.push(subject) });
  await Promise.all([subscriber.nats.flush(), operator.nats.flush()]);
  await subscriber.manager.consumers.add(eventStream, { durable_name: "spare", ack_policy: "explicit" });
  const own = `_INBOX.etcdward.${randomUUID()}`;
  for (const reply of [names.reply("a"), own])
    subscriber.nats.publish(`$JS.API.CONSUMER.MSG.NEXT.${eventStream}.spare`, "1", { reply });
  await operator.manager.streams.info(eventStream);
  await expect.poll(() => heard.subscriber.length).toBeGreaterThan(0);
  await operator.nats.flush();
  expect(heard).toEqual({ subscriber: [expect.stringContaining(".event.")], operator: [] });
});

test("a client without credentials, or with another role's password, is refused", async () => {
  const { servers, as } = shared.system.bus;
  await expect(connect({ servers })).rejects.toThrow(/Authorization Violation/);
  await expect(connect({ servers, user: "operator", pass: as("subscriber").password })).rejects.toThrow(
    /Authorization Violation/,
  );
});

test("the operator can forget a node whose agent has gone", async () => {
  const { agent, node, bus } = shared.system;
  const logged = bus.server.stderr.length;
  await agent.stop();
  await must("forget", node.settings.node);
  expect(bus.server.stderr.slice(logged)).not.toMatch(/Violation/);
});
