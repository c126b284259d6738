// `status --direct`, with no more settings than a rescuer has.
import { expect, test } from "vitest";
import { EtcdMember, Host, identify, merge, QUIET, startEtcd, startMinio } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

test("Honest: members that also advertise a shared URL are each judged by their own answer", async () => {
  const world = testWorld();
  const members = [];
  for (const name of ["cp-1", "cp-2", "cp-3"]) members.push(await EtcdMember.create(world, name, {}));
  // It sorts before the others, and leads to the member that has no other.
  const [shared] = members.map(({ endpoint }) => endpoint).sort();
  const first = members.find(({ endpoint }) => endpoint === shared);
  for (const member of members) {
    member.options = { flags: [`--advertise-client-urls=${[...new Set([shared, member.endpoint])].join()}`] };
    member.launch(members);
  }
  await Promise.all(members.map((member) => member.healthy()));
  const [asker, victim] = members.filter((member) => member !== first);
  const ids = (await Promise.all(members.map(identify))).map(({ id }) => id);

  for (const endpoint of [asker.endpoint, shared]) {
    const status = await new Host(world, merge(QUIET, { node: asker.name, etcd: { endpoint } })).run(
      "status",
      "--direct",
    );
    expect(status.members.map(({ id, reason }) => [id, reason])).toEqual(ids.map((id) => [id, "Ready"]));
    expect(status.members.filter(({ leader }) => leader)).toHaveLength(1);
  }
  await victim.stop();
  const host = new Host(world, merge(QUIET, { node: asker.name, etcd: { endpoint: asker.endpoint } }));
  await expect
    .poll(async () => Object.fromEntries((await host.run("status")).members.map(({ node, reason }) => [node, reason])))
    .toEqual({ [first.name]: "Ready", [asker.name]: "Ready", [victim.name]: "Unreachable" });
});

test("with only a bucket's keys it finds the backups in a folder, or says where it looked", async () => {
  const world = testWorld();
  const [[member], store] = await Promise.all([startEtcd(world), startMinio(world)]);
  const bucket = await store.newBucket();
  const etcd = { endpoint: member.endpoint };
  const saveAs = (cluster) =>
    new Host(world, merge(QUIET, { cluster, etcd, s3: { ...bucket.settings, folder: `env/${cluster}` } })).run("save");
  const rescuer = new Host(world, { etcd, s3: bucket.settings });
  const none = (text) => ({
    backup: { lastStoredAt: null },
    warnings: [{ reason: "NoBackupFound", message: expect.stringContaining(text) }],
  });
  const found = { backup: { lastStoredAt: expect.any(String) }, warnings: [] };

  expect(await saveAs("prod")).toMatchObject({ code: 0 });
  expect(await rescuer.run("status", "--direct")).toMatchObject(found);
  expect(await rescuer.run("status", { ETCDWARD_S3_FOLDER: "typo" })).toMatchObject(none(`s3://${bucket.name}/typo/`));
  expect(await saveAs("staging")).toMatchObject({ code: 0 });
  expect(await rescuer.run("status", "--direct")).toMatchObject(none('"prod", "staging"'));
  expect(await rescuer.run("status", "--direct", "--cluster", "prod")).toMatchObject(found);
});
