// From a host and a bucket as k3s leaves them, to etcdward in charge.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  Host,
  k3sStoreSettings,
  layOutK3s,
  makeCertificates,
  merge,
  QUIET,
  restoreWithStockTools,
  startEtcd,
  startMinio,
  startSystem,
  TOKEN_HASH,
  uploadAsK3s,
  writeAt,
  ETCDWARD,
} from "../harness/index.ts";
import { boot } from "../harness/rebuilding.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio, etcd: startEtcd });
const NODES = ["cp-1", "cp-2", "cp-3"];
const dayAgo = (days) => Math.floor(Date.now() / 1000) - days * 86_400;

test("a bucket in k3s's layout is listed, left alone, adopted, and then pruned by restore point", async () => {
  const world = testWorld();
  const [bucket, k3s] = [await servers.store.newBucket(), layOutK3s(world)];
  const upload = (fields) => uploadAsK3s(bucket, { folder: "prod/", ...fields });
  const rounds = await Promise.all(
    [4, 3, 2, 1].map((days) =>
      Promise.all(NODES.map((node, jitter) => upload({ node, seconds: dayAgo(days) + 2 * jitter, suffix: ".zip" }))),
    ),
  );
  const bystanders = await Promise.all([
    upload({ series: "etcd-snapshot-weekly", node: "cp-1", seconds: dayAgo(9) }),
    upload({ node: "other-1", clusterId: "uid-2", seconds: dayAgo(9) }),
  ]);
  for (const [name] of rounds) writeAt(join(k3s.snapshotDir, name), "snapshot");
  const companion = writeAt(join(k3s.snapshotDir, "../.metadata", rounds[0][0]), "{}");
  const settings = {
    distribution: "k3s",
    host: { configFile: k3s.configFile },
    s3: { ...bucket.settings, folder: "prod" },
    retention: { keep: 2 },
    reconcile: { grace: "0s" },
  };
  const { operator, inventory } = await startSystem(world, { etcd: servers.etcd, settings });

  await expect
    .poll(async () => (await inventory()).snapshots.filter(({ copies }) => copies.length === 2).length)
    .toBe(4);
  const { snapshots } = await inventory();
  expect(snapshots).toHaveLength(14);
  expect(snapshots.find(({ name }) => name === rounds[0][1])).toMatchObject({
    node: "cp-2",
    series: "etcd-snapshot",
    origin: "k3s",
    cluster: null,
    tokenHash: TOKEN_HASH,
    createdAt: new Date(rounds[0][1].match(/(\d+)\.zip/)[1] * 1000).toISOString(),
  });

  const before = await bucket.keys();
  expect((await operator.run("prune", "--series", "etcd-snapshot")).results.map(({ reason }) => reason)).toEqual(
    Array(18).fill("NotAdopted"),
  );
  const adopt = (...flags) => operator.run("adopt", "--series", "etcd-snapshot", ...flags);
  expect(await adopt()).toMatchObject({ code: 2, error: { message: expect.stringContaining("2 clusters") } });
  const rehearsed = await adopt("--cluster-id", "uid-1", "--dry-run");
  expect(rehearsed.results.filter(({ outcome }) => outcome === "adopted")).toHaveLength(16);
  expect(await bucket.keys()).toEqual(before);

  expect(await adopt("--cluster-id", "uid-1")).toMatchObject({ code: 0, results: rehearsed.results });
  expect((await inventory()).snapshots.filter(({ cluster }) => cluster === "test")).toHaveLength(12);
  expect((await operator.run("prune", "--series", "etcd-snapshot")).code).toBe(0);
  expect(await bucket.snapshots("prod/")).toEqual([...rounds.slice(2).flat(), ...bystanders].sort());
  expect(await bucket.keys()).not.toContain(`prod/.metadata/${rounds[0][0]}`);
  expect(readdirSync(k3s.snapshotDir).sort()).toEqual([rounds[2][0], rounds[3][0]]);
  expect(existsSync(companion)).toBe(false);
});

test("the distribution finds the certificates, and each snapshot records the token that a restore then checks", async () => {
  const world = testWorld();
  const [bucket, { files }] = await Promise.all([servers.store.newBucket(), makeCertificates(world)]);
  const [[member], k3s] = [await startEtcd(world, { tls: files }), layOutK3s(world, {}, "rke2")];
  const pki = join(k3s.dataDir, "server/tls/etcd");
  mkdirSync(pki, { recursive: true });
  for (const [key, name] of Object.entries({ caFile: "server-ca.crt", certFile: "client.crt", keyFile: "client.key" }))
    copyFileSync(files[key], join(pki, name));
  const host = new Host(
    world,
    merge(QUIET, {
      distribution: "rke2",
      host: { configFile: k3s.configFile },
      etcd: { endpoint: member.endpoint },
      s3: bucket.settings,
    }),
  );

  const [{ snapshot, node }] = (await host.run("save")).results;
  expect([node, host.files(), readdirSync(k3s.snapshotDir)]).toEqual(["cp-1", [snapshot], []]);
  expect((await bucket.json(`.metadata/${snapshot}.manifest.json`)).provenance.tokenHash).toBe(TOKEN_HASH);

  const oldToken = writeAt(join(world.dir, "old-token"), "secret");
  writeAt(join(k3s.dataDir, "server/token"), "rotated");
  const restore = (...flags) => host.run("restore", snapshot, "--distribution", "rke2", ...flags);
  expect(await restore()).toMatchObject({
    code: 1,
    error: { reason: "TokenMismatch", message: expect.stringContaining(TOKEN_HASH) },
  });
  expect(host.files(join(host.settings.stateDir, "restored"))).toEqual([]);
  const { file, nextSteps, tokenChecked } = await restore("--token-file", oldToken);
  expect([tokenChecked, statSync(file).mode & 0o777]).toEqual([true, 0o600]);
  expect(nextSteps.join("\n")).toContain(
    `RKE2_TOKEN="$(cat ${oldToken})" rke2 server --cluster-reset --cluster-reset-restore-path=${file} --etcd-s3=false --data-dir=${k3s.dataDir} --config=${k3s.configFile}`,
  );
  expect((await restoreWithStockTools(world, file)).totalKey).toBeGreaterThan(0);
});

