import { chownSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { ListOutput, SaveOutput } from "@etcdward/contracts";
import { describe, expect, test } from "vitest";
import {
  DAY,
  ETCDWARD,
  Host,
  makeCertificates,
  merge,
  QUIET,
  restoreWithStockTools,
  shiftedClock,
  STALL,
  startEtcd,
  startEtcdProxy,
  startMinio,
  startS3Proxy,
  until,
  writeAt,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({
  store: startMinio,
  async member(world) {
    const [member] = await startEtcd(world);
    await member.fill(9);
    return member;
  },
});

const hostFor = (world, endpoint = servers.member.endpoint, settings = {}) =>
  new Host(world, merge(QUIET, { node: "cp-1", etcd: { endpoint } }, settings));

test("with no configuration file, save writes a private file that stock tools restore", async () => {
  const world = testWorld();
  const stateDir = join(world.dir, "state");
  const stdout = await world.must(ETCDWARD, ["save", "--endpoints", servers.member.endpoint, "--state-dir", stateDir]);
  const path = /file:\/\/(\S+)/.exec(stdout)[1];
  expect(path).toMatch(new RegExp(`^${stateDir}/snapshots/on-demand-${hostname()}-\\d{10}\\.zst$`));
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect((await restoreWithStockTools(world, path)).revision).toBe(38);
});

test.each(["zstd", "zip", "none"])(
  "a %s snapshot uploads in parts, and stock tools restore the object",
  async (compression) => {
    const world = testWorld();
    const bucket = await servers.store.newBucket();
    const host = hostFor(world, undefined, {
      s3: { ...bucket.settings, folder: "/env//prod/" },
      snapshot: { compression },
    });
    const saved = await host.run("save");
    const [{ snapshot, size }] = SaveOutput.parse(saved).results;
    expect(saved).toMatchObject({
      code: 0,
      results: [{ outcome: "stored", location: `s3://${bucket.name}/env/prod/${snapshot}` }],
    });
    expect(await bucket.keys()).toEqual([`env/prod/.metadata/${snapshot}.manifest.json`, `env/prod/${snapshot}`]);
    expect((await bucket.send("HeadObject", { Key: `env/prod/${snapshot}` })).ETag).toMatch(/-[23]"$/);
    expect(host.files()).toEqual([snapshot]);

    const downloaded = await bucket.download(`env/prod/${snapshot}`);
    expect(readFileSync(downloaded).equals(readFileSync(join(host.snapshotDir, snapshot)))).toBe(true);
    expect((await restoreWithStockTools(world, downloaded)).revision).toBe(38);
    const [listed] = ListOutput.parse(await host.run("list")).snapshots;
    expect(listed).toMatchObject({
      name: snapshot,
      size,
      revision: 38,
      sound: true,
      origin: "etcdward",
      copies: [{}, {}],
    });
  },
);

describe("Whole: a bad stream leaves nothing under a final name", () => {
  const isTrailer = (message) => message.length < 64;
  const flipLastByte = (message) => Buffer.concat([message.subarray(0, -1), Buffer.from([message.at(-1) ^ 1])]);
  test.each([
    { when: "it is cut", reason: "EtcdUnreachable", alter: (_message, index) => index === 100 && "cut" },
    { when: "it stalls", reason: "EtcdTimeout", alter: (_message, index) => index === 100 && STALL },
    { when: "its trailer is missing", reason: "BadTrailer", alter: (message) => isTrailer(message) && "drop" },
    {
      when: "its trailer is wrong",
      reason: "BadTrailer",
      alter: (message) => isTrailer(message) && flipLastByte(message),
    },
    {
      when: "a byte in the middle is flipped",
      reason: "BadTrailer",
      alter: (message, index) => index === 100 && flipLastByte(message),
    },
    { when: "a chunk is lost", reason: "BadTrailer", alter: (_message, index) => index === 100 && "drop" },
    { when: "it is empty", reason: "BadTrailer", alter: () => "drop" },
  ])("when $when", async ({ reason, alter }) => {
    const world = testWorld();
    const [bucket, proxy] = [await servers.store.newBucket(), await startEtcdProxy(world, servers.member)];
    proxy.alter = (method, message, index) => (method === "Snapshot" && alter(message, index)) || undefined;
    const host = hostFor(world, proxy.endpoint, {
      s3: bucket.settings,
      etcd: { idleTimeout: reason === "EtcdTimeout" ? "3s" : "2m" },
    });
    expect(await host.run("save")).toMatchObject({
      code: 1,
      error: { reason },
      results: [{ outcome: "failed", reason }],
    });
    expect([host.files(), host.files(join(host.settings.stateDir, "tmp")), await bucket.keys()]).toEqual([[], [], []]);
    expect(proxy.count("Snapshot")).toBe(1);
  });
});

test("Once: a repeated id returns the first answer, also when both run together", async () => {
  const host = hostFor(testWorld());
  const answers = await Promise.all([1, 2, 3].map(() => host.run("save", "--request-id", "../../nightly 7")));
  answers.push(await host.run("save", "--request-id", "../../nightly 7"));
  for (const { code, results } of answers) expect({ code, results }).toEqual({ code: 0, results: answers[0].results });
  expect(host.files()).toHaveLength(1);
});

test("Once: an agent whose clock is a year ahead forgets no request", async () => {
  const host = hostFor(testWorld()).configure(QUIET);
  const { results } = await host.run("save", "--request-id", "a");
  // The last thing that a sweep removes before it turns to the journal.
  const marker = writeAt(join(host.settings.stateDir, "outbox/.old.etcdward-part"), "");
  const agent = await host.serve("agent", { env: shiftedClock(365 * DAY) });
  await agent.until("it swept", () => !existsSync(marker));
  await agent.stop();
  expect((await host.run("save", "--request-id", "a")).results).toEqual(results);
});

test("saves take turns, and each name has later seconds than the last", async () => {
  const world = testWorld();
  const proxy = await startEtcdProxy(world, servers.member);
  const host = hostFor(world, proxy.endpoint);
  await Promise.all([1, 2, 3, 4].map(() => host.run("save")));
  expect(host.files()).toHaveLength(4);
  const streams = proxy.calls.filter(({ method }) => method === "Snapshot");
  for (const [index, { startedAt }] of streams.slice(1).entries())
    expect(startedAt).toBeGreaterThanOrEqual(streams[index].endedAt);
});

test.each([
  { signal: "SIGINT", code: 130, leftovers: 0 },
  { signal: "SIGKILL", code: "SIGKILL", leftovers: 1 },
])("after $signal in mid-stream the lock is free, and the next save sweeps up", async ({ signal, code, leftovers }) => {
  const world = testWorld();
  const proxy = await startEtcdProxy(world, servers.member);
  const host = hostFor(world, proxy.endpoint);
  const temporary = () => host.files(join(host.settings.stateDir, "tmp"));
  proxy.alter = (method, _message, index) => (method === "Snapshot" && index === 100 ? STALL : undefined);
  const saving = host.start(["save", "--request-id", "a"]);
  await until("the stream", () => proxy.count("Snapshot") === 1);
  expect(await saving.stop(signal)).toBe(code);
  expect([host.files().length, temporary().length]).toEqual([0, leftovers]);

  proxy.alter = () => undefined;
  expect(await host.run("save", "--request-id", "a")).toMatchObject({ code: 0 });
  expect([host.files().length, temporary().length]).toEqual([1, 0]);
});

test("an object that is already under the name is never overwritten", async () => {
  const world = testWorld();
  const [bucket, proxy] = [await servers.store.newBucket(), await startS3Proxy(world, servers.store)];
  // Somebody else wins the key between the lookup and the write.
  proxy.fault = async ({ method, path, query }) => {
    if (method === "POST" && query.has("uploadId")) await bucket.put(path.split("/").at(-1), "theirs");
  };
  const saved = await hostFor(world, undefined, { s3: { ...bucket.settings, endpoint: proxy.endpoint } }).run("save");
  expect(saved).toMatchObject({ code: 3, results: [{ outcome: "local-only", reason: "NameTaken" }] });
  expect(readFileSync(await bucket.download(saved.results[0].snapshot), "utf8")).toBe("theirs");
  expect((await bucket.send("ListMultipartUploads")).Uploads ?? []).toEqual([]);
});

test("an upload whose last answer is lost is found to have succeeded", async () => {
  const world = testWorld();
  const [bucket, proxy] = [await servers.store.newBucket(), await startS3Proxy(world, servers.store)];
  let lost = 0;
  proxy.fault = (call) =>
    call.method === "POST" && call.query.has("uploadId") && lost++ === 0
      ? call.forward().then(() => "reset")
      : undefined;
  const saved = await hostFor(world, undefined, { s3: { ...bucket.settings, endpoint: proxy.endpoint } }).run("save");
  expect(saved).toMatchObject({ code: 0, results: [{ outcome: "stored" }] });
  expect(lost).toBeGreaterThan(0);
});

test("delete removes both copies and leaves a tombstone; a dry run and other files change nothing", async () => {
  const bucket = await servers.store.newBucket();
  const host = hostFor(testWorld(), undefined, { s3: bucket.settings });
  const [{ snapshot }] = (await host.run("save")).results;
  await bucket.put("notes.txt", "keep me");
  mkdirSync(host.snapshotDir, { recursive: true });
  writeFileSync(join(host.snapshotDir, "notes.txt"), "keep me");

  expect(await host.run("delete", "notes.txt")).toMatchObject({ code: 1, error: { reason: "NotFound" } });
  expect(await host.run("delete", "../state/last-name.json")).toMatchObject({ code: 2 });
  const both = [{ outcome: "deleted" }, { outcome: "deleted" }];
  expect(await host.run("delete", snapshot, "--dry-run")).toMatchObject({ code: 0, dryRun: true, results: both });
  expect(await bucket.keys()).toHaveLength(3);
  expect(await host.run("delete", snapshot)).toMatchObject({ code: 0, results: both });
  expect([host.files(), await bucket.keys()]).toEqual([
    ["notes.txt"],
    [`.metadata/${snapshot}.tombstone.json`, "notes.txt"],
  ]);
  expect(await bucket.json(`.metadata/${snapshot}.tombstone.json`)).toMatchObject({
    version: 1,
    reason: "Requested",
    by: expect.stringContaining("@"),
  });
});

test("save works over mutual TLS, and names each wrong certificate", async () => {
  const world = testWorld();
  const [{ files }, { files: other }] = await Promise.all([makeCertificates(world), makeCertificates(world)]);
  const [member] = await startEtcd(world, { tls: files });
  const save = (etcd) => hostFor(world, member.endpoint.replace("https://", ""), { etcd }).run("save");
  expect(await save(files)).toMatchObject({ code: 0 });
  expect(await save({ ...files, serverName: "localhost" })).toMatchObject({ code: 0 });
  const refused = { code: 1, error: { reason: "BadCertificate" } };
  expect(await save({ ...files, caFile: other.caFile })).toMatchObject(refused);
  expect(await save({ ...other, caFile: files.caFile })).toMatchObject(refused);
  expect(await save({ caFile: files.caFile })).toMatchObject(refused);
  expect(await save({ ...files, serverName: "elsewhere" })).toMatchObject(refused);
  expect(await save({ ...files, keyFile: other.keyFile })).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining("not a usable pair") },
  });
  expect(await save({})).toMatchObject({ code: 1, error: { remedy: expect.stringContaining("--cacert") } });
});

