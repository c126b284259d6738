// Recording as a user meets it. These tests mostly wait for takeovers and timers, so they run side by side.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import pMap from "p-map";
import { test } from "vitest";
import {
  bucketDestination,
  directoryDestination,
  fetchAndRead,
  Host,
  keysAt,
  makeAgeKey,
  makeCertificates,
  merge,
  QUICK,
  QUIET,
  recordedUpTo,
  RECORDING,
  revisionOf,
  startEtcd,
  startMinio,
  startS3Proxy,
  until,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio });

const hostFor = (world, member, ...settings) =>
  new Host(
    world,
    merge(
      QUIET,
      RECORDING,
      { node: member.name, etcd: { endpoint: member.endpoint, ...member.options.tls } },
      ...settings,
    ),
  );

let writes = 0;
const write = async (member, ...flags) =>
  JSON.parse(await member.ctl("put", `/key/${++writes}`, "value", "-w", "json", ...flags)).header.revision;
const windowsOf = (timelines) => timelines.map(({ windows }) => windows.length);
const logged = (agent, text) => agent.logs().filter((line) => JSON.stringify(line).includes(text));

/** One member, and one agent that has begun to record it into a bucket behind a proxy. */
async function start({ onTestFinished, expect }, { settings = {}, role = "agent" } = {}) {
  const world = testWorld(onTestFinished);
  const [[member], s3] = await Promise.all([startEtcd(world), bucketDestination(world, servers.store)]);
  const host = hostFor(world, member, { s3: s3.settings }, settings);
  const agent = await host.serve(role);
  await recordedUpTo(host, 2);
  const expectExact = async (revision, { prefix = "", reader = host } = {}) =>
    expect((await fetchAndRead(world, reader, `${prefix}@${revision}`)).keys).toEqual(await keysAt(member, revision));
  return { world, member, s3, host, agent, expectExact };
}

const recorderAmong = (nodes) =>
  until("exactly one agent recording", async () => {
    const flags = await Promise.all(nodes.map(({ agent }) => agent.metric("changes_recorder")));
    return flags.filter(Boolean).length === 1 && nodes[flags.indexOf(1)];
  });

test.concurrent("one agent records, and another takes over without a gap", { timeout: 400_000 }, async (context) => {
  const { expect, annotate } = context;
  const world = testWorld(context.onTestFinished);
  const [members, bucket] = await Promise.all([startEtcd(world, { size: 3 }), servers.store.newBucket()]);
  const nodes = await pMap(
    members,
    async (member) => {
      const proxy = await startS3Proxy(world, servers.store);
      const host = hostFor(world, member, { s3: { ...bucket.settings, endpoint: proxy.endpoint } });
      return { member, proxy, host };
    },
    { concurrency: 1 },
  );
  const serve = async (node) => void (node.agent = await node.host.serve("agent"));
  await Promise.all(nodes.map(serve));
  const reader = new Host(world, merge(QUIET, { s3: bucket.settings }));
  await recordedUpTo(reader, 2);

  const faults = {
    SIGTERM: [({ agent }) => agent.stop(), serve],
    SIGKILL: [({ agent }) => agent.stop("SIGKILL"), serve],
    SIGSTOP: [({ agent }) => agent.signal("SIGSTOP"), ({ agent }) => agent.signal("SIGCONT")],
    "a cut-off": [
      ({ proxy }) => void (proxy.fault = () => "reset"),
      ({ proxy }) => void (proxy.fault = () => undefined),
    ],
    "a dead member": [({ member }) => member.stop(), ({ member }) => member.launch().healthy()],
    "a hung member": [
      ({ member }) => member.process.signal("SIGSTOP"),
      ({ member }) => member.process.signal("SIGCONT"),
    ],
  };
  let revision;
  for (const [name, [fail, heal]] of Object.entries(faults)) {
    const node = await recorderAmong(nodes);
    const others = nodes.filter((each) => each !== node);
    await fail(node);
    const failedAt = performance.now();
    const writing = until("a write", () => write(others[0].member, "--command-timeout=2s"));
    await recorderAmong(others);
    const seconds = (performance.now() - failedAt) / 1000;
    await annotate(`takeover after ${name}: ${seconds.toFixed(1)} s`);
    // Twice what the docs say, and far below the timers that would hide a missed takeover.
    expect(seconds, name).toBeLessThan(30);
    await recordedUpTo(reader, (revision = await writing));
    if (name === "a hung member") await recorderAmong(nodes);
    await heal(node);
  }
  await recorderAmong(nodes);
  expect(windowsOf(await recordedUpTo(reader, revision))).toEqual([1]);
  // A write that timed out may still be applied, once the hung member goes on.
  const end = await fetchAndRead(world, reader, "@end");
  expect(end.revision).toBeGreaterThanOrEqual(revision);
  expect(end.keys).toEqual(await keysAt(members[0], end.revision));
  // Each revision is one of this test's writes.
  expect(end.keys.reduce((sum, { version }) => sum + version, 1)).toBe(end.revision);
});

