import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Host, startApiServer, startEtcd, startMinio, startSystem } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

test("Independent: etcd, NATS and all local state are destroyed, and Kubernetes comes back from the bucket alone", async () => {
  const world = testWorld();
  const [members, store] = await Promise.all([startEtcd(world, { size: 3 }), startMinio(world)]);
  const bucket = await store.newBucket();
  const settings = { s3: { ...bucket.settings, folder: "prod" } };
  const [api, before] = await Promise.all([
    startApiServer(world, members),
    startSystem(world, { etcd: members, settings }),
  ]);
  const path = "/api/v1/namespaces/default/secrets";
  const secret = await api.call("POST", path, { metadata: { name: "precious" }, stringData: { word: "kept" } });
  const saved = (await before.operator.run("save")).results.map(({ snapshot }) => snapshot);
  const lost = await api.call("POST", path, { metadata: { name: "too-late" } });

  await Promise.all([
    api.stop(),
    before.nats.stop(),
    ...[...before.agents, before.reconciler, before.health].map((service) => service.stop("SIGKILL")),
  ]);
  await Promise.all(members.map((member) => member.wipe()));
  for (const folder of [before.nats.dir, ...before.nodes.map(({ dir }) => dir)]) rmSync(folder, { recursive: true });

  const cluster = members.map(({ name, peerUrl }) => `${name}=${peerUrl}`).join(",");
  const [{ name: chosen }] = (await new Host(world, settings).run("list", "--latest")).snapshots;
  for (const { name, dataDir, peerUrl } of members) {
    const flags = [
      "--data-dir",
      dataDir,
      "--name",
      name,
      "--initial-cluster",
      cluster,
      "--initial-advertise-peer-urls",
      peerUrl,
    ];
    expect(await new Host(world, settings).run("restore", chosen, ...flags)).toMatchObject({ code: 0 });
  }
  await Promise.all(members.map((member) => member.launch().healthy()));
  const [newApi, after] = await Promise.all([
    startApiServer(world, members),
    startSystem(world, { etcd: members, settings }),
  ]);
  const { items, metadata } = await newApi.call("GET", path);
  expect(items).toMatchObject([{ metadata: { name: "precious", uid: secret.metadata.uid }, data: secret.data }]);
  expect(Number(metadata.resourceVersion)).toBeGreaterThan(Number(lost.metadata.resourceVersion) + 1e8);

  const again = await after.operator.run("save");
  const all = [...saved, ...again.results.map(({ snapshot }) => snapshot)].sort();
  expect([again.code, await after.stored(), await bucket.snapshots("prod/")]).toEqual([0, all, all]);
}, 300_000);
