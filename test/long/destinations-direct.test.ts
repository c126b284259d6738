// Retention, copy, list and changes of settings with several destinations, from one host without services.
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  bucketDestination,
  daily,
  directoryDestination,
  Host,
  saveOn,
  makeAgeKey,
  merge,
  QUIET,
  seed,
  startEtcd,
  startMinio,
  uploadAsK3s,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio, other: startMinio, members: startEtcd });

const nodeWith = (world, ...settings) =>
  new Host(world, merge(QUIET, { node: "cp-1", etcd: { endpoint: servers.members[0].endpoint } }, ...settings));

async function start(settings = {}) {
  const world = testWorld();
  const [s3, nas] = [await bucketDestination(world, servers.store), directoryDestination(world)];
  const places = { s3: s3.settings, destinations: { nas: nas.settings } };
  return { world, s3, nas, places, host: nodeWith(world, places, settings) };
}

const placesOf = ({ copies }) => copies.map(({ destination }) => destination);
const outcomes = ({ results }) => results.map(({ snapshot, outcome, reason }) => [snapshot, outcome, reason]);

test("each destination has its own retention or the general one, also within one bucket and while another is down", async () => {
  const { host, s3, nas } = await start({ retention: { keep: 2 }, reconcile: { grace: "1ms" } });
  const folder = (name, retention = undefined) => ({ ...s3.settings, type: "s3", folder: name, retention });
  host.configure({
    s3: { folder: "prod" },
    destinations: { long: folder("prod/long", { keep: 3 }), plain: folder("prod-2") },
  });
  const history = daily(4);
  const [names] = await Promise.all(["prod/", "prod/long/", "prod-2/"].map((each) => seed(s3.bucket, history, each)));
  await expect
    .poll(async () => (await host.run("prune", "--dry-run")).results.some(({ reason }) => reason === "WithinGrace"))
    .toBe(false);
  nas.down();
  expect(await host.run("prune")).toMatchObject({ code: 3 });
  expect((await host.run("list")).snapshots.map((each) => [each.name, placesOf(each).sort()])).toEqual([
    [names[1], ["long"]],
    [names[2], ["long", "plain", "s3"]],
    [names[3], ["long", "plain", "s3"]],
  ]);
  const byUrl = await host.run("list", `${s3.url}/prod/long`);
  expect(byUrl.snapshots.map(placesOf)).toEqual([["long"], ["long"], ["long"]]);
});

test("two endpoints with a bucket of one name are two destinations", async () => {
  const world = testWorld();
  const [s3, twin] = await Promise.all(
    [servers.store, servers.other].map((each) => bucketDestination(world, each, "same")),
  );
  const places = { s3: s3.settings, destinations: { twin: { type: "s3", ...twin.settings } } };
  const host = nodeWith(world, places);
  const name = await saveOn(host);
  expect([await s3.snapshots(), await twin.snapshots()]).toEqual([[name], [name]]);

  await s3.bucket.put(name, Buffer.alloc(readFileSync(join(host.snapshotDir, name)).length));
  const rescuer = new Host(world, { cluster: "test", ...places });
  expect(await rescuer.run("fetch", "s3://same/latest", join(world.folder("out"), "db"))).toMatchObject({ code: 0 });
  const marks = async () =>
    (await rescuer.run("list")).snapshots[0].copies.map(({ destination, damaged }) => [destination, Boolean(damaged)]);
  expect(await marks()).toEqual([
    ["s3", true],
    ["twin", false],
  ]);
  expect(outcomes(await rescuer.run("copy", "--to", "s3"))).toEqual([[name, "copied", "Mended"]]);
  expect(await marks()).toEqual([
    ["s3", false],
    ["twin", false],
  ]);
  expect(await host.run("delete", name)).toMatchObject({ code: 0 });
  expect([await s3.snapshots(), await twin.snapshots()]).toEqual([[], []]);
});

test("a destination is added, renamed, moved and removed between saves", async () => {
  const { world, host, s3, nas } = await start();
  const moved = directoryDestination(world);
  const names = [];
  const saveWith = async (destinations) => {
    host.configure({ destinations: undefined }).configure({ destinations });
    const saved = await host.run("save", "--series", `step-${names.length}`);
    expect(saved).toMatchObject({ code: 0 });
    names.push(saved.results[0].snapshot);
    return saved;
  };
  await saveWith(undefined);
  await saveWith({ nas: nas.settings });
  expect(await nas.snapshots()).toEqual(names);
  expect((await saveWith({ share: nas.settings })).stderr).toBe("");
  await saveWith({ share: moved.settings });
  expect(await moved.snapshots()).toEqual(names);
  await saveWith(undefined);
  expect((await host.run("list")).snapshots.map(placesOf)).toEqual(names.map(() => ["s3", "local"]));
  expect([await s3.snapshots(), await nas.snapshots(), await moved.snapshots()]).toEqual([
    names,
    names.slice(0, 3),
    names.slice(0, 4),
  ]);
});