test.concurrent("standalone tells of a gap until it is acknowledged, and of an outage once", async (context) => {
  const { expect } = context;
  const { member, s3, host, agent } = await start(context, { role: "standalone", settings: QUICK });
  const last = await write(member);
  await recordedUpTo(host, last);
  await agent.stop();
  const lost = await write(member);
  await write(member);
  const resumed = await write(member);
  await member.ctl("compact", `${resumed}`);
  await host.serve("standalone");
  const timelines = await recordedUpTo(host, resumed);
  expect(timelines).toMatchObject([{ windows: [{ toRevision: last }] }, { windows: [{ fromRevision: resumed }] }]);
  const { code, error } = await host.run("verify", `@${lost}`);
  expect([code, error.reason]).toEqual([1, "Gap"]);
  const nearest = [...error.remedy.matchAll(/`(@\d+ --timeline [\w-]+)`/g)].map(([, words]) => words.split(" "));
  expect(await pMap(nearest, (words) => host.run("verify", ...words))).toMatchObject([
    { code: 0, revision: last },
    { code: 0, revision: resumed },
  ]);
  await expect
    .poll(() => host.events("changes.gap"))
    .toMatchObject([{ data: { cause: "Compacted", afterRevision: last, untilRevision: resumed } }]);
  const problems = async () => (await host.run("status")).problems.map(({ reason }) => reason);
  await expect.poll(problems).toEqual(["RecordingGap"]);
  expect(await host.run("acknowledge", "recording-gap")).toMatchObject({ code: 0 });
  await expect.poll(problems).toEqual([]);

  s3.proxy.fault = ({ method, path }) => (method === "PUT" && path.includes("/changes/") ? "reset" : undefined);
  const waiting = await write(member);
  await expect
    .poll(async () => (await host.run("status")).backup.unrecordedSeconds, { interval: 2000 })
    .toBeGreaterThan(35);
  expect(await problems()).toEqual(["DestinationFailing"]);
  s3.up();
  expect(windowsOf(await recordedUpTo(host, waiting))).toEqual([1, 1]);
  await expect.poll(problems).toEqual([]);
});

test.concurrent("a recorder that cannot spool is a problem that names the cause, until it can", async (context) => {
  const { expect } = context;
  const { member, host } = await start(context, { role: "standalone", settings: QUICK });
  const spool = join(host.settings.stateDir, "spool");
  await until("a file in the spool's place", () => {
    rmSync(spool, { recursive: true, force: true });
    writeFileSync(spool, "");
    return true;
  });
  const revision = await write(member);
  const problems = async () => (await host.run("status")).problems;
  await expect
    .poll(problems, { interval: 3000, timeout: 90_000 })
    .toMatchObject([{ reason: "RecordingLags", message: expect.stringContaining(spool) }]);
  rmSync(spool);
  expect(windowsOf(await recordedUpTo(host, revision))).toEqual([1]);
  await expect.poll(problems).toEqual([]);
});

