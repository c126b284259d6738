// Restoring a moment, as a user does. Most tests share one finished recording, and damage copies of it.
import { createHash } from "node:crypto";
import { cpSync, existsSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { zstdCompressSync, zstdDecompressSync } from "node:zlib";
import { parseSegmentKey } from "@etcdward/contracts";
import { expect, test } from "vitest";
import {
  bootFile,
  EtcdMember,
  fetchAndRead,
  Host,
  keysAt,
  layOutK3s,
  merge,
  QUIET,
  recordedUpTo,
  RECORDING,
  releaseCommand,
  revisionOf,
  startApiServer,
  startAzurite,
  startEtcd,
  startMinio,
  startSystem,
  until,
  withByteFlipped,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const inDirectory = (path) => ({ destinations: { nas: { type: "directory", path } } });
const recorderOf = (world, member, ...more) =>
  new Host(world, merge(QUIET, RECORDING, { node: "cp-1", etcd: { endpoint: member.endpoint } }, ...more));
const segmentsIn = (path) => globSync(join(path, "*/*/[01]/*.zst")).map((file) => ({ ...parseSegmentKey(file), file }));
const holding = (path, revision) => segmentsIn(path).filter(({ after, last }) => after < revision && revision <= last);
const damage = ({ file }) => writeFileSync(file, withByteFlipped(file));
/** The arguments of each moment that a refusal names. */
const named = ({ error }) => [...error.remedy.matchAll(/`(\S*@\d+[^`]*)`/g)].map(([, words]) => words.split(" "));

/** Each write gets a segment of its own. */
async function write(member, path, key, value) {
  const { revision } = JSON.parse(await member.ctl("put", key, value, "-w", "json")).header;
  await until("its segment", () => holding(path, revision).length > 0);
  return revision;
}

const shared = sharedServers({
  async recording(world) {
    const [[member], minio] = await Promise.all([startEtcd(world), startMinio(world)]);
    const [bucket, path] = [await minio.newBucket(), world.folder("nas")];
    const s3 = { ...bucket.settings, folder: "prod" };
    const host = recorderOf(world, member, inDirectory(path), { s3, continuous: { folder: "log" } });
    const agent = await host.serve("agent");
    await recordedUpTo(host, 2);
    for (const index of [3, 4, 5, 6])
      await write(member, path, `/registry/configmaps/default/c${index}`, `value-${index}`);
    const [{ windows }] = await until("etcd's hash being recorded", async () => {
      const texts = segmentsIn(path).map(({ file }) => String(zstdDecompressSync(readFileSync(file))));
      return texts.some((text) => text.includes('"hash":{"revision":6')) && recordedUpTo(host, 6);
    });
    await agent.stop();
    const { bucket: _, ...access } = bucket.settings;
    return { member, minio, bucket, path, s3, access, window: windows[0], url: `s3://${bucket.name}/prod` };
  },
});

function copyOfRecording(world) {
  const path = world.folder("copy");
  cpSync(shared.recording.path, path, { recursive: true });
  return path;
}

test("a new host takes every form of REF, and finds continuous.folder by itself", async () => {
  const [world, { path, access, url, window, bucket }] = [testWorld(), shared.recording];
  const host = new Host(world, { s3: access, snapshot: { timezone: "Asia/Tokyo" } });
  const timeOfFour = (await host.run("verify", `${url}/@4`)).moment.time;
  const inTokyo = new Date(Date.parse(timeOfFour) + 9 * 3_600_000).toISOString().slice(0, -1);
  for (const [ref, moment] of [
    [`${url}/@${inTokyo.replace("T", " ")}`, { revision: 4, timezone: "Asia/Tokyo" }],
    [`${path}/@${inTokyo}+09:00`, { revision: 4 }],
    [`s3://${bucket.name}/@end`, { revision: 6 }],
  ])
    expect(await host.run("verify", ref)).toMatchObject({ code: 0, moment });
  const early = await host.run("verify", `file://${path}/@10h`);
  expect(early).toMatchObject({ code: 1, error: { reason: "OutsideWindow" } });
  expect(await host.run("verify", ...named(early)[0])).toMatchObject({ code: 0, revision: window.fromRevision });
});

