import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspectDatabase } from "@etcdward/bbolt";
import { describe, expect, test } from "vitest";
import { EtcdMember, ROOT, startEtcd } from "../harness/index.ts";
import { seeded } from "../harness/seeded.ts";
import { testWorld } from "../harness/vitest.ts";

const EVERY_KEY = { key: Buffer.of(0), range_end: Buffer.of(0) };
const PREFIXES = ["/registry/pods/", "/registry/cert-manager.io/issuers/", "/app/", "jobs/"];
const hex = (id) => BigInt(id).toString(16);
const inspect = (path) => inspectDatabase(path, AbortSignal.timeout(30_000));

function connect(world, member) {
  const client = member.client();
  world.defer(() => client.close());
  const save = async () => {
    const path = join(world.folder("saved"), "snapshot.db");
    await member.ctl("snapshot", "save", path);
    return path;
  };
  return { client, save };
}

async function writeHistory(client, { below, pick }, steps) {
  const key = () => Buffer.from(`${pick(PREFIXES)}ns/${"k".repeat(pick([1, 1, 1, 700]))}${below(40)}`);
  const value = () => Buffer.alloc(below(pick([2, 100, 100, 100, 3000, 3000, 20_000, 300_000])), "SECRET");
  const put = () => client.kv.put({ key: key(), value: value() });
  const remove = () => client.kv.deleteRange({ key: key() });
  const removeRange = () => {
    const start = `${pick(PREFIXES)}ns/k${below(4)}`;
    return client.kv.deleteRange({ key: Buffer.from(start), range_end: Buffer.from(`${start}~`) });
  };
  const transact = () => {
    const keys = new Set(Array.from({ length: 8 }, () => key().toString()));
    const success = [...keys].map((name) =>
      below(4)
        ? { request_put: { key: Buffer.from(name), value: value() } }
        : { request_delete_range: { key: Buffer.from(name) } },
    );
    return client.kv.txn({ success });
  };
  const lease = async () => {
    const { ID } = await client.leaseClient.leaseGrant({ TTL: 3600 });
    await client.kv.put({ key: key(), value: value(), lease: ID });
    if (below(2)) await client.leaseClient.leaseRevoke({ ID });
  };
  for (let step = 0; step < steps; step++) await pick([put, put, put, remove, removeRange, transact, lease])();
}

async function liveFacts(client) {
  const { header, kvs } = await client.kv.range(EVERY_KEY);
  const bytesOf = (some) => some.reduce((sum, { key, value }) => sum + key.length + value.length, 0);
  const prefixes = [...PREFIXES, "/first"]
    .map((prefix) => [prefix, kvs.filter(({ key }) => key.toString().startsWith(prefix))])
    .map(([prefix, some]) => ({ prefix, keys: some.length, bytes: bytesOf(some) }))
    .filter(({ keys }) => keys > 0)
    .sort((a, b) => b.bytes - a.bytes);
  const kubernetes = prefixes.some(({ prefix }) => prefix.startsWith("/registry/"));
  return { revision: Number(header.revision), keys: kvs.length, liveBytes: bytesOf(kvs), kubernetes, prefixes };
}

