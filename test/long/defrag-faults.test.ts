// Defragmentations that are held up, or lose a service or the bus in mid-turn.
import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import { answerOf, expectOneAtATime } from "../harness/defrag-checks.ts";
import {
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
} from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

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
      const dry = await operator.run("defrag", "--force", "--dry-run", "--node", members[(index + 1) % 3].name);
      expect(answerOf(dry)).toEqual([3, "deferred TurnHeld"]);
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

test("a dry run goes by the agents' thresholds, and foresees a stopped reconciler, CORRUPT and a stopped agent", async () => {
  const { operator, nodes, agents, members, reconciler, defrags, reasons } = await startWatchedSystem(testWorld(), {
    etcd: { size: 2 },
  });
  const ask = async (host, ...flags) => answerOf(await host.run("defrag", "--node", "cp-1", ...flags));
  const everyWay = (...flags) =>
    Promise.all([
      ask(operator, ...flags),
      ask(operator, "--dry-run", ...flags),
      ask(nodes[0], "--direct", ...flags),
      ask(nodes[0], "--direct", "--dry-run", ...flags),
    ]);
  operator.configure({ maintenance: { minSize: "1KiB" } });
  expect(await everyWay("--compact")).toEqual(Array(4).fill([0, "skipped BelowThreshold"]));

  await setAlarm(members[0], (await identify(members[1])).decimalId, "Corrupt");
  await expect.poll(reasons).toMatchObject({ "cp-2": "Corrupt" });
  expect(await everyWay()).toEqual(Array(4).fill([3, "deferred Corrupt"]));

  await reconciler.stop();
  expect(await ask(operator, "--force", "--dry-run")).toEqual([3, "deferred NoReconciler"]);
  await agents[0].stop();
  expect([await ask(operator), await ask(operator, "--dry-run")]).toEqual(Array(2).fill([3, "deferred NotRunning"]));
  expect(defrags()).toEqual([]);
});