test("three members are restored from the printed commands, above every recorded revision; and so is k3s", async () => {
  const [world, { member, access, url }] = [testWorld(), shared.recording];
  const host = new Host(world, { s3: access });
  const members = [];
  for (const name of ["a", "b", "c"]) members.push(await EtcdMember.create(world, name, {}));
  const cluster = members.map(({ name, peerUrl }) => `${name}=${peerUrl}`).join(",");
  const restore = (moment, ...more) =>
    host.run(
      "restore",
      `${url}/@${moment}`,
      "--data-dir",
      members[0].dataDir,
      "--name=a",
      `--initial-cluster=${cluster}`,
      ...more,
    );
  expect(await restore("end")).toMatchObject({ code: 2 });
  const low = await restore(4, "--bump-revision=1", "--dry-run");
  expect(low.warnings).toMatchObject([{ reason: "RevisionGoesBack", message: expect.stringContaining("been at 6") }]);
  const { nextSteps } = await restore(4);
  for (const { name, dataDir } of members.slice(1)) {
    const [, command] = nextSteps.find((step) => step.startsWith(`On ${name},`)).split("\n");
    await world.must(host.command[0], command.replace(members[0].dataDir, dataDir).split(" ").slice(1));
  }
  await Promise.all(members.map((each) => each.launch(members).healthy()));
  const { file } = await host.run("restore", `${url}/@4`, "--distribution", "k3s", layOutK3s(world).env);
  for (const each of [...members, await bootFile(world, file)]) {
    expect(await keysAt(each, 0)).toEqual(await keysAt(member, 4));
    expect(await revisionOf(each)).toBeGreaterThan(1e8);
  }
});

test("a damaged segment gives way to a merged one or another copy, and otherwise the nearest moment is named", async () => {
  const world = testWorld();
  const [path, host] = [copyOfRecording(world), new Host(world, {})];
  const [small, merged] = holding(path, 5).sort((a, b) => a.level - b.level);
  const whole = readFileSync(small.file);
  damage(small);
  expect(await host.run("verify", `${path}/@5`)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("another segment"),
  });
  damage(merged);
  const both = new Host(world, merge(QUIET, inDirectory(path), { s3: shared.recording.s3 }));
  expect(await both.run("verify", "@5", "--dry-run")).toMatchObject({
    code: 0,
    location: `${shared.recording.url}/@5`,
  });
  // The first finds the damage, and the second reads its mark.
  for (const moment of [6, "end"]) {
    const refused = await host.run("verify", `${path}/@${moment}`);
    expect([refused.code, named(refused)]).toEqual([3, [[`${path}/@4`]]]);
  }
  expect(await host.run("verify", `${path}/@4`)).toMatchObject({ code: 0 });
  writeFileSync(small.file, whole);
  expect(await host.run("verify", `${path}/@end`)).toMatchObject({ code: 0, revision: 6 });
  rmSync(small.file);
  rmSync(merged.file);
  const missing = await host.run("verify", `${path}/@end`);
  expect([missing.code, missing.error.reason, named(missing)]).toEqual([1, "Gap", [[`${path}/@4`]]]);
});

test("a damaged base is told of each time, and a needed one is deleted only by force", async () => {
  const world = testWorld();
  const path = copyOfRecording(world);
  const host = new Host(world, merge(QUIET, RECORDING, inDirectory(path)));
  const [file] = globSync(join(path, "base-*"));
  expect(await host.run("delete", basename(file))).toMatchObject({ code: 1, error: { reason: "NeededBase" } });
  const forced = await host.run("delete", basename(file), "--force");
  expect([forced.code, forced.results[0].message, existsSync(file)]).toEqual([
    0,
    expect.stringContaining("2 to 6"),
    false,
  ]);

  const other = copyOfRecording(world);
  damage({ file: file.replace(path, other) });
  for (const moment of [5, "end"])
    expect(await host.run("verify", `${other}/@${moment}`)).toMatchObject({
      code: 3,
      error: { message: expect.stringContaining("base-") },
    });
});

test("a drill passes on etcd's own hash, and fails on a change that was recorded wrongly", async () => {
  const world = testWorld();
  const [path, host] = [copyOfRecording(world), new Host(world, QUIET)];
  expect(await host.run("verify", `${path}/@end`, "--drill")).toMatchObject({ code: 0, provenRevision: 6 });
  for (const { file, checksum } of holding(path, 4)) {
    const text = zstdDecompressSync(readFileSync(file)).toString("latin1");
    const wrong = zstdCompressSync(Buffer.from(text.replace("value-4", "value-X"), "latin1"));
    rmSync(file);
    writeFileSync(file.replace(checksum, createHash("sha256").update(wrong).digest("hex").slice(0, 16)), wrong);
  }
  expect(await host.run("verify", `${path}/@end`, "--drill")).toMatchObject({
    code: 3,
    error: { message: expect.stringContaining("has the hash") },
  });
});

test("copy takes the segments along, and that destination then serves alone", async () => {
  const [world, { member, path }] = [testWorld(), shared.recording];
  const container = await (await startAzurite(world)).newContainer();
  const azure = { destinations: { azure: container.settings } };
  expect(await new Host(world, merge(QUIET, inDirectory(path), azure)).run("copy", "--to", "azure")).toMatchObject({
    code: 0,
  });
  const { keys } = await fetchAndRead(world, new Host(world, azure), `azure://${container.name}/@5`);
  expect(keys).toEqual(await keysAt(member, 5));
});

