// One API server and one system serve every test here, in order, since starting them is most of the cost.
import { hash } from "node:crypto";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  defineSnapshotFiles,
  hideFromListings,
  s3Error,
  SNAPSHOT_FILES,
  startApiServer,
  startEtcd,
  startMinio,
  startS3Proxy,
  startSystem,
  until,
} from "../harness/index.ts";
import { sharedServers } from "../harness/vitest.ts";

const STORAGE = "etcd.k3s.cattle.io/snapshot-storage-node";
const FINALIZER = "wrangler.cattle.io/managed-etcd-snapshots-controller";
const HOST_DIR = "/srv/etcd snapshots";
const EXTRA = "k3s-etcd-snapshot-extra-metadata";

const shared = sharedServers({
  async system(world) {
    const [members, store] = await Promise.all([startEtcd(world, { size: 3 }), startMinio(world)]);
    const [bucket, proxy] = [await store.newBucket(), await startS3Proxy(world, store)];
    const kubeconfig = join(world.folder("late"), "kubeconfig");
    const settings = {
      etcd: { endpoint: members[0].endpoint },
      s3: { ...bucket.settings, endpoint: proxy.endpoint, folder: "prod" },
      snapshot: { hostDir: HOST_DIR },
      reconcile: { grace: "0s" },
      kubernetes: { snapshotRecords: true, kubeconfig },
    };
    const forNode = ({ name }) => ({
      snapshot: { compression: { "cp-1": "none", "cp-2": "zip", "cp-3": "zstd" }[name] },
    });
    const [api, system] = await Promise.all([
      startApiServer(world, members),
      startSystem(world, { etcd: members, settings, forNode }),
    ]);
    return Object.assign(system, { api, bucket, proxy, kubeconfig });
  },
});

const records = async () => (await shared.system.api.call("GET", SNAPSHOT_FILES)).items;
const recordsOf = async (snapshot) => (await records()).filter(({ spec }) => spec.snapshotName === snapshot);
const inBucket = async () => (await records()).filter(({ spec }) => spec.s3);
const versions = async () => (await records()).map(({ metadata }) => `${metadata.name} ${metadata.resourceVersion}`);
const blocked = () => shared.system.reconciler.metric("snapshot_records_blocked");
const faults = () =>
  shared.system.reconciler.logs().filter(({ msg }) => msg.startsWith("mirroring snapshot records failed"));
const nameOf = (place, snapshot, node, location) =>
  `${place}-${snapshot}-${hash("sha256", node + location).slice(0, 6)}`;
const saveOn = async (node) => (await shared.system.operator.run("save", "--node", node)).results[0];

/** `etcdward reconcile` brings the mirror's periodic round forward. */
async function sweep() {
  expect(await shared.system.operator.run("reconcile")).toMatchObject({ code: 0 });
}

test("a reconciler with no API server at all refuses to start", async () => {
  const { hostWith } = shared.system;
  const host = hostWith({ node: "lost" });
  delete host.settings.kubernetes.kubeconfig;
  const listen = `127.0.0.1:${await host.world.port()}`;
  const { code, stderr } = await host.configure({ http: { listen } }).text(["serve", "reconciler"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("need an API server, and none is configured")]);
});

test("a missing kubeconfig, permission and definition are each logged once, with a remedy, and outlasted", async () => {
  const { api, kubeconfig } = shared.system;
  const reasons = () => faults().map(({ reason }) => reason);
  const grant = async (scope, kind, rule) => {
    const [path, metadata] = [`/apis/rbac.authorization.k8s.io/v1${scope}/${kind.toLowerCase()}`, { name: "etcdward" }];
    await api.call("POST", `${path}s`, { metadata, rules: [rule] });
    const subjects = [{ kind: "User", name: "limited" }];
    await api.call("POST", `${path}bindings`, { metadata, roleRef: { kind, ...metadata }, subjects });
  };
  await expect.poll(blocked).toBe(1);
  copyFileSync(api.limitedKubeconfig, kubeconfig);
  await sweep();
  await expect.poll(reasons).toContain("KubernetesAccessDenied");

  // All that the docs ask for, and so all that the tests below run with.
  const verbs = ["list", "create", "update", "delete"];
  await grant("", "ClusterRole", { apiGroups: ["k3s.cattle.io"], resources: ["etcdsnapshotfiles"], verbs });
  const configMap = { apiGroups: [""], resources: ["configmaps"], resourceNames: [EXTRA], verbs: ["get"] };
  await grant("/namespaces/kube-system", "Role", configMap);
  await sweep();
  await expect.poll(reasons).toContain("ResourceNotDefined");

  await defineSnapshotFiles(api);
  await until("the definition", records);
  await sweep();
  await expect.poll(blocked).toBe(0);
  expect(faults()).toMatchObject([
    { reason: "InvalidConfig", remedy: expect.stringContaining("kubernetes.kubeconfig") },
    { reason: "KubernetesAccessDenied", remedy: expect.stringContaining("etcdsnapshotfiles") },
    { reason: "ResourceNotDefined", remedy: expect.stringContaining("CRD") },
  ]);
});

