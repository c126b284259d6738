import { setTimeout as pause } from "node:timers/promises";
import { DefragOutput } from "@etcdward/contracts";
import { describe, expect, test } from "vitest";
import {
  Host,
  identify,
  merge,
  QUICK,
  QUIET,
  STALL,
  startEtcd,
  startEtcdProxy,
  startWatchedSystem,
  until,
  VERSIONS,
} from "../harness/index.ts";
import { answerOf, expectOneAtATime } from "../harness/defrag-checks.ts";
import { testWorld } from "../harness/vitest.ts";

async function fragment([member]) {
  await member.fill(4);
  const { header } = JSON.parse(await member.ctl("del", "--prefix", "/fill/", "-w", "json"));
  await member.ctl("compact", "--physical", String(header.revision));
  // etcd counts pages as free only after a later commit.
  await until("the pages to be free", async () => {
    await member.ctl("put", "tick", "1");
    const statuses = JSON.parse(await member.ctl("endpoint", "status", "--cluster", "-w", "json"));
    return statuses.every(({ Status }) => Status.dbSizeInUse < 1e6);
  });
}

describe.each(VERSIONS)("on etcd $version", ({ binary }) => {
  test("Harmless: all agents start together, and go one at a time, the leader last and no longer leading", async () => {
    const settings = { maintenance: { onStartup: "whenNeeded", minSize: "1MiB" } };
    let leader;
    const prepare = async (members) => {
      await fragment(members);
      leader = members[(await Promise.all(members.map(identify))).findIndex(({ leads }) => leads)];
    };
    const { operator, defrags, proxies, members } = await startWatchedSystem(testWorld(), {
      etcd: { binary },
      settings,
      prepare,
    });
    await expect.poll(() => defrags().filter(({ answered }) => answered).length).toBe(3);
    expectOneAtATime(defrags());
    expect([new Set(defrags().map(({ node }) => node)).size, defrags()[2].node]).toEqual([3, leader.name]);
    const calls = proxies[members.indexOf(leader)].calls.map(({ method }) => method);
    expect(calls.filter((method) => ["MoveLeader", "Defragment"].includes(method))).toEqual([
      "MoveLeader",
      "Defragment",
    ]);
    expect((await identify(leader)).leads).toBe(false);
    await expect
      .poll(async () => (await operator.events("maintenance.finished")).map(({ data }) => data.reclaimedBytes > 3e6))
      .toEqual([true, true, true]);

    const skipped = { outcome: "skipped", reason: "BelowThreshold" };
    expect(await operator.run("defrag")).toMatchObject({ code: 0, results: [skipped, skipped, skipped] });
    expect((await operator.run("defrag", "--force", "--dry-run")).results.map(({ outcome }) => outcome)).toEqual(
      Array(3).fill("defragmented"),
    );
    expect(defrags()).toHaveLength(3);
  });

  test("with a voter down nothing is defragmented, over the bus or directly, and the reason is given", async () => {
    const { operator, nodes, members, defrags, reasons } = await startWatchedSystem(testWorld(), { etcd: { binary } });
    await members[2].stop();
    await expect.poll(reasons).toEqual({ "cp-1": "Ready", "cp-2": "Ready", "cp-3": "Unreachable" });
    const [rolling, direct, dry, directDry] = await Promise.all([
      operator.run("defrag", "--force", "--node", "cp-1"),
      nodes[1].run("defrag", "--force", "--direct"),
      operator.run("defrag", "--force", "--node", "cp-1", "--dry-run"),
      nodes[1].run("defrag", "--force", "--direct", "--dry-run"),
    ]);
    expect([answerOf(dry), answerOf(directDry)]).toEqual([answerOf(rolling), answerOf(direct)]);
    expect(rolling).toMatchObject({
      code: 3,
      results: [{ outcome: "deferred", reason: "Unreachable", message: expect.stringContaining("cp-3") }],
    });
    expect(direct).toMatchObject({ code: 3, results: [{ outcome: "deferred", reason: "VoterUnhealthy" }] });
    expect([defrags(), (await operator.events("maintenance.deferred")).length]).toEqual([[], 2]);

    await members[2].launch().healthy();
    expect(DefragOutput.parse(await nodes[1].run("defrag", "--force", "--direct")).results).toMatchObject([
      { outcome: "defragmented" },
    ]);
    expect(defrags().map(({ node }) => node)).toEqual(["cp-2"]);
  });
});

