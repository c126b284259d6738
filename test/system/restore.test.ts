import { hash } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { FetchOutput, RestoreOutput, VerifyOutput } from "@etcdward/contracts";
import { expect, test } from "vitest";
import {
  EtcdMember,
  Host,
  identify,
  listen,
  makeAgeKey,
  merge,
  QUIET,
  restoreWithStockTools,
  setAlarm,
  startEtcd,
  startMinio,
  startSystem,
  until,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({
  store: startMinio,
  async member(world) {
    const [member] = await startEtcd(world);
    await member.fill(2, "/registry/secrets/default/");
    return member;
  },
});
const WHOLE = { code: 0, ok: true, revision: 10, keys: 9, alarms: [] };

/** `node` saves. `rescuer` is a new machine that has only the bucket's keys. */
async function start(member = servers.member, settings = {}) {
  const world = testWorld();
  const bucket = await servers.store.newBucket();
  const node = new Host(
    world,
    merge(
      QUIET,
      { node: "cp-1", etcd: { endpoint: member.endpoint }, s3: { ...bucket.settings, folder: "prod" } },
      settings,
    ),
  );
  const save = async (...args) => (await node.run("save", ...args)).results[0].snapshot;
  return { world, bucket, node, save, rescuer: new Host(world, { s3: bucket.settings, snapshot: QUIET.snapshot }) };
}

async function restoreAndBoot(world, host, ref, ...flags) {
  const member = await EtcdMember.create(world, "new", {});
  const output = await host.run(
    "restore",
    ref,
    "--data-dir",
    member.dataDir,
    "--name",
    "new",
    "--initial-advertise-peer-urls",
    member.peerUrl,
    ...flags,
  );
  member.launch([member]);
  const read = async (...args) => JSON.parse(await member.ctl("get", "/first", "-w", "json", ...args));
  return { output, member, read, revision: (await until("the restored etcd", read)).header.revision };
}

test("Independent: with only the bucket's keys, list, inspect, fetch and restore work, and Kubernetes data gets its revision bumped", async () => {
  const { world, bucket, save, rescuer } = await start();
  const name = await save();
  expect((await rescuer.run("list", `s3://${bucket.name}`)).snapshots).toMatchObject([{ name }]);
  const inspected = await rescuer.run("inspect", "latest");
  expect(inspected).toMatchObject({ ...WHOLE, name, members: [{ name: "cp-1" }] });
  expect(VerifyOutput.parse(inspected).prefixes[0]).toMatchObject({ prefix: "/registry/secrets/", keys: 8 });
  const file = join(world.dir, "plain.db");
  FetchOutput.parse(await rescuer.run("fetch", `s3://${bucket.name}/prod/${name}`, file));
  expect([(await restoreWithStockTools(world, file)).revision, statSync(file).mode & 0o777]).toEqual([10, 0o600]);
  expect(await rescuer.run("fetch", name, file)).toMatchObject({ code: 2 });

  const bumped = await restoreAndBoot(world, rescuer, name);
  expect([RestoreOutput.parse(bumped.output).revisionBump, bumped.revision]).toEqual([1e9, 1e9 + 10]);
  await expect(bumped.read("--rev=10")).rejects.toThrow("compacted");
  expect((await restoreAndBoot(world, rescuer, file, "--no-bump-revision")).revision).toBe(10);
  expect([
    rescuer.files(join(rescuer.settings.stateDir, "work")),
    readdirSync(join(bumped.member.dataDir, "..")),
  ]).toEqual([[], ["data"]]);
});

test("what etcdctl, Gardener and talos-backup wrote is listed, and opened by its content", async () => {
  const { world, bucket, rescuer } = await start();
  const [file, key] = [join(world.dir, "snapshot.db"), await makeAgeKey(world)];
  await servers.member.ctl("snapshot", "save", file);
  await world.must("/bin/sh", ["-c", `zstd -c ${file} | age -r ${key.recipient} -o ${file}.age`]);
  const files = {
    "etcd.db": readFileSync(file),
    "v2/Full-00000000-00000010-1700000000.gz": gzipSync(readFileSync(file)),
    "prod-2026-01-02T03:04:05Z.snap.zst.age": readFileSync(`${file}.age`),
  };
  for (const [name, bytes] of Object.entries(files)) await bucket.put(name, bytes);
  const { snapshots } = await rescuer.run("list", `s3://${bucket.name}`);
  expect(snapshots).toHaveLength(3);
  for (const { copies } of snapshots)
    expect(await rescuer.run("verify", copies[0].location, "--identity-file", key.file)).toMatchObject(WHOLE);
});

test("a truncated or altered file is refused before anything is touched, and the next good one is named, not used", async () => {
  const { world, bucket, save, rescuer } = await start();
  const [good, bad] = [await save(), await save()];
  const bytes = readFileSync(await bucket.download(`prod/${bad}`));
  bytes[bytes.length >> 1] ^= 1;
  const dataDir = join(world.folder("target"), "data");
  const error = { reason: "Damaged", remedy: expect.stringContaining(good) };
  await bucket.put(`prod/${bad}`, bytes);
  expect(await rescuer.run("restore", "latest", "--data-dir", dataDir)).toMatchObject({ code: 1, error });
  // Also with no manifest to hold it against.
  await bucket.remove(`prod/.metadata/${bad}.manifest.json`);
  expect(await rescuer.run("verify", bad)).toMatchObject({ code: 3, ok: false, error });
  await bucket.put(`prod/${bad}`, bytes.subarray(0, 100_000));
  expect(await rescuer.run("restore", bad, "--data-dir", dataDir)).toMatchObject({ code: 1, error });
  expect(readdirSync(join(dataDir, ".."))).toEqual([]);
});

test("what etcdutl built during the last checks is thrown away if a page is bad, or the newest keys misled", async () => {
  const [member] = await startEtcd(testWorld());
  await member.fill(1, "/registry/secrets/default/");
  const client = member.client();
  for (let n = 0; n < 250; n++) await client.put(`/other/${n}`).value("x");
  client.close();
  const { world, rescuer } = await start(member);
  const file = join(world.dir, "snapshot.db");
  await member.ctl("snapshot", "save", file);
  expect((await restoreAndBoot(world, rescuer, file)).revision).toBeGreaterThan(1e9);

  // The Secrets' records, which neither etcd's checksum nor the newest pages give away.
  const pages = readFileSync(file).subarray(0, -32);
  for (let at = 0; (at = pages.indexOf("/registry/secrets/", at + 1)) > 0;) pages[at - 2] = 0xff;
  writeFileSync(file, Buffer.concat([pages, hash("sha256", pages, "buffer")]));
  const dataDir = join(world.folder("target"), "data");
  const error = { reason: "Damaged", message: expect.stringContaining("a record without a valid key") };
  expect(await rescuer.run("restore", file, "--data-dir", dataDir)).toMatchObject({ code: 1, error });
  expect(readdirSync(join(dataDir, ".."))).toEqual([]);
});

test("restore refuses existing data, latest for several members, and a missing or old etcdutl", async () => {
  const { world, save, rescuer } = await start();
  const name = await save();
  const [full, dataDir, oldTool] = [join(world.dir, "full"), join(world.dir, "data"), join(world.dir, "etcdutl")];
  mkdirSync(join(full, "member"), { recursive: true });
  writeFileSync(oldTool, "#!/bin/sh\necho etcdutl version: 3.5.9\n");
  chmodSync(oldTool, 0o755);
  const reasons = await Promise.all(
    [
      [name, "--data-dir", full],
      [
        "latest",
        "--data-dir",
        dataDir,
        "--name",
        "a",
        "--initial-cluster",
        "a=http://127.0.0.1:1,b=http://127.0.0.1:2",
      ],
      [name, "--data-dir", dataDir, { ETCDWARD_TOOLS_ETCDUTL: "/no/such" }],
      [name, "--data-dir", dataDir, { ETCDWARD_TOOLS_ETCDUTL: oldTool }],
      [name, "--data-dir", dataDir, "--dry-run"],
    ].map(async (args) => (await rescuer.run("restore", ...args)).error?.reason),
  );
  expect([reasons, existsSync(dataDir)]).toEqual([
    ["DataDirNotEmpty", "InvalidUsage", "ToolMissing", "ToolTooOld", undefined],
    false,
  ]);
});

test("a download goes on where it was after a stall and after a reset", async () => {
  const { world, save, rescuer } = await start();
  const name = await save();
  const ranges = [];
  const flaky = createServer((asked, response) => {
    const isDownload = asked.method === "GET" && asked.url.split("?")[0].endsWith(name);
    const attempt = isDownload && ranges.push(asked.headers.range);
    const forward = (answer) => {
      response.writeHead(answer.statusCode, answer.headers);
      if (!attempt || attempt > 2) return answer.pipe(response);
      return answer
        .once("data", (chunk) =>
          response.write(chunk, () => attempt === 2 && setTimeout(() => response.destroy(), 200)),
        )
        .resume();
    };
    asked.pipe(request(servers.store.endpoint + asked.url, { method: asked.method, headers: asked.headers }, forward));
  });
  rescuer.configure({ s3: { endpoint: await listen(world, flaky), idleTimeout: "2s", folder: "prod" } });
  expect(await rescuer.run("verify", name)).toMatchObject(WHOLE);
  expect(ranges.slice(0, 3)).toEqual([
    undefined,
    expect.stringMatching(/^bytes=[1-9]/),
    expect.stringMatching(/^bytes=[1-9]/),
  ]);
});

test("an alarm inside the snapshot is told of with the disarm command, and a drill still includes a write", async () => {
  const [member] = await startEtcd(testWorld());
  await setAlarm(member, (await identify(member)).decimalId, "Nospace");
  const { world, save, rescuer } = await start(member);
  const name = await save();
  const told = { code: 0, alarms: [{ alarm: "NOSPACE" }], stderr: expect.stringContaining("etcdctl alarm disarm") };
  expect(await rescuer.run("verify", name, "--drill")).toMatchObject({ ...told, provenAt: expect.any(String) });
  const restored = await restoreAndBoot(world, rescuer, name);
  expect(restored.output).toMatchObject({ ...told, revisionBump: 0 });
  await expect(restored.member.ctl("put", "a", "b")).rejects.toThrow("space exceeded");
  await restored.member.ctl("alarm", "disarm");
  await restored.member.ctl("put", "a", "b");
});

test("after a key rotation, old identities open old snapshots, and a wrong or missing key is not damage", async () => {
  const { world, bucket, node, save, rescuer } = await start();
  const [old, fresh] = [await makeAgeKey(world), await makeAgeKey(world)];
  const names = [];
  for (const { recipient } of [old, fresh])
    names.push(await (node.configure({ encryption: { recipients: [recipient] } }) && save()));
  const both = join(world.dir, "identities");
  writeFileSync(both, readFileSync(fresh.file, "utf8") + readFileSync(old.file, "utf8"));
  for (const name of names) expect(await rescuer.run("verify", name, "--identity-file", both)).toMatchObject(WHOLE);
  expect(await rescuer.run("verify", names[0], "--drill", "--identity-file", fresh.file)).toMatchObject({
    code: 1,
    error: { reason: "WrongIdentity" },
  });
  expect(await rescuer.run("verify", names[0])).toMatchObject({ code: 1, error: { reason: "NoIdentity" } });
  expect((await bucket.keys()).filter((key) => key.includes("proof"))).toEqual([]);
});

test("scheduled drills: an agent without the key says so, the result is listed and protects its snapshot, and damage is found", async () => {
  const world = testWorld();
  const [bucket, key] = [await servers.store.newBucket(), await makeAgeKey(world)];
  const settings = {
    s3: bucket.settings,
    encryption: { recipients: [key.recipient] },
    drill: { schedule: "*/2 * * * * *" },
    retention: { keep: 1 },
    reconcile: { grace: "0s" },
  };
  const { operator, nodes, agents, inventory } = await startSystem(world, { etcd: [servers.member], settings });
  const save = async () => (await nodes[0].run("save", "--direct")).results[0].snapshot;
  const proven = await save();
  await until("a drill that cannot run", () => agents[0].logs().some(({ reason }) => reason === "NoIdentity"));
  await agents[0].stop();
  const agent = await nodes[0].configure({ encryption: { identityFile: key.file } }).serve("agent");
  await expect
    .poll(async () => (await inventory()).snapshots)
    .toMatchObject([{ provenAt: expect.any(String), sound: true }]);
  await agent.stop();

  const [pruned, damaged] = [await save(), await save()];
  const fates = async () =>
    (await operator.run("prune", "--series", "on-demand", "--dry-run")).results.slice(0, 3).map(({ reason }) => reason);
  expect(await fates()).toEqual(["NewestProven", "BeyondRetention", "WithinCount"]);
  await bucket.put(damaged, readFileSync(await bucket.download(damaged)).reverse());
  expect(await operator.run("verify", damaged, "--drill")).toMatchObject({
    code: 3,
    error: { remedy: expect.stringContaining(pruned) },
  });
  expect(await fates()).toEqual(["NewestProven", "WithinCount", "WithinUnsoundCount"]);
  const events = new Set((await operator.events()).map(({ type, data }) => `${type.slice(12)} ${data.snapshot}`));
  expect(
    [`drill.skipped ${proven}`, `snapshot.verified ${proven}`, `snapshot.damaged ${damaged}`].filter(
      (each) => !events.has(each),
    ),
  ).toEqual([]);
  expect(nodes[0].files(join(nodes[0].settings.stateDir, "work"))).toEqual([]);
});

test("a hang-up removes the decrypted work at once, and what a kill leaves is swept by the next restore", async () => {
  const { world, save, rescuer } = await start();
  const [name, parent, hanging] = [await save(), world.folder("target"), join(world.dir, "etcdutl")];
  writeFileSync(hanging, '#!/bin/sh\n[ "$1" = version ] && exec echo 3.5.30\nexec sleep 600\n', { mode: 0o755 });
  const args = ["restore", name, "--data-dir", join(parent, "new/data")];
  const left = () => readdirSync(parent, { recursive: true });
  for (const signal of ["SIGHUP", "SIGKILL"]) {
    const restoring = rescuer.start(args, { ETCDWARD_TOOLS_ETCDUTL: hanging });
    await restoring.until("it had unpacked", () => left().some((path) => path.endsWith("snapshot.db")));
    await restoring.stop(signal);
    expect(left().length > 0).toBe(signal === "SIGKILL");
  }
  mkdirSync(join(parent, "new"));
  expect([(await rescuer.run(...args)).code, readdirSync(parent)]).toEqual([0, ["new"]]);
});
