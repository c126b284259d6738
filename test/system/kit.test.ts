// The two things to keep outside the cluster: the recovery kit, and the bus.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { KitOutput } from "@etcdward/contracts";
import { expect, test } from "vitest";
import { exampleAccounts } from "../../scripts/chart-schema.ts";
import {
  blocksBelow,
  commandsOnPage,
  ETCDWARD,
  firstPass,
  Host,
  makeAgeKey,
  merge,
  QUIET,
  ROOT,
  startEtcd,
  startMinio,
  until,
} from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

test("three members come back from the kit's page and its listed secrets alone", async () => {
  const world = testWorld();
  const [members, store, key] = await Promise.all([
    startEtcd(world, { size: 3 }),
    startMinio(world),
    makeAgeKey(world),
  ]);
  const { settings: s3 } = await store.newBucket();
  const host = new Host(
    world,
    merge(QUIET, {
      node: "cp-1",
      etcd: { endpoint: members[0].endpoint },
      s3: { ...s3, folder: "it's prod" },
      encryption: { recipients: [key.recipient], identityFile: key.file },
    }),
  );
  await members[0].ctl("put", "/registry/namespaces/shop", "kept");
  await host.run("save");
  const { stdout: page, code } = await host.text(["kit"]);
  expect([code, page]).toEqual([0, expect.stringContaining(key.recipient)]);
  for (const secret of [s3.secretKey, s3.accessKey, "AGE-SECRET-KEY"]) expect(page).not.toContain(secret);
  await Promise.all(members.map((member) => member.wipe()));
  // With etcd gone, it still knows the members.
  expect(KitOutput.parse(await host.run("kit")).members).toHaveLength(3);

  const secrets = { YOUR_ACCESS_KEY: s3.accessKey, YOUR_SECRET_KEY: s3.secretKey, YOUR_AGE_KEY_FILE: key.file };
  const lines = commandsOnPage(page.replace(/YOUR_[A-Z_]+/g, (name) => secrets[name]));
  const [common, restores] = [lines.slice(0, -3), lines.slice(-3)];
  const starts = await Promise.all(
    restores.map(async (restore) => {
      const folder = world.folder("bare");
      const env = { PATH: `${dirname(ETCDWARD)}:${world.env.PATH}`, ETCDWARD_STATE_DIR: join(folder, "state") };
      const printed = await world.must("/bin/sh", ["-ec", [`cd ${folder}`, ...common, restore].join("\n")], env);
      return commandsOnPage(printed).find((line) => line.startsWith("etcd "));
    }),
  );
  for (const [index, { endpoint }] of members.entries())
    world.start("/bin/sh", [
      "-c",
      `exec ${starts[index]} --listen-client-urls ${endpoint} --advertise-client-urls ${endpoint}`,
    ]);
  for (const member of members)
    expect(await until("the key", () => member.ctl("get", "/registry/namespaces/shop", "--print-value-only"))).toBe(
      "kept\n",
    );
});

test("the example bus, started as the manual says, carries a save between its accounts", async () => {
  expect(readFileSync(join(ROOT, "examples/bus/accounts.conf"), "utf8")).toBe(exampleAccounts());
  const world = testWorld();
  const [prepare, start] = blocksBelow(
    readFileSync(join(ROOT, "docs/kubernetes.md"), "utf8"),
    "A bus outside Kubernetes",
  );
  const [folder, address] = [world.folder("bus"), `127.0.0.1:${await world.port()}`];
  const here = (script) =>
    `cd ${folder}\n${script}`
      .replaceAll("10.0.0.9:4222", address)
      .replaceAll("examples/bus", join(ROOT, "examples/bus"));
  await world.must("/bin/sh", ["-ec", here(prepare)]);
  const server = world.start("/bin/sh", ["-ec", here(start)]);
  await server.until("it was ready", () => server.stderr.includes("Server is ready"));

  const [member] = await startEtcd(world);
  const hostOf = (user) => {
    const nats = { servers: [address], user, passwordFile: join(folder, "passwords", user) };
    return new Host(world, merge(QUIET, { cluster: "prod", node: "cp-1", etcd: { endpoint: member.endpoint }, nats }));
  };
  const [health] = await Promise.all(["health", "reconciler", "agent"].map((role) => hostOf(role).serve(role)));
  await firstPass(health);
  expect((await hostOf("operator").run("save")).results).toMatchObject([{ outcome: "stored" }]);
  expect(server.stderr).not.toMatch(/Violation/);
  expect(
    (
      await hostOf("operator")
        .configure({ nats: { user: "agent" } })
        .run("save")
    ).error.reason,
  ).toBe("BusAccessDenied");
});