test("three nodes saving at once give three S3 records and three local ones; only what Rancher can restore is ready", async () => {
  const { api, operator, bucket, proxy } = shared.system;
  const { results } = await operator.run("save");
  expect(results.map(({ outcome }) => outcome)).toEqual(["stored", "stored", "stored"]);
  await expect.poll(records).toHaveLength(6);
  for (const { node, snapshot, size } of results) {
    const [local, s3] = [`file://${HOST_DIR}/${snapshot}`, `s3://${bucket.name}/prod/${snapshot}`];
    const status = { size: String(size), readyToUse: node !== "cp-3", creationTime: expect.stringMatching(/:\d\dZ$/) };
    const store = { endpoint: new URL(proxy.endpoint).host, bucket: bucket.name, prefix: "prod", insecure: true };
    expect(await recordsOf(snapshot)).toMatchObject([
      {
        metadata: { name: nameOf("local", snapshot, node, local), labels: { [STORAGE]: node } },
        spec: { nodeName: node, location: local },
        status: { ...status, readyToUse: false },
      },
      {
        metadata: { name: nameOf("s3", snapshot, node, s3), labels: { [STORAGE]: "s3" } },
        spec: { nodeName: node, location: s3, s3: store },
        status,
      },
    ]);
  }
  await api.call("POST", "/api/v1/namespaces/kube-system/configmaps", {
    metadata: { name: EXTRA },
    data: { spec: "now" },
  });
});

test("they stay through a listing that lags; one that somebody deletes comes back; nobody else's is touched", async () => {
  const { api, bucket, proxy, operator } = shared.system;
  const create = (name, snapshotName, labels = {}) =>
    api.call("POST", SNAPSHOT_FILES, {
      apiVersion: "k3s.cattle.io/v1",
      kind: "ETCDSnapshotFile",
      metadata: { name, labels },
      spec: { snapshotName, nodeName: "s3", location: `s3://${bucket.name}/prod/${snapshotName}`, s3: {} },
    });
  const [theirs, bare] = ["etcd-snapshot-old-1700000000", "etcd-snapshot-old-1700000001.zip"];
  await create(nameOf("s3", theirs, "s3", `s3://${bucket.name}/prod/${theirs}`), theirs);
  await create("s3-other", "other-1700000002", {
    "app.kubernetes.io/managed-by": "etcdward",
    "etcdward.io/cluster": "other",
  });
  const [victim] = await records();
  const others = async () =>
    (await versions()).filter((each) => !each.includes(bare) && !each.includes(victim.metadata.name));
  const before = await others();
  await api.call("DELETE", `${SNAPSHOT_FILES}/${victim.metadata.name}`);
  await Promise.all([theirs, bare].map((name) => bucket.put(`prod/${name}`, "12345")));
  await bucket.put(`prod/.metadata/${bare}`, JSON.stringify({ spec: "then" }));
  proxy.fault = hideFromListings((key) => key.includes("on-demand"));
  await sweep();
  await expect.poll(() => recordsOf(bare)).toMatchObject([{ spec: { nodeName: "s3", metadata: { spec: "then" } } }]);
  await expect.poll(() => recordsOf(victim.spec.snapshotName)).toHaveLength(2);
  proxy.fault = () => undefined;

  await Promise.all([theirs, bare].map((name) => bucket.remove(`prod/${name}`)));
  expect((await operator.run("reconcile")).dropped).toHaveLength(2);
  await expect.poll(() => recordsOf(bare)).toEqual([]);
  expect(await others()).toEqual(before);
});

