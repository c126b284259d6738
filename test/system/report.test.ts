// History in the destinations, and the report that is made from it alone.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HistoryRecord, ReportOutput } from "@etcdward/contracts";
import { expect, test } from "vitest";
import {
  DAY,
  HOUR,
  Host,
  manifestOf,
  merge,
  makeAgeKey,
  putHistory,
  QUIET,
  recordOf,
  recordsOfSave,
  ROOT,
  s3Error,
  seed,
  startEtcd,
  startMinio,
  startS3Proxy,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio, members: startEtcd });

async function start(settings = {}) {
  const world = testWorld();
  const [bucket, proxy] = await Promise.all([servers.store.newBucket(), startS3Proxy(world, servers.store)]);
  const etcd = { endpoint: servers.members[0].endpoint };
  const s3 = { ...bucket.settings, endpoint: proxy.endpoint };
  const host = new Host(world, merge(QUIET, { node: "cp-1", etcd, s3, reconcile: { grace: "0s" } }, settings));
  /** Has nothing but the way to these destinations: no cluster name, bus, etcd or state folder. */
  const auditor = (places = { s3: bucket.settings }) => new Host(world, places);
  const files = () => bucket.keys(".metadata/history.");
  return { world, bucket, proxy, host, auditor, files };
}

const reasonsOf = ({ warnings }) => warnings.map(({ reason }) => reason);

test("direct commands leave their history in each destination, also in one that was down, and any one is enough", async () => {
  const path = join(testWorld().folder("share"), "etcd");
  mkdirSync(path);
  const nas = { nas: { type: "directory", path } };
  const { world, bucket, host, auditor, files } = await start({ destinations: nas, retention: { keep: 1 } });
  const save = async (...args) => (await host.run("save", "--series", "scheduled", ...args)).results[0];
  const [first, second] = [(await save()).snapshot, (await save()).snapshot];
  await host.run("pin", first, "--reason", "before the upgrade");
  await host.run("unpin", first, second);
  await host.run("delete", first);
  await host.run("pin", second, "--dry-run");

  renameSync(path, `${path}-away`);
  expect(await save("--etcd-endpoint", `127.0.0.1:${await world.port()}`)).toMatchObject({ outcome: "failed" });
  const third = await save();
  expect(third.outcome).toBe("partly-stored");
  expect(await host.run("verify", third.snapshot, "--drill")).toMatchObject({ code: 0 });
  const during = await host.run("report");
  expect(during.destinations).toMatchObject([{ copies: 2 }, { name: "nas", copies: null, error: {} }]);
  expect([during.code, reasonsOf(during)]).toEqual([0, ["DestinationUnreachable"]]);
  renameSync(`${path}-away`, path);
  await host.run("copy", "--to", "nas", third.snapshot);
  await host.run("prune");

  const by = expect.stringMatching(/.@./);
  const whole = {
    cluster: "test",
    snapshots: { stored: 3, failed: 1, localOnly: 0 },
    drills: [{ snapshot: third.snapshot, ok: true, seconds: expect.toSatisfy((seconds) => seconds > 0), by }],
    deletions: [
      { snapshot: first, by, reason: "Requested", destinations: ["local", "nas", "s3"] },
      { snapshot: second, by, reason: "BeyondRetention", destinations: ["nas", "s3"] },
    ],
    pins: [
      { snapshot: first, action: "pinned", by, reason: "before the upgrade" },
      { snapshot: first, action: "unpinned", by },
    ],
    failures: [
      { kind: "save", node: "cp-1", recovered: false },
      { kind: "upload", destination: "nas", recovered: true },
    ],
    warnings: [],
  };
  for (const places of [{ s3: bucket.settings }, { destinations: nas }, { s3: bucket.settings, destinations: nas }]) {
    const reader = auditor(places);
    expect(ReportOutput.parse(await reader.run("report", "--since", "1h"))).toMatchObject(whole);
    expect(existsSync(reader.settings.stateDir)).toBe(false);
  }
  expect(host.files(join(host.settings.stateDir, "history/nas"))).toEqual([]);

  // k3s passes over only what lies directly in .metadata/.
  expect([...(await bucket.keys()), ...(await files())].filter((key) => !/^\.metadata\/[^/]+$/.test(key))).toEqual([
    third.snapshot,
  ]);
  const listed = await auditor().run("list", `s3://${bucket.name}`);
  expect([listed.snapshots.length, listed.passedOver]).toEqual([1, undefined]);
});

test("a store that refuses history fails no save, and a host that cannot keep it says so", async () => {
  const { world, proxy, host, auditor } = await start();
  proxy.fault = ({ method, path }) =>
    method === "PUT" && path.includes("/history.") ? s3Error(403, "AccessDenied") : undefined;
  const saved = await host.run("save");
  expect(saved).toMatchObject({ code: 0, stderr: "", results: [{ outcome: "stored" }] });
  const [{ snapshot }] = saved.results;

  const notAFolder = join(world.folder("laptop"), "state");
  mkdirSync(notAFolder);
  writeFileSync(join(notAFolder, "history"), "");
  const laptop = auditor({ s3: host.settings.s3, stateDir: notAFolder });
  expect(await laptop.run("pin", snapshot)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("stateDir cannot keep it"),
  });
  proxy.fault = () => undefined;
  expect(await laptop.run("unpin", snapshot)).toMatchObject({ code: 0, stderr: "" });
  await host.run("save");
  expect(await host.run("report")).toMatchObject({
    snapshots: { stored: 2 },
    pins: [{ action: "unpinned" }],
    warnings: [],
  });
});

