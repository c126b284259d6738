// Several destinations behind the services.
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import {
  azureDestination,
  bucketDestination,
  daily,
  directoryDestination,
  Host,
  merge,
  releaseCommand,
  seed,
  STALL,
  startAzurite,
  startEtcd,
  startMinio,
  startSystem,
  until,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio, other: startMinio, azurite: startAzurite, members: startEtcd });

/** Whatever waits for a stalled destination outlasts the test. */
const PATIENT = { idleTimeout: "10m" };

async function start(settings = {}) {
  const world = testWorld();
  const [s3, azure, nas] = [
    await bucketDestination(world, servers.store),
    await azureDestination(world, servers.azurite),
    directoryDestination(world),
  ];
  const places = {
    s3: { ...s3.settings, ...PATIENT },
    destinations: { azure: { ...azure.settings, ...PATIENT }, nas: nas.settings },
  };
  const quick = { upload: { retryInterval: "1s" }, reconcile: { grace: "1s" } };
  const system = await startSystem(world, { etcd: servers.members, settings: merge(places, quick, settings) });
  const listed = async () =>
    (await system.inventory()).snapshots.map(({ copies }) => copies.map(({ destination }) => destination).sort());
  return { ...system, world, s3, azure, nas, places, listed };
}

test("events, metrics and the page tell a destination's outage from the others, and its backlog follows", async () => {
  const {
    operator,
    agents: [agent],
    reconciler,
    health,
    nas,
    listed,
  } = await start();
  nas.down();
  const saved = await operator.run("save");
  expect(saved).toMatchObject({ code: 3, results: [{ outcome: "partly-stored" }] });
  expect(await operator.run("reconcile")).toMatchObject({ code: 3 });
  const ofEach = (service, name, labels = "") =>
    Promise.all(["s3", "azure", "nas"].map((each) => service.metric(`${name}{destination="${each}"${labels}`)));
  const pending = async () => {
    const [waiting, abandoned] = await Promise.all(
      ["waiting", "abandoned"].map((state) => ofEach(agent, "destination_uploads_pending", `,state="${state}"`)),
    );
    return waiting.map((count, index) => count + abandoned[index]);
  };
  await expect.poll(pending).toEqual([0, 0, 1]);
  expect(await ofEach(reconciler, "destination_up")).toEqual([1, 1, 0]);
  expect(await ofEach(reconciler, "destination_copies", ',state="whole"')).toEqual([1, 1, 0]);
  const overview = () => health.json("/api/v1/overview");
  await expect.poll(overview).toMatchObject({
    loss: { label: "Destination failing" },
    problems: expect.arrayContaining([
      expect.objectContaining({ reason: "DestinationFailing", message: expect.stringContaining("nas") }),
    ]),
    timeline: { points: [{ state: { label: "Partly stored" } }] },
  });
  expect(existsSync(nas.path)).toBe(false);

  nas.up();
  await expect.poll(listed).toEqual([["azure", "local", "nas", "s3"]]);
  await expect.poll(pending).toEqual([0, 0, 0]);
  await expect
    .poll(async () => (await overview()).problems.filter(({ message }) => message.includes("nas")))
    .toEqual([]);
  expect(await operator.run("delete", saved.results[0].snapshot)).toMatchObject({ code: 0 });
  const told = async (type) => (await operator.events(type)).map(({ data }) => data.destination).sort();
  expect(new Set(await told("upload.failed"))).toEqual(new Set(["nas"]));
  expect(await told("snapshot.uploaded")).toEqual(["azure", "nas", "s3"]);
  await expect.poll(() => told("snapshot.deleted")).toEqual(["azure", "local", "nas", "s3"]);
});

test("a stalled destination holds up no other's uploads, and no list or restore", async () => {
  const { world, operator, places, s3, azure, nas, listed } = await start();
  s3.proxy.fault = () => STALL;
  const saves = await Promise.all(
    ["a", "b", "c"].map((series) => operator.run("save", "--series", series, "--timeout", "8s")),
  );
  expect(saves).toMatchObject(saves.map(() => ({ code: 3, results: [{ outcome: "partly-stored" }] })));
  const names = saves.map(({ results }) => results[0].snapshot);
  expect([await azure.snapshots(), await nas.snapshots()]).toEqual([names, names]);
  await expect.poll(listed).toEqual(names.map(() => ["azure", "local", "nas"]));

  const rescuer = new Host(world, { cluster: "test", ...places });
  const results = await Promise.all([
    operator.run("list"),
    rescuer.run("list"),
    rescuer.run("verify", names[0]),
    rescuer.run("restore", "latest", "--data-dir", world.folder("etcd")),
    operator.run("pin", names[0]),
    operator.run("prune"),
  ]);
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0, 3, 3]);
});

