import { StatusOutput } from "@etcdward/contracts";
import { describe, expect, test } from "vitest";
import {
  addLearner,
  identify,
  STALL,
  startEtcd,
  startSystem,
  startWatchedSystem,
  until,
  VERSIONS,
} from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

const READY = { "cp-1": "Ready", "cp-2": "Ready", "cp-3": "Ready" };
const codes = (service, ...paths) => Promise.all(paths.map(async (path) => (await service.get(path)).status));
const MEMBER_PROBES = ["/member/livez", "/member/readyz"];

describe.each(VERSIONS)("on etcd $version", ({ version, binary }) => {
  test("Honest: a learner, a removed member and a lost quorum each get their reason, and the others stay ready", async () => {
    const world = testWorld();
    const { members, agents, nodes, operator, health, status, reasons, hostWith, proxies } = await startWatchedSystem(
      world,
      { etcd: { binary } },
    );
    await expect.poll(status).toMatchObject({ healthy: true, quorum: true, writable: true, faultTolerance: 1 });
    const ids = (await Promise.all(members.map(identify))).map(({ id }) => id);
    for (const output of [await operator.run("status"), await nodes[0].run("status", "--direct")]) {
      expect([output.code, StatusOutput.parse(output).members.map(({ id }) => id)]).toEqual([0, ids]);
    }
    expect(await codes(agents[0], ...MEMBER_PROBES)).toEqual([200, 200]);
    // Where etcd has probes of its own, they do the reading.
    const [looks, reads] = [proxies[0].count("Status"), proxies[0].count("Range")];
    expect(reads >= looks).toBe(version === "3.4");

    const learner = await addLearner(world, members, "cp-4");
    const learnerAgent = await hostWith({ node: "cp-4", etcd: { endpoint: learner.endpoint } }).serve("agent");
    await expect.poll(reasons).toEqual({ ...READY, "cp-4": "Learner" });
    await expect.poll(() => codes(learnerAgent, ...MEMBER_PROBES)).toEqual([200, 503]);
    expect(await operator.run("defrag", "--force", "--node", "cp-4")).toMatchObject({
      code: 0,
      results: [{ outcome: "skipped", reason: "Learner" }],
    });
    expect(await operator.run("save", "--node", "cp-4")).toMatchObject({
      results: [{ outcome: "skipped", reason: "Learner" }],
    });

    await until("the removal", () => members[0].ctl("member", "remove", ids[2]));
    await expect.poll(reasons).toEqual({ ...READY, "cp-3": "NotAMember", "cp-4": "Learner" });
    expect(await status()).toMatchObject({
      quorum: true,
      faultTolerance: 0,
      members: [{}, {}, { id: null, ready: false, atFault: true }, {}],
    });
    expect(
      await codes(health, "/nodes/cp-1/readyz", "/nodes/cp-3/readyz", "/nodes/cp-9/readyz", "/cluster/readyz"),
    ).toEqual([200, 503, 503, 200]);
    expect(await operator.run("forget", "cp-3")).toMatchObject({ code: 1, error: { reason: "StillReporting" } });
    await agents[2].stop();
    expect(await operator.run("forget", "cp-3")).toMatchObject({ code: 0 });
    await expect.poll(reasons).not.toHaveProperty("cp-3");

    await members[1].stop();
    await expect.poll(reasons).toMatchObject({ "cp-1": "NoQuorum", "cp-2": "Unreachable" });
    expect(await status()).toMatchObject({
      quorum: false,
      writable: false,
      members: [{ live: true, atFault: false }, { atFault: false }, { atFault: false }],
    });
    expect([await codes(agents[0], ...MEMBER_PROBES), await codes(agents[1], ...MEMBER_PROBES)]).toEqual([
      [200, 503],
      [503, 503],
    ]);
    const changes = (await operator.events("health.changed")).map(({ data }) => `${data.node} ${data.reason}`);
    expect(changes).toEqual(expect.arrayContaining(["null Healthy", "cp-3 NotAMember", "null NoQuorum"]));
  });

  test("a wiped member that answers as a cluster of its own is not ready, even when the others are down", async () => {
    const { members, agents, status, reasons } = await startWatchedSystem(testWorld(), { etcd: { binary } });
    await expect.poll(reasons).toEqual(READY);
    await members[0].wipe();
    await members[0].launch([members[0]]).healthy();
    await expect.poll(reasons).toEqual({ ...READY, "cp-1": "OtherCluster" });
    await expect
      .poll(async () => (await agents[0].get("/member/readyz")).text())
      .toContain("[-]membership failed: OtherCluster");
    await Promise.all([members[1].stop(), members[2].stop()]);
    await expect.poll(reasons).toEqual({ "cp-1": "OtherCluster", "cp-2": "Unreachable", "cp-3": "Unreachable" });
    await expect
      .poll(status)
      .toMatchObject({ quorum: false, members: [{ atFault: false }, { atFault: false }, { atFault: false }] });
  });
});

test("Honest: a silent agent or bus reads unknown, and a member that blocks as in a defragmentation stays live", async () => {
  const { agents, nodes, nats, health, proxies, status, reasons } = await startWatchedSystem(testWorld(), { etcd: {} });
  await expect.poll(reasons).toEqual(READY);
  agents[2].signal("SIGSTOP");
  proxies[1].before = (method) => (method === "Status" ? STALL : undefined);
  await expect.poll(reasons).toEqual({ "cp-1": "Ready", "cp-2": "Defragmenting", "cp-3": "Stale" });
  expect(await status()).toMatchObject({
    healthy: false,
    quorum: true,
    members: [{}, { live: true, atFault: false }, { ready: null, atFault: false }],
  });
  proxies[1].before = () => undefined;

  await nats.stop();
  await expect.poll(status).toMatchObject({
    healthy: false,
    quorum: null,
    writable: null,
    members: [{ ready: null }, { ready: null }, { ready: null }],
  });
  expect([
    await codes(health, "/livez", "/cluster/readyz", "/nodes/cp-1/readyz"),
    await health.metric('member_ready{node="cp-1"}'),
  ]).toEqual([[200, 503, 503], 0]);
  expect(await codes(agents[0], ...MEMBER_PROBES)).toEqual([200, 200]);
  expect(await nodes[0].run("status")).toMatchObject({
    code: 0,
    quorum: true,
    warnings: [{ reason: "BusUnreachable" }],
  });
});

test("an agent that etcd 3.4 refuses, or that has never reached its member, blames no node and hangs no defrag", async () => {
  const world = testWorld();
  const [member] = await startEtcd(world, { binary: "etcd-3.4" });
  for (const command of ["user add root:word", "role add root", "user grant-role root root", "auth enable"])
    await member.ctl(...command.split(" "));
  const { operator } = await startSystem(world, { etcd: [member] });
  expect((await operator.run("status")).members).toMatchObject([
    { ready: null, reason: "CannotObserve", atFault: false },
  ]);
  expect(await operator.run("defrag", "--force")).toMatchObject({
    code: 3,
    results: [{ outcome: "deferred", reason: "CannotObserve" }],
  });
});
