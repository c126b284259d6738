// The chart on a real kubelet, against the node's own etcd. It expects one control-plane node, set up by kubeadm.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { busNames } from "@etcdward/contracts";
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { Host, merge, until, World } from "../harness/index.ts";
import { prepareCluster } from "./cluster.ts";

vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 });
const world = new World();
let cluster;
beforeAll(async () => void (cluster = await prepareCluster(world)));
afterAll(() => world[Symbol.asyncDispose]());

function releaseNamed(name) {
  const release = cluster.release(name);
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") console.error(await release.describe());
    await release.uninstall();
  });
  const json = async (...args) => JSON.parse(await release.cli(...args, "--json"));
  const eventIds = async () =>
    (await release.cli("events", "--json"))
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).id);
  // Pods are ready a moment before the agent has reported and the first pass has ended.
  const settled = () =>
    expect.poll(async () => (await json("list")).warnings ?? (await json("status")).healthy).toBe(true);
  return { ...release, json, eventIds, settled };
}

test("a release saves from the node's etcd, marks the Node, and loses nothing in an upgrade", async () => {
  const release = releaseNamed("etcdward");
  const values = { config: { kubernetes: { nodeCondition: true } } };
  await release.apply(values);
  await release.settled();
  const node = (await release.pods()).find(({ spec }) => spec.hostNetwork).spec.nodeName;

  const { results } = await release.json("save");
  expect(results).toMatchObject([{ node, outcome: "stored" }]);
  const [{ snapshot }] = results;
  expect(await release.cli("verify", `s3://backups/etcdward/${snapshot}`)).toContain(snapshot);
  await release.cli("pin", snapshot);
  expect((await release.json("defrag", "--force")).results).toMatchObject([{ node, outcome: "defragmented" }]);
  await release.onAgent("etcdward", "doctor", "--role", "agent");
  expect((await release.onAgent("ls", "/etc/kubernetes/pki/etcd")).trim().split("\n")).toEqual([
    "ca.crt",
    "healthcheck-client.crt",
    "healthcheck-client.key",
  ]);
  await expect
    .poll(async () => (await cluster.get("node", node)).status.conditions)
    .toContainEqual(expect.objectContaining({ type: "EtcdMemberReady", status: "True" }));

  const kept = async () => ({
    credentials: (await cluster.get("secret", "etcdward-bus")).data,
    snapshot: (await release.json("list")).snapshots.find(({ name }) => name === snapshot),
    file: await release.onAgent("sha256sum", `${release.stateDir}/snapshots/${snapshot}`),
  });
  const [before, events, pods] = [await kept(), await release.eventIds(), await release.pods()];
  expect(before.snapshot).toMatchObject({ pinned: true, copies: [{}, {}] });

  // The second change reaches the bus's configuration, so every pod is replaced.
  await release.apply(merge(values, { config: { retention: { keep: 9 } }, nats: { subscriberConsumers: ["audit"] } }));
  const old = new Set(pods.map(({ metadata }) => metadata.uid));
  await expect.poll(async () => (await release.pods()).filter(({ metadata }) => old.has(metadata.uid))).toEqual([]);
  await release.settled();
  expect(await release.onAgent("etcdward", "config")).toMatch(/retention\.keep\s+9/);
  expect(await kept()).toEqual(before);
  expect((await release.eventIds()).slice(0, events.length)).toEqual(events);
  expect((await release.json("save")).results).toMatchObject([{ outcome: "stored" }]);
});