test.each([
  { what: "every request", isStalled: () => true },
  { what: "writes and deletes", isStalled: ({ method }) => method !== "GET" && method !== "HEAD" },
])("retention goes on in the others while one destination stalls on $what", async ({ isStalled }) => {
  const { operator, s3, azure } = await start({ retention: { keep: 1 }, reconcile: { interval: "2s" } });
  s3.proxy.fault = (call) => (isStalled(call) ? STALL : undefined);
  const history = daily(6);
  await seed(s3.bucket, history.slice(0, 3));
  // Twice, since a pass that is stuck in one destination must not keep the next from the others.
  for (const part of [history.slice(0, 3), history.slice(3)]) {
    const names = await seed(azure.container, part);
    await expect.poll(() => azure.snapshots()).toEqual(names.slice(-1));
  }
  expect(await operator.run("list")).toMatchObject({ code: 0 });
});

test("the inventory tells apart equal locations, and follows a destination that is renamed, moved or removed", async () => {
  const world = testWorld();
  const [s3, twin] = await Promise.all(
    [servers.store, servers.other].map((each) => bucketDestination(world, each, "same")),
  );
  const [far, nas] = [{ type: "s3", ...twin.settings }, directoryDestination(world)];
  const settings = { s3: s3.settings, destinations: { twin: far } };
  const system = await startSystem(world, { etcd: servers.members, settings });
  const {
    operator,
    control,
    nodes: [node],
  } = system;
  const listed = async () =>
    (await system.inventory()).snapshots
      .flatMap(({ copies }) => copies.map(({ destination, location }) => `${destination} ${location.split(":")[0]}`))
      .sort();
  await operator.run("save");
  await expect.poll(listed).toEqual(["local file", "s3 s3", "twin s3"]);

  let services = [system.reconciler, ...system.agents];
  for (const [destinations, expected] of [
    [{ far }, ["far s3", "local file", "s3 s3"]],
    [{ far: nas.settings }, ["far file", "local file", "s3 s3"]],
    [undefined, ["local file", "s3 s3"]],
  ]) {
    await Promise.all(services.map((each) => each.stop()));
    for (const host of [operator, control, node])
      host.configure({ destinations: undefined }).configure({ destinations });
    services = await Promise.all([control.serve("reconciler"), node.serve("agent")]);
    await expect.poll(listed).toEqual(expected);
  }
  expect([...(await operator.events("snapshot.missing")), ...(await operator.events("snapshot.deleted"))]).toEqual([]);
  expect([await twin.snapshots(), await nas.snapshots()]).toEqual([node.files(), node.files()]);
});

test("drills go on while a destination is down, and a proof reaches every copy", async () => {
  const { world, operator, s3, azure, nas } = await start({
    drill: { schedule: "*/5 * * * * *" },
    reconcile: { interval: "2s" },
  });
  await operator.run("save");
  s3.down();
  const skipped = await until("a skipped drill", async () =>
    (await operator.events("drill.skipped")).find(({ data }) => data.destination === "s3"),
  );
  const drilled = await until("a drill", async () =>
    (await operator.events("snapshot.verified")).find(({ time }) => time > skipped.time),
  );
  expect(["azure", "nas"]).toContain(drilled.data.destination);
  s3.up();
  const reader = new Host(world, { s3: s3.settings, destinations: { azure: azure.settings } });
  for (const { url } of [s3, azure, nas])
    await expect
      .poll(async () => (await reader.run("list", url)).snapshots)
      .toMatchObject([{ provenAt: expect.any(String) }]);
});

test("the release's CLI works with services that have several destinations", async () => {
  const { hostWith, s3, azure, nas } = await start();
  const old = Object.assign(hostWith({ node: "old", destinations: undefined }), { command: await releaseCommand() });
  const saved = await old.run("save");
  expect(saved).toMatchObject({ code: 0, results: [{ outcome: "stored" }] });
  const { snapshot: name } = saved.results[0];
  expect(await old.run("list")).toMatchObject({ code: 0, snapshots: [{ name }] });
  expect(await old.run("verify", "latest")).toMatchObject({ code: 0 });
  for (const args of [["pin", name], ["unpin", name], ["prune"], ["reconcile"], ["status"], ["delete", name]])
    expect(await old.run(...args), args[0]).toMatchObject({ code: 0 });
  expect(await Promise.all([s3, azure, nas].map((each) => each.snapshots()))).toEqual([[], [], []]);

  nas.down();
  // It does not know `partly-stored`.
  expect(await old.run("save", "--series", "partly")).toMatchObject({ code: 3, results: [{ outcome: "local-only" }] });
  expect(await old.run("reconcile")).toMatchObject({ code: 3 });
  expect(await old.run("list")).toMatchObject({ code: 0, snapshots: [{ series: "partly" }] });
});
