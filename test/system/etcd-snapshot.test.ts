// k3s's command, as the scripts that call it see it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import {
  Host,
  k3sStoreSettings,
  layOutK3s,
  makeCertificates,
  merge,
  QUIET,
  restoreWithStockTools,
  startApiServer,
  startEtcd,
  startMinio,
  TOKEN_HASH,
  uploadAsK3s,
  writeAt,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio, etcd: startEtcd });

function setUp(world, settings = {}, own = {}) {
  const k3s = layOutK3s(world, settings);
  const host = new Host(world, merge(QUIET, { etcd: { endpoint: servers.etcd[0].endpoint } }, own));
  const run = async (...args) => {
    const result = await host.text(["etcd-snapshot", "-c", k3s.configFile, ...args]);
    const said = (what) =>
      [...result.stderr.matchAll(new RegExp(`msg="Snapshot (\\S+) ${what}\\."`, "g"))].map(([, name]) => name);
    return { ...result, saved: said("saved"), deleted: said("deleted"), missing: said("not found") };
  };
  return { k3s, run };
}

test("save, ls, prune and delete follow config.yaml, its drop-ins and the flags", async () => {
  const world = testWorld();
  const bucket = await servers.store.newBucket();
  const { k3s, run } = setUp(world, {
    ...k3sStoreSettings(bucket, "prod"),
    "etcd-snapshot-retention": 20,
    "tls-san": ["x"],
  });
  writeAt(`${k3s.configFile}.d/zip.yaml`, "etcd-snapshot-compress: true\n");
  const theirs = await uploadAsK3s(bucket, {
    folder: "prod/",
    series: "on-demand",
    node: "cp-2",
    seconds: 1_700_000_000,
  });

  const {
    saved: [zip, again],
    code,
  } = await run("save");
  expect([code, zip, again]).toEqual([0, expect.stringMatching(/^on-demand-cp-1-\d+\.zip$/), zip]);
  expect(await bucket.send("HeadObject", { Key: `prod/${zip}` })).toMatchObject({
    ContentType: "application/zip",
    Metadata: { "k3s-node-name": "cp-1", "k3s-token-hash": TOKEN_HASH },
  });
  await restoreWithStockTools(world, await bucket.download(`prod/${zip}`));
  const { saved: plain } = await run("save", "-snapshot-compress=false", "--etcd-s3=false");
  expect(readdirSync(k3s.snapshotDir).sort()).toEqual([zip, ...plain]);

  const rows = (await run("ls")).stdout
    .trimEnd()
    .split("\n")
    .map((line) => line.split(/ +/));
  expect(rows.slice(0, 2)).toEqual([
    ["Name", "Location", "Size", "Created"],
    [theirs, `s3://${bucket.name}/prod/${theirs}`, "8", "2023-11-14T22:13:20Z"],
  ]);
  expect(rows.slice(2).map(([, location]) => location)).toEqual([
    `file://${k3s.snapshotDir}/${zip}`,
    `s3://${bucket.name}/prod/${zip}`,
    `file://${k3s.snapshotDir}/${plain[0]}`,
  ]);
  const listed = parse((await run("l", "-o", "yaml")).stdout);
  expect(listed).toMatchObject({ apiVersion: "v1", kind: "List" });
  expect(listed.items[0]).toMatchObject({
    kind: "ETCDSnapshotFile",
    metadata: { name: `s3-${theirs}` },
    spec: { nodeName: "cp-2", metadata: { spec: "x" }, s3: { bucket: bucket.name, prefix: "prod", insecure: true } },
    status: { size: "8", readyToUse: true },
  });

  expect((await run("prune")).deleted).toEqual([]);
  expect((await run("prune", "--snapshot-retention", "1")).deleted).toEqual([zip]);
  expect(await bucket.snapshots("prod/")).toEqual([zip, theirs]);
  expect(await run("delete", theirs, "absent")).toMatchObject({ code: 0, deleted: [theirs], missing: ["absent"] });
  expect(await bucket.keys()).not.toContain(`prod/.metadata/${theirs}`);
});