test("three NATS replicas with TLS carry a save, and their certificate outlasts an upgrade", async () => {
  const release = releaseNamed("etcdward-three");
  const values = { agent: { port: 9378 }, nats: { replicas: 3, tls: { enabled: true }, storage: { kind: "claim" } } };
  await release.apply(values);
  await release.settled();
  expect((await release.json("save")).results).toMatchObject([{ outcome: "stored" }]);

  const monitor = async (path) => {
    const script = `fetch("http://127.0.0.1:8222/${path}").then((r) => r.text()).then(console.log)`;
    return JSON.parse(await cluster.kubectl("exec", "etcdward-three-nats-0", "--", "node", "-e", script));
  };
  expect(await monitor("varz")).toMatchObject({
    tls_required: true,
    cluster: { tls_required: true, tls_verify: true },
    jetstream: { config: { sync_always: true } },
  });
  const streams = (await monitor("jsz?streams=true&config=true")).account_details.flatMap(
    (account) => account.stream_detail ?? [],
  );
  expect(streams.map(({ config }) => config.num_replicas)).toEqual([3, 3, 3, 3]);

  // From outside, as an operator's own machine and a subscriber do.
  const secret = async (name, key) => Buffer.from((await cluster.get("secret", name)).data[key], "base64").toString();
  const servers = [await cluster.forward("etcdward-three-nats", 4222)];
  const caFile = join(world.folder("ca"), "ca.crt");
  writeFileSync(caFile, await secret("etcdward-three-bus-tls", "ca.crt"));
  const nats = { servers, caFile, user: "operator", password: await secret("etcdward-three-bus", "operator") };
  const laptop = new Host(world, {
    cluster: "etcdward-three.test",
    nats,
    etcd: { endpoint: `127.0.0.1:${await world.port()}` },
  });
  expect((await laptop.run("list")).snapshots).toContainEqual(expect.objectContaining({ series: "on-demand" }));

  const pass = await secret("etcdward-three-bus", "subscriber");
  const subscriber = await connect({
    servers: [await cluster.forward("etcdward-three-nats", 4222)],
    user: "subscriber",
    pass,
    tls: { caFile },
  });
  onTestFinished(() => subscriber.close());
  const { eventStream } = busNames("etcdward-three.test");
  await (
    await jetstreamManager(subscriber)
  ).consumers.add(eventStream, { durable_name: "subscriber", ack_policy: "explicit" });
  const event = await (await jetstream(subscriber).consumers.get(eventStream, "subscriber")).next();
  expect([event.json().id, await event.ackAck()]).toEqual([(await release.eventIds())[0], true]);

  const certificate = async () => (await cluster.get("secret", "etcdward-three-bus-tls")).data;
  const before = await certificate();
  await release.apply(values);
  expect(await certificate()).toEqual(before);
});

test("rendered and applied, as by Argo CD, it gets its passwords once, and runs with its policies and its class", async () => {
  const release = releaseNamed("etcdward-synced");
  const values = { agent: { port: 9377 }, networkPolicy: { enabled: true }, priorityClass: { enabled: true } };
  onTestFinished(await release.sync(values));
  await cluster.kubectl("rollout", "status", "deploy/etcdward-synced-cli", "--timeout=4m");
  await until("a save", async () => (await release.json("save")).results[0].outcome === "stored", 240_000);
  const passwords = async () => (await cluster.get("secret", "etcdward-synced-bus")).data;
  const before = await passwords();

  await cluster.kubectl("delete", "job", "--selector=app.kubernetes.io/instance=etcdward-synced");
  await release.sync(values);
  await cluster.kubectl(
    "wait",
    "job",
    "--selector=app.kubernetes.io/instance=etcdward-synced",
    "--for=condition=Complete",
    "--timeout=2m",
  );
  expect([new Set(Object.values(before)).size, await passwords()]).toEqual([6, before]);
  expect(new Set((await release.pods()).map(({ spec }) => spec.priority))).toEqual(new Set([1e9]));
});

test("with certificates that are owned as on Talos, the agent runs as etcd's user, and saves", async () => {
  const release = releaseNamed("etcdward-talos");
  const secrets = "/var/lib/talos-secrets";
  const files = { caFile: "ca.crt", certFile: "healthcheck-client.crt", keyFile: "healthcheck-client.key" };
  const etcd = Object.fromEntries(Object.entries(files).map(([key, name]) => [key, `${secrets}/${name}`]));
  // Owned as Talos owns them.
  await cluster.onNode(
    `cd /host/etc/kubernetes/pki/etcd && install -D -o 60 -g 60 -m 0400 -t /host${secrets} ${Object.values(files).join(" ")}`,
  );
  await release.apply({ agent: { port: 9376 }, config: { distribution: "talos", etcd } });
  await release.settled();
  expect([(await release.onAgent("id", "-u")).trim(), (await release.json("save")).results[0].outcome]).toEqual([
    "60",
    "stored",
  ]);
});