test("a deleted snapshot's records go, and one that k3s's finalizer holds is deleted only once", async () => {
  const { api, operator, reconciler } = shared.system;
  const held = (await inBucket()).find(({ spec }) => spec.nodeName === "cp-2");
  const { name } = held.metadata;
  await api.call("PUT", `${SNAPSHOT_FILES}/${name}`, {
    ...held,
    metadata: { ...held.metadata, finalizers: [FINALIZER] },
  });
  expect(await operator.run("delete", held.spec.snapshotName)).toMatchObject({ code: 0 });
  await expect
    .poll(() => recordsOf(held.spec.snapshotName))
    .toMatchObject([{ metadata: { name, deletionTimestamp: expect.any(String) } }]);

  const { snapshot } = await saveOn("cp-2");
  await expect.poll(() => recordsOf(snapshot)).toHaveLength(2);
  expect(reconciler.logs().filter(({ record, reason }) => record === name && reason === "Gone")).toHaveLength(1);
});

test("with the API server hanging, saves and lists work; the next reconciler writes what was missed, failures too", async () => {
  const { system } = shared;
  const { api, operator, proxy, control, nodes, agents, bucket } = system;
  api.signal("SIGSTOP");
  proxy.fault = ({ method, path }) =>
    method === "PUT" && path.includes("cp-1") ? s3Error(503, "SlowDown") : undefined;
  await agents[2].stop();
  const unreachable = `http://127.0.0.1:${await control.world.port()}`;
  agents[2] = await nodes[2].configure({ etcd: { endpoint: unreachable } }).serve("agent", { probe: "livez" });
  await until("the agent's return", () => agents[2].stderr.includes("connected to the bus"));
  const { results } = await operator.run("save");
  expect(results.map(({ outcome }) => outcome)).toEqual(["local-only", "stored", "failed"]);
  const [stuck, stored] = results.map(({ snapshot }) => snapshot);
  expect((await operator.run("list")).snapshots.map(({ name }) => name)).toEqual(
    expect.arrayContaining([stuck, stored]),
  );
  await expect.poll(() => faults().at(-1).reason).toBe("KubernetesUnreachable");
  expect([await blocked(), (await system.reconciler.get("/readyz")).status]).toEqual([1, 200]);

  await system.reconciler.stop();
  api.signal("SIGCONT");
  system.reconciler = await control.serve("reconciler");
  const failed = (message) => ({
    readyToUse: false,
    creationTime: expect.any(String),
    error: { time: expect.any(String), message: expect.stringContaining(message) },
  });
  const failures = async () => (await records()).filter(({ status }) => status?.error);
  await expect.poll(failures).toMatchObject([
    { metadata: { labels: { [STORAGE]: "cp-3" } }, status: failed(results[2].remedy) },
    { metadata: { labels: { [STORAGE]: "s3" } }, spec: { snapshotName: stuck }, status: failed("SlowDown") },
  ]);
  await expect.poll(() => recordsOf(stored)).toHaveLength(2);
  await expect.poll(() => recordsOf(stuck)).toHaveLength(2);
  const [local, { metadata }] = await recordsOf(stuck);
  expect(local.spec.metadata).toEqual({ spec: "now" });

  await bucket.put(`prod/.metadata/${stuck}`, JSON.stringify({ spec: "now" }));
  proxy.fault = () => undefined;
  await expect.poll(failures).toHaveLength(1);
  expect((await recordsOf(stuck))[1]).toMatchObject({
    metadata: { uid: metadata.uid },
    spec: { metadata: { spec: "now" } },
    status: { readyToUse: true },
  });
});

test("a wiped bus changes no record, though a node is silent and the bucket's listing fails and then lags", async () => {
  const { nats, agents, proxy, inventory } = shared.system;
  const before = await versions();
  const lacking = (await inBucket()).find(({ spec }) => spec.nodeName === "cp-3").spec.snapshotName;
  await agents[2].stop("SIGKILL");
  proxy.fault = ({ isListing }) => (isListing ? s3Error(403, "AccessDenied") : undefined);
  await nats.wipe();
  await expect.poll(async () => (await inventory()).warnings).toMatchObject([{ reason: "PassFailed" }]);
  await expect.poll(blocked).toBe(0);

  proxy.fault = hideFromListings((key) => key.includes(lacking));
  await expect.poll(async () => (await inventory()).warnings).toBeUndefined();
  // The records of a later save show that the mirror has been through the rebuilt inventory.
  const { snapshot } = await saveOn("cp-1");
  await expect.poll(() => recordsOf(snapshot)).toHaveLength(2);
  expect((await versions()).filter((each) => !each.includes(snapshot))).toEqual(before);
});
