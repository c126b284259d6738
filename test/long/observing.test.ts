// What operators' other tools get from one running system: traces, metrics and events, and never a secret.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import {
  Host,
  makeAgeKey,
  merge,
  QUICK,
  QUIET,
  ROOT,
  startCollector,
  startEtcd,
  startMinio,
  startNats,
  startSystem,
  KEYS,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio });
const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("a save and a rolling defragmentation are one trace each, and the dashboard and alerts ask for metrics that exist", async () => {
  const world = testWorld();
  const collector = await startCollector(world);
  const settings = merge(QUICK, { s3: (await servers.store.newBucket()).settings });
  const { operator, nats, nodes, agents, reconciler, health } = await startSystem(world, {
    etcd: { size: 2 },
    settings,
  });
  const names = ["cp-1", "cp-2"];
  const afterSnapshot = (snapshot, node) => [
    snapshot,
    `${snapshot} > announce@${node}`,
    `${snapshot} > announce@${node} > apply snapshot.saved@control`,
    `${snapshot} > upload@${node}`,
    `${snapshot} > upload@${node} > apply snapshot.uploaded@control`,
  ];

  await operator.run("save");
  const onNodes = names.flatMap((node) => [
    `save@operator > save on node@${node}`,
    ...afterSnapshot(`save@operator > save on node@${node} > snapshot@${node}`, node),
  ]);
  await expect.poll(() => collector.shapeOf("save")).toEqual(["save@operator", ...onNodes].sort());

  expect((await operator.run("defrag", "--force")).code).toBe(0);
  const turns = names
    .flatMap((node) => [`wish@${node}`, "grant turn@control", `defragment@${node}`])
    .map((step) => `defrag@operator > ${step}`);
  await expect
    .poll(() => [...new Set(collector.shapeOf("defrag"))])
    .toEqual([...new Set(["defrag@operator", ...turns])].sort());

  // The events wait in the outbox, and outlive the process that began the trace.
  await nats.stop();
  await nodes[0].run("save", "--direct");
  await nats.start();
  await expect
    .poll(() => collector.shapeOf("save"))
    .toEqual(["save@cp-1", ...afterSnapshot("save@cp-1 > snapshot@cp-1", "cp-1")].sort());

  const ajv = new Ajv({ validateFormats: false });
  const events = await operator.events();
  expect(new Set(events.map(({ type }) => type)).size).toBeGreaterThan(4);
  for (const [type, alike] of Map.groupBy(events, ({ type }) => type.replace("io.etcdward.", ""))) {
    const validate = ajv.compile(JSON.parse(read(`schemas/events/${type}.json`)));
    expect(alike.filter((event) => !validate(event))).toEqual([]);
  }

  const exposed = (
    await Promise.all([agents[0], reconciler, health].map(async (service) => (await service.get("/metrics")).text()))
  ).join("");
  const offered = [...exposed.matchAll(/^# TYPE (\w+) (\w+)/gm)].flatMap(([, name, kind]) =>
    kind === "histogram" ? [`${name}_sum`, `${name}_count`, `${name}_bucket`] : name,
  );
  const dashboard = JSON.parse(read("deploy/grafana/etcdward.json"));
  const queries = dashboard.panels.flatMap(({ targets }) => targets.flatMap(({ expr }) => expr ?? []));
  const rules = parse(read("deploy/prometheus/alerts.yaml")).groups.flatMap((group) => group.rules);
  for (const query of [...queries, dashboard.templating.list.at(-1).query, ...rules.map(({ expr }) => expr)])
    expect(offered, query).toEqual(expect.arrayContaining(query.match(/etcdward_\w+/g) ?? ["a metric"]));
  const asRules = join(world.dir, "queries.json");
  writeFileSync(
    asRules,
    JSON.stringify({
      groups: [{ name: "dashboard", rules: queries.map((expr, index) => ({ record: `query_${index}`, expr })) }],
    }),
  );
  await world.must("promtool", ["check", "rules", asRules]);

  collector.answers = false;
  expect(await operator.run("list")).toMatchObject({ code: 0, stderr: "" });
  await expect.poll(() => collector.shapeOf("list")).toEqual(["list@operator"]);
  collector.stop();
  expect(await operator.run("save")).toMatchObject({ code: 0, stderr: "" });
  expect(await Promise.all([...agents, reconciler, health].map((service) => service.stop()))).toEqual([0, 0, 0, 0]);
});

test("no secret appears in logs, output, events, traces, metrics or the page, whether things work or fail", async () => {
  const world = testWorld();
  const [collector, [member], nats, key, bucket] = await Promise.all([
    startCollector(world),
    startEtcd(world),
    startNats(world, { flags: ["--user", "ward", "--pass", "SECRET-bus"] }),
    makeAgeKey(world),
    servers.store.newBucket(),
  ]);
  await member.ctl("put", "/registry/secrets/default/db", "SECRET-value");
  for (const command of ["user add root:SECRET-etcd", "user grant-role root root", "auth enable"])
    await member.ctl(...command.split(" "));
  const secretKeyFile = join(world.dir, "secret-key");
  writeFileSync(secretKeyFile, KEYS.secretKey);
  const closed = `127.0.0.1:${await world.port()}`;
  const host = new Host(
    world,
    merge(QUIET, QUICK, {
      log: { level: "debug" },
      etcd: { endpoint: member.endpoint, username: "root", password: "SECRET-etcd" },
      nats: { servers: [nats.url.replace("//", "//ward:SECRET-bus@")] },
      s3: { ...bucket.settings, secretKey: undefined, secretKeyFile },
      snapshot: { heartbeatUrl: `http://${closed}/SECRET-heartbeat` },
      encryption: { recipients: [key.recipient], identityFile: key.file },
    }),
  );
  const standalone = await host.serve("standalone");
  const said = [];
  const run = async (args, env = {}) => {
    const { code, stdout, stderr } = await host.text(args.split(" "), env);
    said.push(stdout, stderr);
    return code;
  };

  expect([await run("save"), await run("verify latest --drill")]).toEqual([0, 0]);
  writeFileSync(secretKeyFile, "SECRET-wrong-key");
  const failing = await Promise.all([
    run("save"),
    run("doctor", { ETCDWARD_ETCD_PASSWORD: "SECRET-wrong-etcd" }),
    run(`reconcile --nats-servers ${nats.url.replace("//", "//ward:SECRET-wrong-bus@")}`),
    run(
      `etcd-snapshot ls --data-dir ${world.dir} --s3 --s3-bucket b --s3-endpoint ${closed} --s3-access-key a --s3-secret-key SECRET-flag --s3-proxy http://u:SECRET-proxy@${closed}`,
    ),
  ]);
  expect(failing).toEqual([3, 3, 1, 1]);
  expect([await run("config"), await run("events --json")]).toEqual([0, 0]);
  for (const path of ["/", "/api/v1/overview", "/api/v1/status", "/api/v1/snapshots", "/metrics", "/readyz?verbose"]) {
    const answer = await standalone.get(path);
    expect(answer.status, path).toBe(200);
    said.push(await answer.text());
  }
  await standalone.stop();

  const everything = [...said, standalone.stderr, ...collector.bodies].join("\n");
  for (const evidence of [
    "SignatureDoesNotMatch",
    "io.etcdward.upload.failed",
    "HeartbeatFailed",
    '"etcd-snapshot ls"',
  ])
    expect(everything).toContain(evidence);
  expect(everything.match(new RegExp(`.{0,80}(SECRET-|${KEYS.secretKey}).{0,40}`, "g"))).toBeNull();
});
