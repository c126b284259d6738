// The commands of the disaster recovery guide, as they are printed. Only names, addresses and folders differ.
import { copyFileSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import {
  blocksBelow,
  ETCDWARD,
  Host,
  makeAgeKey,
  merge,
  QUIET,
  RECORDING,
  recordedUpTo,
  revisionOf,
  ROOT,
  startEtcd,
  startMinio,
  until,
} from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

const PAGE = readFileSync(join(ROOT, "docs/disaster-recovery.md"), "utf8");

test("the guide brings back one member and three, with etcdward and without", async () => {
  const world = testWorld();
  const [members, store, key] = await Promise.all([
    startEtcd(world, { size: 3 }),
    startMinio(world),
    makeAgeKey(world),
  ]);
  const [[first], bucket, folder] = [members, await store.newBucket(), world.folder("rescue")];
  const node = new Host(
    world,
    merge(QUIET, RECORDING, {
      node: "cp-1",
      etcd: { endpoint: first.endpoint },
      s3: { ...bucket.settings, folder: "prod" },
      encryption: { recipients: [key.recipient] },
    }),
  );
  const agent = await node.serve("agent");
  await first.ctl("put", "/registry/namespaces/shop", "kept");
  await recordedUpTo(node, await revisionOf(first));
  const [{ snapshot }] = (await node.run("save", "--direct")).results;
  await agent.stop();
  await Promise.all(members.map((member) => member.wipe()));

  const ours = {
    "scheduled-cp-1-1798200000.zst": snapshot,
    "s3://backups": `s3://${bucket.name}`,
    "=backups": `=${bucket.name}`,
    YOUR_ACCESS_KEY: bucket.settings.accessKey,
    YOUR_SECRET_KEY: bucket.settings.secretKey,
    "https://s3.example.com": bucket.settings.endpoint,
    "/var/lib": folder,
    "/etc/etcdward/config.yaml": node.configFile,
    ...Object.fromEntries(members.map(({ peerUrl }, index) => [`https://10.0.0.${index + 1}:2380`, peerUrl])),
  };
  const env = {
    PATH: `${dirname(ETCDWARD)}:${world.env.PATH}`,
    ETCDWARD_STATE_DIR: join(folder, "state"),
    ETCDWARD_ENCRYPTION_IDENTITY_FILE: key.file,
    ETCDWARD_ETCD_ENDPOINT: first.endpoint,
  };
  const [reach] = blocksBelow(PAGE, "Reach the bucket");
  const [recorded, chosen] = blocksBelow(PAGE, "Choose a snapshot, and check it");
  // What the earlier blocks have set stays set, as in one shell.
  const variables = (reach + chosen).match(/^(export )?\w+=.*$/gm);
  const follow = (block, more = {}) => {
    const script = [`cd ${folder}`, ...variables, block].join("\n");
    const here = Object.entries(ours).reduce((text, [theirs, own]) => text.replaceAll(theirs, own), script);
    return world.must("/bin/sh", ["-ec", here], { ...env, ...more });
  };
  const boot = async (dataDirs) => {
    const running = members.slice(0, dataDirs.length);
    for (const [index, member] of running.entries())
      Object.assign(member, { dataDir: join(folder, dataDirs[index]) }).launch(running);
    for (const member of running)
      expect(await until("the key", () => member.ctl("get", "/registry/namespaces/shop"))).toContain("kept");
  };

  expect(await follow(reach)).toContain(snapshot);
  expect(await follow(recorded)).toContain("is whole");
  expect(await follow(chosen)).toContain("is whole");

  const [forOne, forThree] = blocksBelow(PAGE, "Restore");
  await follow(forOne);
  await boot(["etcd-restored"]);
  await first.stop();

  const printed = (await follow(forThree)).match(/etcdward restore .*--name cp-[23].*/g);
  expect(printed).toHaveLength(2);
  for (const [index, command] of printed.entries()) await follow(command.replace("etcd-restored-3", `other-${index}`));
  await boot(["etcd-restored-3", "other-0", "other-1"]);
  const [disarm, status] = blocksBelow(PAGE, "Start etcd");
  await follow(disarm, { ETCDCTL_ENDPOINTS: first.endpoint });
  // It exits 3 for the loss that it sees.
  expect(await follow(`${status.trim()} || true`)).toContain("Quorum: yes. Writable: yes");
  expect(await follow(blocksBelow(PAGE, "Start Kubernetes")[0])).toContain("stored");
  await Promise.all(members.map((member) => member.stop()));

  copyFileSync(key.file, join(folder, "key.txt"));
  copyFileSync(await bucket.download(`prod/${snapshot}`), join(folder, "snapshot.zst.age"));
  const [withStockTools] = blocksBelow(PAGE, "Without etcdward");
  for (const { name, peerUrl } of members) {
    const own = withStockTools.replace(/--name cp-1 (\S+) \S+/, `--name ${name} $1 ${peerUrl}`);
    await follow(`${own}\nmv restored stock-${name}; rm snapshot.db`);
  }
  await boot(members.map(({ name }) => `stock-${name}`));
}, 300_000);