test.each([
  { args: ["save", "extra"], want: "does not take any arguments" },
  { args: ["delete"], want: "no snapshots given" },
  { args: ["save", "--etcd-snapshot-name=x"], want: "flag provided but not defined" },
  { args: ["save", "-s", "https://other.example:6443"], want: "names another host" },
  { args: ["save", "--dir", "/absent/folder"], want: "does not exist" },
  { args: ["ls", "--s3"], want: "bucket name was not set" },
  { args: ["save"], settings: { "etcd-snapshot-restrictions": "x" }, want: "not a setting that etcdward supports" },
])("$args exits 1, saying $want", async ({ args, settings, want }) => {
  const { k3s, run } = setUp(testWorld(), settings);
  expect(await run(...args)).toMatchObject({ code: 1, stderr: expect.stringMatching(`level=fatal .*${want}`) });
  expect(readdirSync(k3s.snapshotDir)).toEqual([]);
});

test("the Secret supplies the store and its CA, and the cluster its id and extra metadata", async () => {
  const world = testWorld();
  const certificates = await makeCertificates(world);
  const [api, store] = await Promise.all([
    startEtcd(world).then((members) => startApiServer(world, members)),
    startMinio(world, { certificates }),
  ]);
  const bucket = await store.newBucket();
  const { k3s, run } = setUp(
    world,
    { "etcd-s3": true, "etcd-s3-config-secret": "store" },
    { kubernetes: { kubeconfig: api.kubeconfig } },
  );
  expect(await run("save")).toMatchObject({
    code: 0,
    saved: [expect.any(String)],
    stderr: expect.stringContaining("does not exist"),
  });

  const create = (kind, name, body) =>
    api.call("POST", `/api/v1/namespaces/kube-system/${kind}`, { metadata: { name }, ...body });
  const { "etcd-s3": _, ...keys } = k3sStoreSettings(bucket, "prod");
  await create("secrets", "store", {
    stringData: { ...keys, "etcd-s3-insecure": "false", "etcd-s3-endpoint-ca-name": "ca" },
  });
  await create("configmaps", "ca", { data: { "ca.pem": readFileSync(certificates.files.caFile, "utf8") } });
  const extra = { "provisioning-cluster-spec": "H4sI" };
  await create("configmaps", "k3s-etcd-snapshot-extra-metadata", { data: extra });
  const [name] = (await run("save")).saved;
  const { uid } = (await api.call("GET", "/api/v1/namespaces/kube-system")).metadata;
  for (const Key of [`prod/${name}`, `prod/.metadata/${name}`])
    expect((await bucket.send("HeadObject", { Key })).Metadata["k3s-cluster-id"]).toBe(uid);
  expect(await bucket.json(`prod/.metadata/${name}`)).toEqual(extra);
  expect(JSON.parse(readFileSync(join(k3s.snapshotDir, "../.metadata", name), "utf8"))).toEqual(extra);

  const flags = Object.entries({ ...keys, "etcd-s3-insecure": false }).map(([key, value]) => `--${key}=${value}`);
  expect(await run("ls", ...flags)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Secret store is ignored.*not trusted/s),
  });
  expect((await run("ls", ...flags, "--s3-skip-ssl-verify")).stdout).toContain(`s3://${bucket.name}/prod/${name}`);

  await api.stop();
  expect(await run("save")).toMatchObject({ code: 1, saved: [expect.any(String)] });
});

test("a script written for RKE2 finds RKE2's settings, though etcdward was not told the distribution", async () => {
  const world = testWorld();
  const rke2 = layOutK3s(world, { "etcd-snapshot-compress": true }, "rke2");
  const host = new Host(world, merge(QUIET, { etcd: { endpoint: servers.etcd[0].endpoint } }));
  expect((await host.text(["etcd-snapshot", "save"], rke2.env)).code).toBe(0);
  expect(host.files(rke2.snapshotDir)).toEqual([expect.stringMatching(/^on-demand-cp-1-\d+\.zip$/)]);
});