test("for the time before history it uses manifests and tombstones, and says so", async () => {
  const { bucket, host, auditor } = await start();
  const nowMs = Math.floor(Date.now() / 1000) * 1000;
  const [gone, ...kept] = [18, 17, 16, 3, 2, 1].map((hours) => ({ atMs: nowMs - hours * HOUR }));
  await seed(bucket, kept);
  const snapshot = manifestOf(gone).name;
  const deletion = { snapshot, at: new Date(nowMs).toISOString(), by: "<b>ann</b>@\u001b[2J", reason: "Requested" };
  await bucket.put(
    `.metadata/${snapshot}.tombstone.json`,
    JSON.stringify({ version: 1, cluster: "test", ...deletion }),
  );
  const report = await auditor().run("report");
  expect(report).toMatchObject({
    snapshots: { stored: 6, failed: 0, longestGapSeconds: 46_800 },
    gaps: [{ seconds: 46_800, open: false }],
    deletions: [deletion],
  });
  expect(reasonsOf(report)).toEqual(["BeforeHistory"]);
  const [text, page] = [await host.text(["report"]), await host.text(["report", "-o", "html"])];
  expect(text.stdout).toMatch(/Longest gap: +13h.*manifests and tombstones.*<b>ann<\/b>@\\u\{1b\}/s);
  expect(page.stdout).toContain("&#60;b&#62;ann");

  await seed(bucket, [{ atMs: nowMs - 9 * HOUR, cluster: "other" }]);
  expect(await host.run("report")).toMatchObject({ snapshots: report.snapshots, copies: { length: 5 } });
  expect(await auditor().run("report")).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining("other, test") },
  });
  expect(await host.text(["list", "-o", "html"])).toMatchObject({ code: 2, stdout: "" });
  expect(await host.run("report", "--s3-bucket", "no-such")).toMatchObject({
    code: 1,
    error: { reason: "NoSuchBucket" },
  });
});

test("prunes at the same time merge each day and lose nothing; damage is counted, and old days go", async () => {
  const path = testWorld().folder("nas");
  const { bucket, host, auditor, files } = await start({ history: "10d" });
  const midnightMs = Math.floor(Date.now() / DAY) * DAY;
  for (const day of [20, 3, 2])
    for (let hour = 0; hour < 12; hour++)
      await putHistory(bucket, recordsOfSave({ atMs: midnightMs - day * DAY + hour * HOUR }));
  const torn = await putHistory(bucket, recordsOfSave({ atMs: midnightMs - 2 * DAY + 13 * HOUR }));
  await bucket.put(torn, '{"version":1,"at":"20');
  await putHistory(bucket, [recordOf("of-a-later-release", midnightMs - 3 * DAY, { more: 1 })]);
  const strangers = await putHistory(bucket, [recordOf("missing", midnightMs - 20 * DAY, { cluster: "other" })]);

  const expected = { code: 0, snapshots: { stored: 24 }, history: { damagedRecords: 2 } };
  const [meanwhile] = await Promise.all([host.run("report"), host.run("prune"), host.run("prune"), host.run("prune")]);
  expect(meanwhile).toMatchObject(expected);
  await host.run("prune");
  expect(await files()).toHaveLength(4);
  expect(await files()).toEqual(expect.arrayContaining([torn, strangers]));
  expect(await host.run("report", "--since", "30d")).toMatchObject(expected);

  const destinations = { nas: { type: "directory", path } };
  await host.configure({ destinations }).run("copy", "--to", "nas");
  expect(await auditor({ destinations }).run("report")).toMatchObject({ snapshots: { stored: 24 } });
});

test("it names each copy's key and lock, and says when an old key may be retired", async () => {
  const world = testWorld();
  const bucket = await servers.store.newBucket("locked", { ObjectLockEnabledForBucket: true });
  const [old, fresh] = [await makeAgeKey(world), await makeAgeKey(world)].map(({ recipient }) => recipient);
  const { host, auditor } = await start({ s3: bucket.settings });
  const saveTo = async (key) =>
    (await host.configure({ encryption: { recipients: [key] } }).run("save")).results[0].snapshot;
  const [first, second] = [await saveTo(old), await saveTo(fresh)];
  expect(await bucket.json(`.metadata/${first}.manifest.json`)).toMatchObject({ recipients: [old] });
  const until = new Date(Math.ceil(Date.now() / 1000) * 1000 + DAY);
  await bucket.send("PutObjectRetention", { Key: second, Retention: { Mode: "GOVERNANCE", RetainUntilDate: until } });

  const reader = auditor({ s3: bucket.settings });
  expect(await reader.run("report")).toMatchObject({
    copies: [
      { snapshot: first, recipients: [old], lock: "none" },
      { snapshot: second, recipients: [fresh], lock: "locked", lockedUntil: until.toISOString() },
    ],
    keys: [
      { recipient: old, state: "needed", dependentCopies: 1 },
      { recipient: fresh, state: "in-use" },
    ],
  });
  await host.run("delete", first);
  expect((await reader.run("report")).keys).toMatchObject([
    { recipient: old, state: "retirable" },
    { state: "in-use" },
  ]);
});

test("the frozen history file has every kind of record, and is read whole", async () => {
  const { bucket, auditor } = await start();
  const folder = join(ROOT, "test/samples/v1/history");
  const [name] = auditor().files(folder);
  const text = readFileSync(join(folder, name), "utf8");
  const records = text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(records.map((record) => HistoryRecord.parse(record))).toEqual(records);
  expect(new Set(records.map(({ kind }) => kind))).toEqual(
    new Set(HistoryRecord.options.map(({ shape }) => shape.kind.value)),
  );
  await bucket.put(`.metadata/${name}`, text);
  expect(await auditor().run("report", "--since", "2020-01-01")).toMatchObject({
    snapshots: { stored: 1, failed: 1, missedSlots: 12 },
    history: { records: records.length, damagedRecords: 0 },
  });
});
