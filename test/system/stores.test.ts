// One suite for every store, and then the ways in which stores are reached and configured.
import { createHash, hash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { changeSnapshots } from "@etcdward/backups";
import { loadConfig, variableOf } from "@etcdward/config";
import { Destination, scanFolder, uploadSnapshot } from "@etcdward/store";
import { describe, expect, test } from "vitest";
import {
  listen,
  makeCertificates,
  manifestOf,
  s3Error,
  startMinio,
  startS3Proxy,
  startSeaweed,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({
  MinIO: (world) =>
    startMinio(world, {
      env: { MINIO_DOMAIN: "s3.test", MINIO_KMS_SECRET_KEY: `key:${Buffer.alloc(32, 1).toString("base64")}` },
    }),
  SeaweedFS: startSeaweed,
});
const { signal } = new AbortController();
const [SMALL, LARGE] = [1000, 9_000_000];
const hooks = { onProgress() {}, async afterManifest() {}, async onOpen() {}, async onClosed() {}, mayBeSent: true };

async function open(world, settings) {
  const env = Object.fromEntries(
    Object.entries({ folder: "a b/é+", ...settings }).map(([key, value]) => [variableOf(`s3.${key}`), value]),
  );
  const { config } = await loadConfig({ file: null, env: { ...env, ETCDWARD_CLUSTER: "test" } });
  const folder = new Destination(config.destinations[0]);
  world.defer(() => folder[Symbol.dispose]());
  const upload = (size, { atMs = 1.7e12 + size * 1000, content = "a", damage = false } = {}) => {
    const bytes = createHash("shake256", { outputLength: size }).update(content).digest();
    const manifest = { ...manifestOf({ atMs, node: "n (1)+é" }), size, sha256: hash("sha256", bytes) };
    if (damage) bytes[size - 1] ^= 1;
    writeFileSync(join(world.dir, "file"), bytes);
    return uploadSnapshot(folder, { ...manifest, path: join(world.dir, "file"), manifest }, hooks, signal).then(
      (outcome) => ({
        outcome,
        ...manifest,
      }),
    );
  };
  const change = async (action, name) => {
    const disks = { copies: async () => [], change: async () => [] };
    const places = { config, destinations: [folder], disks, history: { async add() {} }, async publish() {} };
    return (await changeSnapshots(places, { action, names: [name], by: "test", dryRun: false }, signal)).results[0]
      .outcome;
  };
  const copies = async () => [...(await scanFolder(folder, () => undefined, signal)).copies.values()];
  return { folder, upload, change, copies };
}

describe.each(["MinIO", "SeaweedFS"])("on %s", (kind) => {
  const start = async (input) => {
    const bucket = await servers[kind].newBucket(undefined, input);
    return { bucket, ...(await open(testWorld(), bucket.settings)) };
  };

  test.each([SMALL, LARGE])(
    "%d bytes are stored whole, once, and never overwritten or stored damaged",
    async (size) => {
      const { bucket, folder, upload, copies } = await start();
      const { name, sha256 } = await upload(size);
      expect(await upload(size)).toMatchObject({ outcome: "present" });
      await expect(upload(size, { content: "b" })).rejects.toMatchObject({ reason: "NameTaken" });
      await expect(upload(size, { atMs: 1.6e12, damage: true })).rejects.toMatchObject({ reason: "LocalCopyDamaged" });
      expect(
        await folder.store.putIfAbsent(folder.keyOf(name), Buffer.from("x"), { contentType: "text/plain" }, signal),
      ).toBe(false);
      expect(hash("sha256", readFileSync(await bucket.download(folder.keyOf(name))))).toBe(sha256);
      expect(await copies()).toMatchObject([{ name, size, manifest: { sha256 } }]);
      expect((await bucket.send("ListMultipartUploads")).Uploads ?? []).toEqual([]);
    },
  );

  test("a listing follows every page, pins hold off deletes, and a tombstone stops an upload", async () => {
    const { folder, upload, change, copies } = await start();
    const names = [];
    for (const size of [1, 2, 3, 4, 5]) names.push((await upload(size)).name);
    const pages = await Array.fromAsync(folder.store.list(folder.prefix, signal, { pageSize: 2 }));
    expect(pages.flat().map(({ key }) => key)).toEqual(names.map(folder.keyOf));
    const outcomes = [];
    for (const action of ["pin", "delete", "unpin", "delete", "delete", "pin"])
      outcomes.push(await change(action, names[0]));
    expect(outcomes).toEqual(["pinned", "refused", "unpinned", "deleted", "not-found", "not-found"]);
    expect(await upload(1)).toMatchObject({ outcome: "withdrawn" });
    expect((await copies()).map(({ name }) => name).sort()).toEqual(names.slice(1));
  });

  test("a bucket under Object Lock takes uploads, and refuses deletes", async () => {
    const { bucket, upload, change, copies } = await start({ ObjectLockEnabledForBucket: true });
    await bucket.send("PutObjectLockConfiguration", {
      ObjectLockConfiguration: {
        ObjectLockEnabled: "Enabled",
        Rule: { DefaultRetention: { Mode: "COMPLIANCE", Days: 1 } },
      },
    });
    for (const size of [SMALL, LARGE]) expect(await change("delete", (await upload(size)).name)).toBe("refused");
    expect(await copies()).toHaveLength(2);
  });

  test("the check names each fault, and creates no bucket", async () => {
    const { bucket, folder } = await start();
    const reasonFor = async (changes) =>
      (await open(testWorld(), { ...bucket.settings, ...changes })).folder
        .check(signal)
        .catch((error) => [error.reason, error.retryable]);
    expect(await reasonFor({ bucket: "missing" })).toEqual(["NoSuchBucket", false]);
    expect(await reasonFor({ accessKey: "wrong" })).toEqual(["InvalidAccessKeyId", false]);
    expect(await reasonFor({ secretKey: "wrong" })).toEqual(["SignatureDoesNotMatch", false]);
    expect(
      (await Array.fromAsync(folder.store.tryPermissions(folder.prefix, "cp-1", signal))).map(({ error }) => error),
    ).toEqual(Array(6).fill(undefined));
    expect(await bucket.keys()).toEqual([]);
  });
});

test("an old store works: no checksum headers, conditional writes or version 2 listings, and a digest on every write", async () => {
  const world = testWorld();
  const [bucket, proxy] = [await servers.MinIO.newBucket(), await startS3Proxy(world, servers.MinIO)];
  proxy.fault = ({ method, headers, query }) => {
    const isNew =
      Object.keys(headers).some((name) => /checksum|x-amz-trailer|if-none-match/.test(name)) || query.has("list-type");
    if (isNew) return s3Error(501, "NotImplemented");
    return method === "PUT" && !headers["content-md5"] ? s3Error(400, "InvalidRequest") : undefined;
  };
  const { upload, copies } = await open(world, { ...bucket.settings, endpoint: proxy.endpoint });
  for (const size of [LARGE, SMALL]) await upload(size);
  await expect(upload(SMALL, { content: "b" })).rejects.toMatchObject({ reason: "NameTaken" });
  expect(await copies()).toHaveLength(2);
});

test("virtual-host addressing works, through an HTTP proxy", async () => {
  const world = testWorld();
  const [bucket, proxy] = [await servers.MinIO.newBucket(), await startS3Proxy(world, servers.MinIO)];
  // Only the proxy knows this name.
  const { upload } = await open(world, {
    ...bucket.settings,
    endpoint: "http://s3.test",
    addressing: "virtual-host",
    proxy: proxy.endpoint,
  });
  await upload(SMALL);
  expect([new Set(proxy.calls.map(({ headers }) => headers.host)), (await bucket.snapshots()).length]).toEqual([
    new Set([`${bucket.name}.s3.test`]),
    1,
  ]);
});

test("a private CA works, through a tunnelling proxy that wants a password", async () => {
  const world = testWorld();
  const certificates = await makeCertificates(world);
  const store = await startMinio(world, { certificates });
  const bucket = await store.newBucket();
  const tunnel = createServer().on("connect", ({ headers }, client) => {
    if (headers["proxy-authorization"] !== `Basic ${btoa("u:right")}`)
      return client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    const upstream = connect(Number(new URL(store.endpoint).port), "127.0.0.1");
    return client
      .on("error", () => {})
      .pipe(upstream.on("error", () => {}))
      .pipe(client);
  });
  const address = await listen(world, tunnel);
  const through = (password) =>
    open(world, {
      ...bucket.settings,
      caFile: certificates.files.caFile,
      proxy: address.replace("//", `//u:${password}@`),
    });
  await (await through("right")).upload(LARGE);
  expect(await bucket.snapshots()).toHaveLength(1);
  await expect((await through("hunter2")).folder.check(signal)).rejects.toMatchObject({
    reason: "ProxyRefused",
    message: expect.not.stringContaining("hunter2"),
  });
});

test("server-side encryption covers everything, and the storage class only the snapshot", async () => {
  const bucket = await servers.MinIO.newBucket();
  const { folder, upload } = await open(testWorld(), {
    ...bucket.settings,
    kmsKeyId: "key",
    storageClass: "REDUCED_REDUNDANCY",
  });
  for (const size of [SMALL, LARGE]) {
    const { name } = await upload(size);
    const heads = await Promise.all(
      [folder.keyOf(name), folder.sidecarKey(name, "manifest")].map((Key) => bucket.send("HeadObject", { Key })),
    );
    expect(heads.map((head) => [head.ServerSideEncryption, head.StorageClass])).toEqual([
      ["aws:kms", "REDUCED_REDUNDANCY"],
      ["aws:kms", undefined],
    ]);
  }
});
