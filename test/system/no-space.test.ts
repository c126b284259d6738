import { describe, expect, test } from "vitest";
import {
  alarmsOf,
  exhaust,
  Host,
  identify,
  merge,
  QUICK,
  QUIET,
  setAlarm,
  startEtcd,
  startEtcdProxy,
  startWatchedSystem,
  until,
  VERSIONS,
} from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

const flags = ["--quota-backend-bytes=8000000"];

describe.each(VERSIONS)("on etcd $version", ({ binary }) => {
  test("NOSPACE only: not writable, still live, and the cure brings writes back", async () => {
    const settings = { maintenance: { onNoSpace: "compact", pause: "1s" } };
    const world = testWorld();
    const { members, agents, operator, health, status, proxies, defrags } = await startWatchedSystem(world, {
      etcd: { binary, flags },
      settings,
    });
    const cure = Promise.withResolvers();
    for (const proxy of proxies) proxy.before = (method) => (method === "Compact" ? cure.promise : undefined);
    await exhaust(members[0]);
    await expect.poll(status).toMatchObject({ healthy: false, quorum: true, writable: false });
    expect(await operator.run("status")).toMatchObject({
      code: 3,
      writable: false,
      members: [{ ready: true, quota: 8_000_000 }, { ready: true }, { ready: true }],
    });
    const probes = [
      ...agents.map((agent) => agent.get("/member/livez")),
      health.get("/cluster/readyz"),
      health.get("/cluster/readyz?exclude=writable"),
    ];
    expect((await Promise.all(probes)).map((answer) => answer.status)).toEqual([200, 200, 200, 503, 200]);

    cure.resolve();
    await until("writes to return", () => members[0].fill(1).then(() => true));
    await expect.poll(status).toMatchObject({ healthy: true, alarms: [] });
    expect(new Set(defrags().map(({ node }) => node)).size).toBe(defrags().length);
    await expect
      .poll(async () => new Set((await operator.events("alarm")).map(({ type }) => type)))
      .toEqual(new Set(["io.etcdward.alarm.raised", "io.etcdward.alarm.cleared"]));
  });

  test("live data alone fills the quota: it says so and stops, also after a restart, until there is room", async () => {
    const world = testWorld();
    const [member] = await startEtcd(world, { binary });
    await member.fill(9, "/live/");
    await member.process.stop();
    member.options.flags = flags;
    await member.launch().healthy();
    await exhaust(member);
    const proxy = await startEtcdProxy(world, member);
    const host = new Host(
      world,
      merge(QUIET, QUICK, {
        etcd: { endpoint: proxy.endpoint, quota: 8_000_000 },
        maintenance: { onNoSpace: "compact" },
      }),
    );
    for (let start = 0; start < 2; start++) {
      const service = await host.serve("standalone");
      await expect
        .poll(async () => (await (await service.get("/api/v1/status")).json()).warnings)
        .toMatchObject([{ reason: "QuotaFull", remedy: expect.stringContaining("--quota-backend-bytes") }]);
      const looks = proxy.count("Status");
      await until("several more looks", () => proxy.count("Status") > looks + 4);
      if (start === 0) await service.stop();
    }
    expect([proxy.count("Defragment"), proxy.count("Alarm"), (await alarmsOf(member)).length]).toEqual([1, 0, 1]);

    await member.ctl("del", "--prefix", "/live/");
    expect(await host.run("defrag", "--compact")).toMatchObject({ code: 0, results: [{ alarmCleared: true }] });
    await member.ctl("put", "writes", "are back");
  });
});

test("NOSPACE on two members and CORRUPT on the third: nothing is cleared, and a person is told why", async () => {
  const prepare = async (members) => {
    for (const [index, alarm] of ["Nospace", "Nospace", "Corrupt"].entries())
      await setAlarm(members[0], (await identify(members[index])).decimalId, alarm);
  };
  const { members, nodes, operator, proxies, status, reasons } = await startWatchedSystem(testWorld(), {
    etcd: {},
    prepare,
  });
  await expect
    .poll(async () => (await status()).warnings)
    .toMatchObject([{ reason: "Corrupt", message: expect.stringContaining("cp-3") }]);
  expect(await reasons()).toEqual({ "cp-1": "Ready", "cp-2": "Ready", "cp-3": "Corrupt" });
  expect((await operator.events("maintenance.deferred")).map(({ data }) => `${data.node} ${data.reason}`)).toEqual([
    "cp-1 Corrupt",
    "cp-2 Corrupt",
  ]);
  expect(await nodes[0].run("defrag", "--direct", "--force")).toMatchObject({
    code: 3,
    results: [{ reason: "Corrupt" }],
  });
  expect([
    proxies.map((proxy) => proxy.count("Defragment") + proxy.count("Alarm")),
    (await alarmsOf(members[0])).length,
  ]).toEqual([[0, 0, 0], 3]);
});

test("only a member's own alarm is cleared; a removed member's is shown as orphaned, with its exact id and the remedy", async () => {
  const world = testWorld();
  const [member] = await startEtcd(world);
  for (const id of ["18446744073709551557", (await identify(member)).decimalId]) await setAlarm(member, id, "Nospace");
  const host = new Host(world, merge(QUIET, { etcd: { endpoint: member.endpoint } }));
  expect(await host.run("defrag")).toMatchObject({ results: [{ alarmCleared: true }] });
  const orphan = {
    memberId: "ffffffffffffffc5",
    alarm: "NOSPACE",
    node: null,
    orphaned: true,
    remedy: expect.stringContaining("etcdctl alarm disarm"),
  };
  expect(await host.run("status")).toMatchObject({
    code: 3,
    writable: false,
    alarms: [orphan],
    members: [{ id: (await identify(member)).id }],
  });
});