test("a wipe makes @end ask for a timeline, and two recordings in one bucket are not mixed up", async () => {
  const [world, { minio, bucket, access }] = [testWorld(), shared.recording];
  const [[member], both] = await Promise.all([startEtcd(world), minio.newBucket()]);
  for (const key of await bucket.keys()) await both.put(key, readFileSync(await bucket.download(key)));
  const host = recorderOf(world, member, { s3: { ...both.settings, folder: "staging" } });
  const agent = await host.serve("agent");
  await recordedUpTo(host, 2);
  await member.ctl("put", "a", "1");
  const [former] = await recordedUpTo(host, 3);
  const rescuer = new Host(world, { s3: access });
  expect(await rescuer.run("verify", `s3://${both.name}/@end`)).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining(`s3://${both.name}/staging/`) },
  });
  await member.wipe();
  await member.launch().healthy();
  await until("a second timeline", async () => (await host.run("timeline")).timelines.length === 2);
  await agent.stop();
  const ref = `s3://${both.name}/staging/@end`;
  expect(await rescuer.run("verify", ref)).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining(former.id) },
  });
  expect(await rescuer.run("verify", ref, "--timeline", former.id)).toMatchObject({ code: 0, revision: 3 });
});

test("retention leaves a short window restorable, and a dry run deletes nothing", async () => {
  const world = testWorld();
  const [[member], path] = [await startEtcd(world), world.folder("nas")];
  const host = recorderOf(world, member, inDirectory(path), {
    continuous: { window: "4s" },
    reconcile: { grace: "0s" },
  });
  const agent = await host.serve("agent");
  const bases = () => globSync(join(path, "base-*"));
  await recordedUpTo(host, 2);
  await until("four bases", async () => (await write(member, path, "key", "value")) && bases().length >= 4);
  const end = await write(member, path, "key", "last");
  await agent.stop();
  const before = [bases().length, segmentsIn(path).length];
  expect((await host.run("prune", "--dry-run")).code).toBe(0);
  expect([bases().length, segmentsIn(path).length]).toEqual(before);
  expect((await host.run("prune")).code).toBe(0);
  expect([bases().length < before[0], segmentsIn(path).length < before[1]]).toEqual([true, true]);
  const rescuer = new Host(world, {});
  const [{ windows }] = (await rescuer.run("timeline", path)).timelines;
  expect(windows).toMatchObject([{ toRevision: end }]);
  expect(Date.parse(windows[0].from)).toBeLessThan(Date.now() - 4000);
  for (const revision of [windows[0].fromRevision, end])
    expect((await fetchAndRead(world, rescuer, `${path}/@${revision}`)).keys).toEqual(await keysAt(member, revision));
});

test("the last release neither lists nor deletes segments", async () => {
  const [world, { minio, bucket, member }] = [testWorld(), shared.recording];
  const old = await minio.newBucket();
  for (const key of await bucket.keys())
    await old.put(key.replace(/^log/, "prod/changes"), readFileSync(await bucket.download(key)));
  const segments = await old.keys("prod/changes/");
  const settings = { s3: { ...old.settings, folder: "prod" }, retention: { keep: 1 }, reconcile: { grace: "0s" } };
  const { operator } = await startSystem(world, { etcd: [member], settings, command: await releaseCommand() });
  expect((await operator.run("reconcile")).code).toBe(0);
  expect((await operator.run("list", `s3://${old.name}`)).snapshots).toMatchObject([{ series: "base" }]);
  expect([segments.length > 0, await old.keys("prod/changes/")]).toEqual([true, segments]);
});

test("kube-apiserver, started on a restored moment, serves what it served then", async () => {
  const world = testWorld();
  const [[member], path] = [await startEtcd(world), world.folder("nas")];
  const host = recorderOf(world, member, inDirectory(path));
  const [api, agent] = await Promise.all([startApiServer(world, [member]), host.serve("agent")]);
  await recordedUpTo(host, 2);
  const secrets = "/api/v1/namespaces/default/secrets";
  for (const name of ["a", "b", "c"]) await api.call("POST", secrets, { metadata: { name }, stringData: { name } });
  await api.call("PUT", `${secrets}/b`, { metadata: { name: "b" }, stringData: { name: "changed" } });
  const [{ items }, then] = [await api.call("GET", secrets), await revisionOf(member)];
  await api.call("DELETE", secrets);
  await recordedUpTo(host, await revisionOf(member));
  await Promise.all([api.stop(), agent.stop()]);
  await member.wipe();

  const flags = ["--data-dir", member.dataDir, "--name", member.name, "--initial-advertise-peer-urls", member.peerUrl];
  expect(await new Host(world, {}).run("restore", `${path}/@${then}`, ...flags)).toMatchObject({ code: 0 });
  await member.launch().healthy();
  const served = await (await startApiServer(world, [member])).call("GET", secrets);
  expect([served.items.length, served.items]).toEqual([3, items]);
}, 300_000);