test.concurrent("agents that start at once, all beside the leader, make one timeline", async (context) => {
  const world = testWorld(context.onTestFinished);
  const [[member], s3] = await Promise.all([startEtcd(world), bucketDestination(world, servers.store)]);
  // Nobody's claim is stored before all three have found none.
  const everyone = Promise.withResolvers();
  const claimants = new Set();
  s3.proxy.fault = async (call) => {
    if (call.method !== "PUT" || !call.path.includes("recorder-")) return undefined;
    const body = Buffer.concat(await call.request.toArray());
    if (claimants.add(JSON.parse(body).node).size === 3) everyone.resolve();
    await everyone.promise;
    return call.forward(body);
  };
  const hosts = ["a", "b", "c"].map((node) => hostFor(world, member, { node, s3: s3.settings }));
  const nodes = await pMap(hosts, async (host) => ({ agent: await host.serve("agent") }));
  await recordedUpTo(hosts[0], await write(member));
  await recorderAmong(nodes);
  const timelines = new Set((await s3.bucket.keys("changes/")).map((key) => key.split("/")[1]));
  context.expect([timelines.size, await member.snapshotCalls()]).toEqual([1, 1]);
});

test.concurrent("a restart during an outage loses nothing, and calls nothing stored that is not", async (context) => {
  const { expect } = context;
  const { member, s3, host, agent, expectExact } = await start(context);
  s3.down();
  const downAtMs = Date.now();
  await write(member);
  await until("a spooled segment", () => agent.metric("changes_spool_bytes"));
  await agent.stop();
  await member.ctl("compact", `${await revisionOf(member)}`);
  const again = await host.serve("agent");
  await until("it recording", () => logged(again, "recording changes").some(({ reason }) => reason === "Restarted"));
  expect(await again.metric("changes_recorded_until_timestamp_seconds")).toBeLessThanOrEqual(downAtMs / 1000);
  const revision = await write(member);
  s3.up();
  expect(windowsOf(await recordedUpTo(host, revision))).toEqual([1]);
  await expectExact(revision);
});

test.concurrent("past the spool's limit the oldest changes go, and a new base follows", async (context) => {
  const { expect } = context;
  const settings = { continuous: { spoolLimit: "1500KiB" } };
  const { member, s3, host, agent, expectExact } = await start(context, { settings });
  s3.down();
  await until("a full spool", async () => {
    await member.fill(1, `/fill/${++writes}/`);
    // The first to go may be in an upload that is still being retried, and arrive after all.
    return logged(agent, "SpoolFull").length > 2;
  });
  const revision = await write(member);
  await expect.poll(() => agent.metric("changes_spool_bytes")).toBeLessThanOrEqual(1500 * 1024);
  s3.up();
  const timelines = await recordedUpTo(host, revision);
  expect(windowsOf(timelines)).toEqual([2]);
  expect(await host.run("verify", `@${timelines[0].windows[0].toRevision + 1}`)).toMatchObject({
    code: 1,
    error: { reason: "Gap" },
  });
  expect(logged(agent, "missing or damaged in every destination")).toHaveLength(1);
  await expectExact(revision);
});

test.concurrent("settings may change between runs, and one destination's outage delays no other", async (context) => {
  const { expect } = context;
  const { world, member, s3, host, expectExact, ...first } = await start(context);
  const [key, nas] = [await makeAgeKey(world), directoryDestination(world)];
  let { agent } = first;
  const restartWith = async (changes) => {
    await agent.stop();
    await write(member);
    agent = await host.configure(changes).serve("agent");
    return write(member);
  };
  const encrypted = await restartWith({ encryption: { recipients: [key.recipient], identityFile: key.file } });
  await recordedUpTo(host, encrypted);
  expect((await s3.bucket.keys("changes/")).some((name) => name.endsWith(".age"))).toBe(true);
  await restartWith({ continuous: { enabled: false } });
  await recordedUpTo(host, await restartWith({ continuous: { enabled: true } }));
  const moved = await restartWith({ continuous: { folder: "elsewhere" } });
  await recordedUpTo(host, moved);
  expect(await s3.bucket.keys("elsewhere/")).not.toEqual([]);

  await restartWith({ destinations: { nas: nas.settings } });
  const readerOf = (places) => new Host(world, merge(QUIET, places, { encryption: { identityFile: key.file } }));
  const [ofNas, ofS3] = [readerOf({ destinations: { nas: nas.settings } }), readerOf({ s3: s3.settings })];
  await recordedUpTo(ofNas, await write(member));
  s3.down();
  const end = await write(member);
  await recordedUpTo(ofNas, end);
  await expectExact(end, { reader: ofNas });
  s3.up();
  expect(windowsOf(await recordedUpTo(ofS3, end))).toEqual([1]);
  for (const revision of [encrypted, end]) await expectExact(revision, { reader: ofS3 });
  expect(logged(agent, "missing or damaged")).toEqual([]);
});