test("more in use than the disk has free: not defragmented, and the need is reported", async () => {
  const world = testWorld();
  const [member] = await startEtcd(world);
  const proxy = await startEtcdProxy(world, member);
  // A later field wins in protobuf, so this makes the real member report 2^49 bytes in use.
  const inUse = Buffer.from([0x48, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x01]);
  proxy.alter = (method, message) => {
    const altered = Buffer.concat([message, inUse]);
    altered.writeUInt32BE(altered.length - 5, 1);
    return method === "Status" ? altered : undefined;
  };
  const host = new Host(world, merge(QUIET, QUICK, { etcd: { endpoint: proxy.endpoint, dataDir: member.dataDir } }));
  const deferred = {
    code: 3,
    results: [{ outcome: "deferred", reason: "DiskFull", message: expect.stringMatching(/needs \d{15} bytes/) }],
  };
  const expectDeferrals = async () => {
    for (const flags of [[], ["--dry-run"], ["--compact"]])
      expect(await host.run("defrag", "--force", ...flags)).toMatchObject(deferred);
  };
  await expectDeferrals();
  await host.serve("standalone");
  await expectDeferrals();
  expect([proxy.count("Defragment"), proxy.count("Compact")]).toEqual([0, 0]);
});

test("once defrag has returned, the member no longer reads Defragmenting", async () => {
  const world = testWorld();
  const [member] = await startEtcd(world);
  const proxy = await startEtcdProxy(world, member);
  const host = new Host(world, merge(QUIET, QUICK, { etcd: { endpoint: proxy.endpoint } }));
  const service = await host.serve("standalone");
  // The agent's next look at its member is slow, as on a busy node.
  proxy.before = (method) => (method === "Status" && proxy.count("Defragment") > 0 ? pause(1000) : undefined);
  expect(await host.run("defrag", "--force")).toMatchObject({ code: 0, results: [{ outcome: "defragmented" }] });
  expect((await service.get("/member/readyz")).status).toBe(200);
  expect(await host.run("status")).toMatchObject({ code: 0, members: [{ reason: "Ready" }] });
});

test("a compaction that hangs keeps no snapshot waiting, and is given up", async () => {
  const world = testWorld();
  const [member] = await startEtcd(world);
  const proxy = await startEtcdProxy(world, member);
  const host = new Host(world, merge(QUIET, { etcd: { endpoint: proxy.endpoint, idleTimeout: "1h" } }));
  proxy.before = (method) => (method === "Compact" ? STALL : undefined);
  host.start(["defrag", "--force", "--compact"]);
  await until("the compaction", () => proxy.count("Compact") === 1);
  const saving = host.start(["save"]);
  await until("the save to end", () => !saving.running, 20_000);
  expect(await saving.exited).toBe(0);

  host.configure({ etcd: { idleTimeout: "500ms" } });
  expect(answerOf(await host.run("defrag", "--force", "--compact"))).toEqual([1, "deferred EtcdTimeout"]);
  expect(proxy.count("Defragment")).toBe(0);
});

test("a lone member is defragmented on schedule without a bus, once the thresholds are met, and an old etcd is warned of", async () => {
  const world = testWorld();
  const [member] = await startEtcd(world, { binary: "etcd-3.4" });
  const proxy = await startEtcdProxy(world, member);
  const host = new Host(
    world,
    merge(QUIET, QUICK, {
      etcd: { endpoint: proxy.endpoint },
      maintenance: { schedule: "* * * * * *", minSize: "1MiB" },
    }),
  );
  const agent = await host.serve("agent");
  await until("several looks", () => proxy.count("Status") > 4);
  expect(proxy.count("Defragment")).toBe(0);
  await fragment([member]);
  await until("the defragmentation", () => agent.logs().some(({ msg }) => msg === "defragmented"));
  expect([proxy.count("Defragment"), agent.logs().some(({ reason }) => reason === "KnownDefragBug")]).toEqual([
    1,
    true,
  ]);
});