test("save works with a password, and never shows it", async () => {
  const world = testWorld();
  const [member] = await startEtcd(world);
  for (const command of ["user add root:s3cret-word", "role add root", "user grant-role root root", "auth enable"])
    await member.ctl(...command.split(" "));
  const passwordFile = join(world.dir, "password");
  writeFileSync(passwordFile, "s3cret-word\r\n");
  const save = (etcd) => hostFor(world, member.endpoint, { etcd }).run("save", "--log-level", "debug");
  const answers = [
    await save({ username: "root", passwordFile }),
    await save({ username: "root", password: "s3cret-typo" }),
    await save({}),
  ];
  expect(answers).toMatchObject([
    { code: 0 },
    { code: 1, error: { reason: "EtcdAuthFailed" } },
    { code: 1, error: { reason: "EtcdAuthFailed" } },
  ]);
  expect(JSON.stringify(answers)).not.toContain("s3cret");
});

test("without quorum the snapshot is still taken, and marked unsound", async () => {
  const world = testWorld();
  const [survivor, other] = await startEtcd(world, { size: 2 });
  await other.stop();
  const host = hostFor(world, survivor.endpoint);
  expect(await host.run("save")).toMatchObject({ code: 0, results: [{ outcome: "stored", reason: "NoQuorum" }] });
  expect((await host.run("list")).snapshots).toMatchObject([{ sound: false }]);
});