describe.each([
  { binary: "etcd", clusterVersion: "3.5.0", seed: 35 },
  { binary: "etcd-3.4", clusterVersion: "3.4.0", seed: 34 },
])("the reader agrees with a live $binary", ({ binary, clusterVersion, seed }) => {
  test("through a random history, and on members, alarms and authentication", async () => {
    const world = testWorld();
    const [member] = await startEtcd(world, { binary });
    const { client, save } = connect(world, member);
    const random = seeded(seed);
    let compactedRevision = 0;
    const compact = async (revision) => client.kv.compact({ revision: (compactedRevision = revision), physical: true });

    for (const upkeep of ["", "compact", "compact defragment", "", "compact", "defragment"]) {
      await writeHistory(client, random, 45);
      const live = await liveFacts(client);
      if (upkeep.includes("compact")) await compact(live.revision - random.below(30));
      if (upkeep.includes("defragment")) await client.maintenance.defragment();
      const facts = await inspect(await save());
      expect(facts).toMatchObject({ ...live, compactedRevision, clusterVersion, authEnabled: false, alarms: [] });
      // etcd counts pages as in use for a commit or two after it has let go of them.
      const status = await client.maintenance.status();
      expect(facts.dbSize).toBe(Number(status.dbSize));
      expect(facts.dbSizeInUse).toBeLessThanOrEqual(Number(status.dbSizeInUse));
      if (upkeep.includes("defragment")) expect(facts.dbSizeInUse / Number(status.dbSizeInUse)).toBeGreaterThan(0.98);
    }

    const { header } = await client.kv.deleteRange(EVERY_KEY);
    await compact(Number(header.revision));
    expect(await inspect(await save())).toMatchObject({ ...(await liveFacts(client)), keys: 0, compactedRevision });

    const learnerUrl = `http://127.0.0.1:${await world.port()}`;
    const added = await client.cluster.memberAdd({ peerURLs: [learnerUrl], isLearner: true });
    await client.maintenance.alarm({ action: "Activate", memberID: header.member_id, alarm: "Nospace" });
    await client.maintenance.alarm({ action: "Activate", memberID: added.member.ID, alarm: "Corrupt" });
    const { members, alarms } = await inspect(await save());
    expect(new Set(members)).toEqual(
      new Set([
        { id: hex(header.member_id), name: "cp-1", peerUrls: [member.peerUrl], learner: false },
        { id: hex(added.member.ID), name: "", peerUrls: [learnerUrl], learner: true },
      ]),
    );
    expect(new Set(alarms)).toEqual(
      new Set([
        { memberId: hex(header.member_id), alarm: "NOSPACE" },
        { memberId: hex(added.member.ID), alarm: "CORRUPT" },
      ]),
    );

    await member.ctl("alarm", "disarm");
    await member.ctl("user", "add", "root:password");
    await member.ctl("user", "grant-role", "root", "root");
    await member.ctl("auth", "enable");
    const path = join(world.folder("saved"), "snapshot.db");
    await member.ctl("--user=root:password", "snapshot", "save", path);
    expect(await inspect(path)).toMatchObject({ authEnabled: true, alarms: [] });
  });
});

test("an empty store is at revision 1, and a restored one at its bumped revision", async () => {
  const world = testWorld();
  const member = await EtcdMember.create(world, "cp-1", {});
  await member.launch([member]).healthy();
  const { client, save } = connect(world, member);
  expect(await inspect(await save())).toMatchObject({ revision: 1, compactedRevision: 0, keys: 0, prefixes: [] });

  await client.put("a").value("b");
  const dataDir = join(world.folder("restored"), "data");
  const bump = ["--bump-revision=1000", "--mark-compacted"];
  await world.must("etcdutl", ["snapshot", "restore", await save(), "--data-dir", dataDir, ...bump]);
  const facts = await inspect(join(dataDir, "member/snap/db"));
  expect(facts).toMatchObject({ revision: 1002, compactedRevision: 1002, keys: 1 });
});

test("a real file is left unchanged, and seeded damage to it ends in an answer, in bounded time and memory", async () => {
  const world = testWorld();
  const [member] = await startEtcd(world);
  const { client, save } = connect(world, member);
  await writeHistory(client, seeded(1), 60);
  const path = await save();
  const original = readFileSync(path);
  const facts = await inspect(path);
  expect(readFileSync(path).equals(original)).toBe(true);
  truncateSync(path, original.length - 32);
  expect(await inspect(path)).toEqual(facts);
  writeFileSync(path, original);

  const script = join(ROOT, "test/harness/mutate-database.ts");
  const child = world.start("node", ["--max-old-space-size=64", script, path, "1", "1000"]);
  const cap = setTimeout(() => child.signal("SIGKILL"), 90_000);
  expect(await child.exited.finally(() => clearTimeout(cap)), child.stderr).toBe(0);
  const { outcomes, peakMiB } = JSON.parse(child.stdout);
  expect(peakMiB).toBeLessThan(250);
  expect(Object.keys(outcomes.truncation).sort()).toEqual(["Damaged", "NotASnapshot"]);
  for (const [kind, { Read: _, Damaged, NotASnapshot: __, ...others }] of Object.entries(outcomes)) {
    expect(Damaged, kind).toBeGreaterThan(0);
    expect(others, kind).toEqual({});
  }
});