test("copy seeds a destination with pins and proofs, mends it, and is safe to repeat", async () => {
  const { world, host, places, s3, nas } = await start();
  const key = await makeAgeKey(world);
  host.configure({ destinations: undefined });
  const plain = await saveOn(host, "--series", "plain");
  await host.run("pin", plain, "--reason", "audit");
  expect(await host.run("verify", plain, "--drill")).toMatchObject({ code: 0 });
  host.configure({ encryption: { recipients: [key.recipient] } });
  const sealed = await saveOn(host, "--series", "sealed");
  const body = readFileSync(join(host.snapshotDir, plain));
  const adopted = await uploadAsK3s(s3.bucket, { node: "cp-1", seconds: 1_700_000_000, body });
  expect(await host.run("adopt", "--series", "etcd-snapshot")).toMatchObject({ code: 0 });

  // It has no key, and no file of its own.
  const mover = new Host(world, { cluster: "test", ...places, encryption: { recipients: [key.recipient] } });
  const copy = (...args) => mover.run("copy", "--to", "nas", ...args);
  const planned = await copy("--dry-run");
  expect(await nas.snapshots()).toEqual([]);
  expect(outcomes(planned)).toEqual([
    [sealed, "copied", "Lacking"],
    [plain, "refused", "Unencrypted"],
    [adopted, "refused", "Unencrypted"],
  ]);
  expect(await copy()).toMatchObject({ code: 3, results: planned.results });
  expect(outcomes(await copy("--unencrypted", "--from", "s3", plain))).toEqual([[plain, "copied", "Lacking"]]);
  expect((await copy("--unencrypted")).results.map(({ reason }) => reason)).toEqual([
    "AlreadyThere",
    "AlreadyThere",
    "Lacking",
  ]);

  // After a move, the new place alone says all that the old one did.
  const factsAt = async (url) => (await mover.run("list", url)).snapshots.map((each) => ({ ...each, copies: [] }));
  const [before, after] = await Promise.all([factsAt(s3.url), factsAt(nas.url)]);
  expect(after).toEqual(before);
  expect(after).toMatchObject([
    { name: adopted, origin: "k3s", cluster: "test" },
    { name: plain, pin: { reason: "audit" }, provenAt: expect.any(String) },
    { name: sealed, encrypted: true },
  ]);

  const whole = readFileSync(join(nas.path, sealed));
  writeFileSync(join(nas.path, sealed), whole.subarray(1));
  rmSync(join(nas.path, plain));
  expect(
    outcomes(
      await host
        .configure(places)
        .run("copy", "--to", "nas", "--from", "local", "--unencrypted", sealed, plain, "nothing"),
    ),
  ).toEqual([
    ["nothing", "not-found", "NotFound"],
    [sealed, "copied", "Mended"],
    [plain, "copied", "Lacking"],
  ]);
  expect(readFileSync(join(nas.path, sealed)).equals(whole)).toBe(true);
  expect(await mover.run("copy", "--to", "tape")).toMatchObject({
    code: 2,
    error: { remedy: "The destinations are: s3, nas." },
  });
});

test("list filters, counts what it passes over, and shows a pinned point", async () => {
  const { host, s3, nas } = await start();
  const [old1, old2, new1, new2] = await seed(s3.bucket, daily(2, ["cp-1", "cp-2"]));
  const [manual] = await seed(s3.bucket, daily(1, ["cp-1"], { series: "manual" }));
  await s3.bucket.put("notes.txt", "x");
  writeFileSync(join(nas.path, "README"), "x");
  expect(await host.run("pin", old2, "--point", "--reason", "audit")).toMatchObject({ code: 0 });

  const cases = [
    [["--pinned"], [old1, old2]],
    [["--series", "manual"], [manual]],
    [
      ["--node", "cp-2"],
      [old2, new2],
    ],
    [
      ["--since", "12h", "--series", "scheduled"],
      [new1, new2],
    ],
    [["--before", "12h", "--node", "cp-1"], [old1]],
  ];
  const [all, text, ...lists] = await Promise.all([
    host.run("list", "--all"),
    host.text(["list"]),
    ...cases.map(([flags]) => host.run("list", ...flags)),
  ]);
  expect(lists.map(({ snapshots }) => snapshots.map(({ name }) => name))).toEqual(cases.map(([, names]) => names));
  expect(text.stdout).toMatch(/pinned \(audit\).*Passed over 2 files/s);
  expect(all.passedOver.files).toMatchObject([
    { destination: "s3", location: `${s3.url}/notes.txt` },
    { destination: "nas", location: `${nas.url}/README` },
  ]);
});

test("a mistake in a destination's settings or URL is named for what it is", async () => {
  const { world, host, places, s3, nas } = await start();
  const name = await saveOn(host);
  const link = join(world.folder("links"), "nas");
  symlinkSync(nas.path, link);
  const withPath = (path) => nodeWith(world, places, { destinations: { more: { type: "directory", path } } });
  const [wrongKey, linked, onFile, byUrl, removed, filtered] = await Promise.all([
    nodeWith(world, { s3: { ...s3.settings, secretKey: "not-the-secret" } }).run("pin", name),
    withPath(link).run("doctor"),
    withPath(join(nas.path, name)).run("list"),
    host.run("list", `${nas.url}/gone`),
    host.run("copy", "--from", "old", "--to", "nas"),
    host.text(["list", "--series", "none"]),
  ]);
  expect(wrongKey.results).toMatchObject([{ remedy: expect.stringContaining("s3.secretKey") }]);
  expect(linked.checks.filter(({ status }) => status === "failed")).toMatchObject([
    { message: expect.stringContaining("are the same folder") },
  ]);
  expect(onFile.warnings).toMatchObject([
    { message: expect.stringMatching(/cannot list the files .* it is not a directory/) },
  ]);
  expect(byUrl.error.remedy).toBe("Mount the share, or correct the URL.");
  expect(removed.error.remedy).toContain("add it under `destinations`");
  expect(filtered.stdout).toBe("No snapshots match, of 1.\n");
});
