import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Host, makeAgeKey, merge, QUIET, restoreWithStockTools, startEtcd, startMinio } from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const MARKER = "a-secret-that-must-not-reach-the-disk";

async function makeKey(world) {
  const { file, recipient } = await makeAgeKey(world);
  return { file, recipient, secret: /AGE-SECRET-KEY-1(\w+)/.exec(readFileSync(file, "utf8")) };
}

const servers = sharedServers({
  minio: startMinio,
  keys: (world) => Promise.all([makeKey(world), makeKey(world)]),
  async member(world) {
    const [member] = await startEtcd(world);
    await member.fill(5);
    await world.must("etcdctl", ["--endpoints", member.endpoint, "put", "/secret", MARKER]);
    return member;
  },
});

const hostFor = (world, settings) =>
  new Host(world, merge(QUIET, { node: "cp-1", etcd: { endpoint: servers.member.endpoint }, ...settings }));

test.each([
  { compression: "zstd", suffix: ".zst.age" },
  { compression: "zip", suffix: ".zip.age" },
  { compression: "none", suffix: ".age" },
])("either of two recipients restores a $suffix snapshot with stock tools", async ({ compression, suffix }) => {
  const world = testWorld();
  const recipients = servers.keys.map((key) => key.recipient);
  const host = hostFor(world, { snapshot: { compression }, encryption: { recipients } });
  expect(await host.run("save")).toMatchObject({ code: 0 });
  const [name] = host.files();
  expect(name.replace(/^on-demand-cp-1-\d+/, "")).toBe(suffix);

  const files = readdirSync(host.settings.stateDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  expect(files.filter((path) => readFileSync(path).includes(MARKER))).toEqual([]);
  const stored = readFileSync(join(host.snapshotDir, name));
  const manifest = JSON.parse(
    readFileSync(
      files.find((path) => path.endsWith("manifest.json")),
      "utf8",
    ),
  );
  expect(manifest).toMatchObject({ encrypted: true, compression, size: stored.length, sha256: hash("sha256", stored) });

  for (const key of servers.keys) {
    const decrypted = join(world.folder("decrypted"), name.replace(/\.age$/, ""));
    await world.must("age", ["-d", "-i", key.file, "-o", decrypted, join(host.snapshotDir, name)]);
    expect((await restoreWithStockTools(world, decrypted)).revision).toBe(manifest.etcd.revision);
    if (compression === "none") expect(readFileSync(decrypted).includes(MARKER)).toBe(true);
  }
});

test.each([
  {
    mistake: "a secret key as a recipient",
    words: "never a secret key",
    encryption: (key) => ({ recipients: [key.secret[0], key.recipient] }),
  },
  {
    mistake: "a recipient cut short",
    words: "whole age public keys",
    encryption: (key) => ({ recipients: [key.recipient.slice(0, -1)] }),
  },
  {
    mistake: "a secret key as the identity file",
    words: "must name a file",
    encryption: (key) => ({ identityFile: key.secret[0] }),
  },
])("$mistake is refused by file and line, and no secret is shown", async ({ words, encryption }) => {
  const [key] = servers.keys;
  const host = hostFor(testWorld(), { encryption: encryption(key) });
  const { code, stdout, stderr } = await host.text(["save"]);
  expect(code).not.toBe(0);
  expect(stderr).toMatch(new RegExp(`config\\.yaml:\\d+.*${words}`));
  expect(stdout + stderr).not.toContain(key.secret[1].slice(0, 10));
  expect(host.files()).toEqual([]);
});

test("a file that waited from before encryption was set up leaves the node encrypted", async () => {
  const world = testWorld();
  const [key] = servers.keys;
  const bucket = servers.minio.bucketNamed("made-later");
  const host = hostFor(world, { s3: bucket.settings, snapshot: { compression: "none" } });
  const { results } = await host.run("save");
  expect(results).toMatchObject([{ outcome: "local-only" }]);

  await bucket.create();
  host.configure({ encryption: { recipients: [key.recipient], identityFile: key.file } });
  expect(await host.run("save")).toMatchObject({ code: 0 });
  const stored = await bucket.snapshots();
  expect(stored).toEqual([`${results[0].snapshot}.age`, expect.stringMatching(/\.age$/)]);
  for (const name of stored) {
    expect(readFileSync(await bucket.download(name)).includes(MARKER)).toBe(false);
    expect(await host.run("verify", `s3://${bucket.name}/${name}`)).toMatchObject({ ok: true });
  }
});