test("a delete during the upload is not undone by it", async () => {
  const world = testWorld();
  const [bucket, proxy] = [await servers.store.newBucket(), await startS3Proxy(world, servers.store)];
  const host = hostFor(world, undefined, { s3: { ...bucket.settings, endpoint: proxy.endpoint } });
  proxy.fault = async ({ method, query }) => {
    if (method === "POST" && query.has("uploadId")) await host.run("delete", host.files()[0]);
  };
  expect(await host.run("save")).toMatchObject({ code: 1, error: { reason: "Deleted" } });
  expect([await bucket.snapshots(), host.files(), host.files(join(host.settings.stateDir, "metadata"))]).toEqual([
    [],
    [],
    [],
  ]);
});

test("whoever runs a save, its files belong to the owner of stateDir", async () => {
  const host = hostFor(testWorld());
  const { stateDir } = host.settings;
  mkdirSync(join(stateDir, "outbox"), { recursive: true });
  if (process.getuid() === 0) for (const path of [stateDir, join(stateDir, "outbox")]) chownSync(path, 65_534, 65_534);
  await host.run("save");
  const owners = readdirSync(stateDir, { recursive: true }).map((path) => statSync(join(stateDir, path)).uid);
  expect([host.files().length, new Set(owners)]).toEqual([1, new Set([statSync(stateDir).uid])]);
});
