import { setTimeout as pause } from "node:timers/promises";
import { DefragOutput } from "@etcdward/contracts";
import { describe, expect, test } from "vitest";
import {
  Host,
  identify,
  merge,
  QUICK,
  QUIET,
  startEtcd,
  startEtcdProxy,
  startWatchedSystem,
  until,
  VERSIONS,
} from "../harness/index.ts";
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

function expectOneAtATime(defrags) {
  for (const [index, { startedAt }] of defrags.slice(1).entries())
    expect(startedAt).toBeGreaterThanOrEqual(defrags[index].endedAt);
}

/** Holds each proxy's next Defragment, and says on which member one arrived. */
function holdFirstDefrag(proxies) {
  const [arrived, released] = [Promise.withResolvers(), Promise.withResolvers()];
  for (const [index, proxy] of proxies.entries()) {
    proxy.before = (method) => {
      if (method !== "Defragment") return undefined;
      arrived.resolve(index);
      return released.promise;
    };
  }
  return { arrived: arrived.promise, release: released.resolve };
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
    const [rolling, direct] = await Promise.all([
      operator.run("defrag", "--force", "--node", "cp-1"),
      nodes[1].run("defrag", "--force", "--direct"),
    ]);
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

test("Harmless: a Defragment held for over 30 seconds is sent once and finishes; the member stays live; saves and SIGTERM wait", async () => {
  const world = testWorld();
  const [member] = await startEtcd(world);
  const proxy = await startEtcdProxy(world, member);
  const host = new Host(
    world,
    merge(QUIET, QUICK, { node: "cp-1", etcd: { endpoint: proxy.endpoint }, maintenance: { onStartup: "always" } }),
  );
  const { arrived, release } = holdFirstDefrag([proxy]);
  const service = await host.serve("standalone");
  await arrived;
  // The length of this hold is the point of the test.
  const held = pause(32_000);
  const saving = host.run("save", "--direct");
  await expect
    .poll(async () => (await host.run("status")).members)
    .toMatchObject([{ live: true, ready: false, reason: "Defragmenting", atFault: false }]);
  expect([(await service.get("/member/livez")).status, (await service.get("/member/readyz")).status]).toEqual([
    200, 503,
  ]);
  await held;
  expect((await host.events("maintenance")).map(({ type }) => type.split(".").at(-1)).slice(0, 3)).toEqual([
    "started",
    "progress",
    "progress",
  ]);
  service.signal("SIGTERM");
  await expect.poll(async () => (await service.get("/readyz")).status).toBe(503);
  expect(proxy.count("Snapshot")).toBe(0);
  release();
  expect([await service.exited, (await saving).code]).toEqual([0, 0]);
  expect(proxy.calls.filter(({ method }) => method === "Defragment")).toMatchObject([{ answered: true }]);
});

test("killing the reconciler and wiping the bus in mid-turn lets no second member start, and the rota goes on", async () => {
  const { operator, control, reconciler, nats, proxies, defrags, reasons } = await startWatchedSystem(testWorld(), {
    etcd: {},
  });
  const { arrived, release } = holdFirstDefrag(proxies);
  const rolling = operator.run("defrag", "--force");
  await arrived;
  await reconciler.stop("SIGKILL");
  await nats.wipe();
  await control.serve("reconciler");
  await expect.poll(async () => Object.values(await reasons()).sort()).toEqual(["Defragmenting", "Ready", "Ready"]);
  // Long enough for several rounds of the rota, in which nothing may happen.
  for (let pass = 0; pass < 3; pass++) expect(await operator.run("reconcile")).toMatchObject({ code: 0 });
  expect(defrags()).toHaveLength(1);
  release();
  expect((await rolling).results.map(({ outcome }) => outcome)).toEqual(Array(3).fill("defragmented"));
  expect(defrags()).toHaveLength(3);
  expectOneAtATime(defrags());
});

test.each(["it returns", "it is released"])(
  "an agent killed in mid-turn keeps the turn until %s, and is not sent a second Defragment",
  async (ending) => {
    const { operator, nodes, agents, members, proxies, defrags, status } = await startWatchedSystem(testWorld(), {
      etcd: {},
    });
    const { arrived, release } = holdFirstDefrag(proxies);
    const rolling = operator.start(["defrag", "--force"]);
    const index = await arrived;
    await Promise.all([agents[index].stop("SIGKILL"), rolling.stop("SIGKILL")]);
    await expect.poll(async () => (await status()).warnings.map(({ reason }) => reason)).toEqual(["TurnHeld"]);
    expect(defrags()).toHaveLength(1);

    if (ending === "it is released") {
      release();
      expect(await operator.run("defrag", "--release", members[index].name)).toMatchObject({ code: 0 });
    } else {
      // As in etcd, Status waits for the defragmentation that the dead agent began.
      const finished = Promise.withResolvers();
      proxies[index].before = (method) => (method === "Status" ? finished.promise : undefined);
      const before = proxies[index].count("Status");
      await nodes[index].serve("agent");
      await until("the agent to wait for its member", () => proxies[index].count("Status") > before + 2);
      expect(defrags()).toHaveLength(1);
      finished.resolve(release());
    }
    await expect.poll(() => defrags().filter(({ answered }) => answered).length).toBe(2);
    expect(
      defrags()
        .map(({ node }) => node)
        .sort(),
    ).toEqual(["cp-1", "cp-2", "cp-3"]);
    expectOneAtATime(defrags());
  },
);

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
  expect(await host.run("defrag", "--force")).toMatchObject(deferred);
  await host.serve("standalone");
  expect(await host.run("defrag", "--force")).toMatchObject(deferred);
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