test.concurrent("far behind, it catches up from a snapshot", async (context) => {
  const { expect } = context;
  const { world, member, host, agent } = await start(context);
  const last = await write(member);
  await recordedUpTo(host, last);
  await agent.stop();
  await member.ctl("compact", `${last}`);
  const client = member.client();
  world.defer(() => client.close());
  const put = (_, index) => client.kv.put({ key: Buffer.from(`/many/${index % 50}`), value: Buffer.from(`${index}`) });
  await pMap(Array.from({ length: 30_100 }), put, { concurrency: 200 });
  const [end, snapshots] = [await revisionOf(member), await member.snapshotCalls()];
  await host.serve("agent");
  expect(windowsOf(await recordedUpTo(host, end))).toEqual([1]);
  expect(await member.snapshotCalls()).toBe(snapshots + 1);
  expect((await fetchAndRead(world, host, `@${end - 15_000}`)).keys).toEqual(await keysAt(member, end - 15_000));
});

test.concurrent("`defrag --compact` waits for a recorder that is behind", async (context) => {
  const { expect } = context;
  const { member, host, agent } = await start(context);
  await agent.stop();
  await write(member);
  const revision = await write(member);
  const defrag = host.run("defrag", "--compact", "--force");
  // Long enough for a command that does not wait to have compacted.
  expect(await Promise.race([defrag, pause(6000, "waits")])).toBe("waits");
  await host.serve("agent");
  expect(await defrag).toMatchObject({ code: 0 });
  await expect(keysAt(member, revision - 1)).rejects.toThrow("compacted");
  expect(windowsOf(await recordedUpTo(host, revision))).toEqual([1]);
  expect(await host.run("verify", `@${revision - 1}`)).toMatchObject({ code: 0, revision: revision - 1 });
});

test.concurrent("it records under mutual TLS and with a password, and takes a base when users change", async (context) => {
  const { expect } = context;
  const world = testWorld(context.onTestFinished);
  const { files: tls } = await makeCertificates(world, { commonName: "nobody" });
  const [[member], bucket] = await Promise.all([startEtcd(world, { tls }), servers.store.newBucket()]);
  for (const command of ["user add root:word", "role add root", "user grant-role root root", "auth enable"])
    await member.ctl(...command.split(" "));
  const host = hostFor(world, member, { s3: bucket.settings, etcd: { username: "root", password: "word" } });
  await host.serve("agent");
  await recordedUpTo(host, await write(member, "--user=root:word"));
  const bases = async () => (await host.run("list")).snapshots.filter(({ series }) => series === "base").length;
  expect(await bases()).toBe(1);
  await member.ctl("user", "add", "alice:other", "--user=root:word");
  await expect.poll(bases).toBe(2);
  const revision = await write(member, "--user=root:word");
  expect(windowsOf(await recordedUpTo(host, revision))).toEqual([1]);
  expect(await host.run("verify", "@end")).toMatchObject({ code: 0, revision });
});

test.concurrent("an idle cluster costs few requests, and nothing is added to its raft log", async (context) => {
  const { expect } = context;
  const { member, s3 } = await start(context);
  const raftIndex = async () => JSON.parse(await member.ctl("endpoint", "status", "-w", "json"))[0].Status.raftIndex;
  await until("the marks thinning out", () => s3.bucket.keys("changes/").then((keys) => keys.length >= 7));
  const [index, calls] = [await raftIndex(), s3.proxy.calls.length];
  // A hundred flush intervals. A rate can only be seen over time.
  await pause(20_000);
  const made = s3.proxy.calls.slice(calls);
  expect(made.filter(({ method }) => method === "PUT").length).toBeLessThanOrEqual(12);
  expect(made.length).toBeLessThanOrEqual(30);
  expect([await raftIndex(), await revisionOf(member)]).toEqual([index, 2]);
});