test("k3s's own local file is restored by name, and names its token from inside", async () => {
  const world = testWorld();
  const [[member], k3s] = [servers.etcd, layOutK3s(world)];
  const name = `etcd-snapshot-cp-1-${dayAgo(1)}`;
  await member.ctl("put", "/bootstrap/0123456789ab", "sealed");
  await member.ctl("snapshot", "save", join(k3s.snapshotDir, name));
  const host = new Host(world, merge(QUIET, { distribution: "k3s", etcd: { endpoint: member.endpoint } }));
  expect(await host.run("verify", name, k3s.env)).toMatchObject({ ok: true, tokenHashes: ["0123456789ab"] });
  expect((await host.run("restore", name, k3s.env)).error.message).toContain("0123456789ab");
  expect((await host.run("restore", name, "--data-dir", join(world.dir, "plain"), k3s.env)).code).toBe(0);
});

test("the file for a reset has its revision raised, as the reset itself does not do that", async () => {
  const world = testWorld();
  const [[member], k3s] = [await startEtcd(world), layOutK3s(world)];
  const host = new Host(world, merge(QUIET, { distribution: "k3s", etcd: { endpoint: member.endpoint } }));
  await member.ctl("put", "/registry/pods/a", "pod");
  const source = join(host.settings.stateDir, "restored/snapshot.db");
  mkdirSync(join(source, ".."), { recursive: true });
  await member.ctl("snapshot", "save", source);
  const original = readFileSync(source);

  const raised = await host.run("restore", source, k3s.env);
  expect(raised).toMatchObject({ revision: 3, revisionBump: 1e9, file: `${source}-raised` });
  expect([statSync(raised.file).mode & 0o777, readFileSync(source).equals(original)]).toEqual([0o600, true]);
  const restored = await boot(world, raised.file, "etcd");
  const { header, kvs } = await restored.client.kv.range({ key: Buffer.from("/registry/pods/a") });
  expect([header.revision, kvs[0].mod_revision]).toEqual(["1000000003", "3"]);
  await expect(restored.member.ctl("get", "/first", "--rev=3")).rejects.toThrow("compacted");

  const [kept, chosen] = [join(world.dir, "kept"), join(world.dir, "chosen")];
  expect((await host.run("restore", source, "--no-bump-revision", "--file", kept, k3s.env)).revisionBump).toBe(0);
  expect(readFileSync(kept).equals(original)).toBe(true);
  await host.run("restore", source, "--bump-revision", "50", "--file", chosen, k3s.env);
  expect((await restoreWithStockTools(world, chosen)).revision).toBe(53);
});

test("a translated configuration loads, and doctor fails until k3s's snapshots are disabled", async () => {
  const world = testWorld();
  const bucket = await servers.store.newBucket();
  const k3s = layOutK3s(world, {
    ...k3sStoreSettings(bucket, "env/prod"),
    "etcd-snapshot-schedule-cron": "CRON_TZ=Europe/Berlin 0 3 * * *",
    "etcd-snapshot-retention": 0,
    "etcd-s3-retention": 30,
    "etcd-snapshot-compress": true,
  });
  const translate = (...flags) => world.must(ETCDWARD, ["config", "--from", "k3s", ...flags], k3s.env);
  const text = await translate();
  expect(text).toContain("ETCDWARD_S3_SECRET_KEY");
  expect(text).not.toContain(bucket.settings.secretKey);

  const host = new Host(world, { etcd: { endpoint: servers.etcd[0].endpoint } });
  host.configure(JSON.parse(await translate("--show-secrets", "--json")));
  expect(host.settings).toMatchObject({
    cluster: "prod",
    snapshot: { schedule: "0 3 * * *", timezone: "Europe/Berlin", series: "etcd-snapshot", compression: "zip" },
    retention: { keep: 30, local: "all" },
    s3: { ...bucket.settings, folder: "env/prod" },
  });
  const failures = async () =>
    (await host.run("doctor")).checks.filter(({ status }) => status === "failed").map(({ reason }) => reason);
  expect(await failures()).toEqual(["WouldBePruned"]);
  writeAt(`${k3s.configFile}.d/50-etcdward.yaml`, "etcd-disable-snapshots: true\n");
  expect(await failures()).toEqual([]);
});
