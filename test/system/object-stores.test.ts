// One contract for every backend, and then what is particular to each.
import { execFileSync } from "node:child_process";
import {
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { getCACertificates, setDefaultCACertificates } from "node:tls";
import { inspect } from "node:util";
import { loadConfig, variableOf } from "@etcdward/config";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { diagnose } from "../../packages/store/src/backends/directory/diagnosis.ts";
import { FileQueue } from "../../packages/store/src/backends/directory/file-queue.ts";
import { openStore } from "../../packages/store/src/backends/open.ts";
import {
  listen,
  makeCertificates,
  s3Error,
  STALL,
  startAzurite,
  startMinio,
  startS3Proxy,
  until,
} from "../harness/index.ts";
import { bytesOf, contentOf, LARGE, listed, storeContract, uploadOf } from "../harness/store-contract.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ minio: startMinio, azurite: startAzurite });
const { signal } = new AbortController();
const [BODY, TEXT] = [Buffer.from("text"), { contentType: "text/plain" }];
const OUTAGE = { reason: "StoreUnreachable", retryable: true };

async function open(settings) {
  const env = Object.fromEntries(
    Object.entries(settings)
      .filter(([, value]) => value)
      .map(([key, value]) => [variableOf(`destinations.far.${key}`), value]),
  );
  const store = openStore((await loadConfig({ file: null, env })).config.destinations[0]);
  testWorld().defer(() => store[Symbol.dispose]());
  return store;
}

async function behindProxy(fault = (_call) => undefined) {
  const [bucket, proxy] = [await servers.minio.newBucket(), await startS3Proxy(testWorld(), servers.minio)];
  proxy.fault = fault;
  return { bucket, proxy, store: await open({ type: "s3", ...bucket.settings, endpoint: proxy.endpoint }) };
}

describe("MinIO", () => storeContract(async () => open({ type: "s3", ...(await servers.minio.newBucket()).settings })));
describe("a directory", () =>
  storeContract(() => open({ type: "directory", path: testWorld().folder("share") }), { keepsLabels: false }));

describe("a store that ignores If-None-Match, and sends no request id", () =>
  storeContract(
    async () => {
      const { bucket, store } = await behindProxy(async (call) => {
        // The signature covers the header, so that goes too, and the bucket is open to all.
        if (call.headers["if-none-match"])
          for (const name of ["if-none-match", "authorization"]) delete call.headers[name];
        const answer = await call.forward();
        for (const name of ["x-amz-request-id", "x-amz-id-2"]) delete answer.headers[name];
        return answer;
      });
      const Statement = [
        { Effect: "Allow", Principal: "*", Action: "s3:*", Resource: `arn:aws:s3:::${bucket.name}/*` },
      ];
      await bucket.send("PutBucketPolicy", { Policy: JSON.stringify({ Version: "2012-10-17", Statement }) });
      return store;
    },
    { isAtomic: false },
  ));

describe("Azurite", () => storeContract(async () => open((await servers.azurite.newContainer()).settings)));

/** Every call that reaches the storage, on an object named `key`. */
const callsOf = (store, object) => ({
  list: () => listed(store),
  head: () => store.head("key", signal),
  readText: () => store.readText("key", 100, signal),
  readFrom: () => contentOf(store, object),
  put: () => store.put("a/b", BODY, TEXT, signal),
  putIfAbsent: () => store.putIfAbsent("new", BODY, TEXT, signal),
  create: () => store.create("new", uploadOf(BODY), signal),
  remove: () => store.remove("key", signal),
});

async function expectAllToFail(calls, failure) {
  for (const [name, call] of Object.entries(calls)) await expect(call(), name).rejects.toMatchObject(failure);
}

async function azureBehindProxy(settings = {}) {
  const container = await servers.azurite.newContainer();
  const proxy = await startS3Proxy(testWorld(), servers.azurite);
  // Without the account's path, which an address like this one implies.
  return { container, proxy, store: await open({ ...container.settings, endpoint: proxy.endpoint, ...settings }) };
}

const NGINX = { etag: '"65f1a2b3-264"', "last-modified": "Wed, 13 Mar 2024 12:00:00 GMT" };
const PAGES = [
  { status: 200, body: "<html><body>Back soon</body></html>", headers: { "content-type": "text/html", ...NGINX } },
  { status: 200, body: "<!DOCTYPE html><p>Sign in" },
  { status: 200, body: "OK", headers: { "content-type": "text/plain" } },
  { status: 200, body: '{"ok":true}', headers: { "content-type": "application/json", ...NGINX } },
  { status: 200, body: "" },
  { status: 200, body: "", headers: NGINX },
  { status: 302, body: "", headers: { location: "/login" } },
  { status: 403, body: "<html><body>Forbidden</body></html>" },
  { status: 404, body: "<html><body>Not Found</body></html>", headers: { "content-type": "text/html" } },
  { status: 404, body: "404 page not found" },
  { status: 404, body: "" },
  { status: 412, body: "" },
];

describe("a gateway's page is an outage", () => {
  test.each([
    ["S3", behindProxy],
    ["Azure", azureBehindProxy],
  ])("in answer to any call to %s", async (_name, start) => {
    const { proxy, store } = await start();
    await store.put("key", BODY, TEXT, signal);
    const calls = callsOf(store, await store.head("key", signal));
    for (const page of PAGES) {
      proxy.fault = () => page;
      await expectAllToFail(calls, OUTAGE);
    }
  });

  test.each([
    ["a small write", 10, ({ method }) => method === "PUT"],
    ["an upload's start", LARGE, ({ query }) => query.has("uploads")],
    ["a part", LARGE, ({ query }) => query.get("partNumber") === "2"],
    ["an upload's end", LARGE, ({ method, query }) => method === "POST" && query.has("uploadId")],
  ])("in answer to %s alone", async (_name, size, isHit) => {
    const { bucket, proxy, store } = await behindProxy();
    const bytes = bytesOf(size);
    for (const page of [PAGES[0], PAGES[3], PAGES[5], PAGES.at(-1)]) {
      proxy.fault = (call) => (isHit(call) ? page : undefined);
      // The SDK takes an empty answer to an upload's end for a 503.
      await expect(store.create("file", uploadOf(bytes), signal)).rejects.toMatchObject({
        ...OUTAGE,
        reason: expect.stringMatching(/^StoreUn(reachable|available)$/),
      });
    }
    expect(await bucket.keys()).toEqual([]);
  });

  test("in answer to the clearing of leftovers", async () => {
    const { proxy, store } = await behindProxy();
    for (const page of PAGES) {
      proxy.fault = () => page;
      for (const id of [undefined, "id"])
        await expect(store.abortLeftovers("key", id, signal)).rejects.toMatchObject(OUTAGE);
    }
  });
});

/** Leaves an upload as a crash would, just before its end. Gives its id. */
async function crashedUpload(store, key) {
  const reached = Promise.withResolvers();
  const upload = uploadOf(bytesOf(LARGE), { isStillWanted: () => (reached.resolve(), STALL) });
  await Promise.race([store.create(key, upload, signal), reached.promise]);
  return upload.events.at(-1).open;
}

describe("S3", () => {
  test("a store that refuses If-None-Match is not overwritten either, and the trials say so", async () => {
    const { store } = await behindProxy(({ headers }) => headers["if-none-match"] && s3Error(501, "NotImplemented"));
    const write = (text) => store.putIfAbsent("key", Buffer.from(text), TEXT, signal);
    expect([await write("first"), await write("second")]).toEqual([true, false]);
    expect(await store.create("key", uploadOf(bytesOf(LARGE)), signal)).toBe("exists");
    expect(await store.readText("key", 9, signal)).toMatchObject({ text: "first" });
    const trials = await Array.fromAsync(store.tryPermissions("", "cp-1", signal));
    expect(trials.flatMap(({ error }) => error?.reason ?? [])).toEqual(["NoConditionalWrites"]);
  });

  test("leftovers are cleared by their id or their key, and no others", async () => {
    const { bucket, store } = await behindProxy();
    const ids = [await crashedUpload(store, "a"), await crashedUpload(store, "a"), await crashedUpload(store, "ab")];
    const left = async (Prefix) => (await bucket.send("ListMultipartUploads", { Prefix })).Uploads?.length ?? 0;
    await store.abortLeftovers("a", ids[0], signal);
    expect(await left("a")).toBe(1);
    await store.abortLeftovers("a", undefined, signal);
    expect([await left("a"), await left("ab")]).toEqual([0, 1]);
  });

  test.each([
    { storageClass: "GLACIER", restore: undefined, archived: true },
    { storageClass: "DEEP_ARCHIVE", restore: "ongoing", archived: true },
    { storageClass: "GLACIER", restore: "done", archived: undefined },
    { storageClass: "GLACIER_IR", restore: undefined, archived: undefined },
  ])("$storageClass with restore $restore is archived: $archived", async ({ storageClass, restore, archived }) => {
    const { bucket, proxy, store } = await behindProxy();
    await bucket.put("key", "text");
    const isOngoing = restore === "ongoing";
    const expiry = isOngoing ? "" : "<RestoreExpiryDate>2099-01-01T00:00:00.000Z</RestoreExpiryDate>";
    const status = `<RestoreStatus><IsRestoreInProgress>${isOngoing}</IsRestoreInProgress>${expiry}</RestoreStatus>`;
    proxy.fault = async (call) => {
      const { headers, body } = await call.forward();
      const shown = restore && call.headers["x-amz-optional-object-attributes"] ? status : "";
      return {
        status: 200,
        headers: {
          ...headers,
          "x-amz-storage-class": storageClass,
          ...(restore && { "x-amz-restore": `ongoing-request="${isOngoing}"` }),
        },
        body: String(body).replace("STANDARD</StorageClass>", `${storageClass}</StorageClass>${shown}`),
      };
    };
    const seen = [...(await listed(store)), await store.head("key", signal)];
    expect(seen.map((object) => object.archived)).toEqual([archived, archived]);
  });

  test("reading an archived object has its own reason, and remedies name the destination's settings", async () => {
    const { bucket, proxy, store } = await behindProxy();
    await bucket.put("key", "text");
    const { readText, readFrom } = callsOf(store, await store.head("key", signal));
    proxy.fault = () => s3Error(403, "InvalidObjectState");
    await expectAllToFail(
      { readText, readFrom },
      { reason: "Archived", remedy: expect.stringContaining("restore-object") },
    );
    await expect(listed(await open({ type: "s3", ...bucket.settings, bucket: "missing" }))).rejects.toMatchObject({
      message: expect.stringContaining("(destinations.far)"),
      remedy: "Correct destinations.far.bucket, or create the bucket.",
    });
  });
});

describe("the directory", () => {
  const start = async () => {
    const path = testWorld().folder("share");
    return { path, store: await open({ type: "directory", path }) };
  };

  test("is an outage while it is missing, and is never created", async () => {
    const { path, store } = await start();
    await store.put("key", BODY, TEXT, signal);
    const calls = {
      ...callsOf(store, await store.head("key", signal)),
      listBelow: () => listed(store, ".metadata/"),
      abortLeftovers: () => store.abortLeftovers("key", undefined, signal),
    };
    const missing = { ...OUTAGE, message: expect.stringContaining("does not exist, and is never created") };
    renameSync(path, `${path}.away`);
    await expectAllToFail(calls, missing);
    expect(existsSync(path)).toBe(false);
    renameSync(`${path}.away`, path);
    expect(await calls.readText()).toMatchObject({ text: "text" });

    const upload = uploadOf(BODY, { atEnd: () => renameSync(path, `${path}.away`) });
    await expect(store.create("file", upload, signal)).rejects.toMatchObject(missing);
    expect([existsSync(path), upload.events.includes("closed")]).toEqual([false, false]);
  });

  test("holds private files, dated by their mtime, and no key leads out of it", async () => {
    const { path, store } = await start();
    await store.create(".metadata/file", uploadOf(BODY), signal);
    expect([".metadata", ".metadata/file"].map((name) => statSync(join(path, name)).mode & 0o777)).toEqual([
      0o700, 0o600,
    ]);
    utimesSync(join(path, ".metadata/file"), 1e9, 1e9);
    expect(await listed(store, ".metadata/")).toMatchObject([{ storedAtMs: 1e12 }]);
    for (const key of ["../file", "a/../../file", "/file", "", "a\0b"])
      await expect(store.put(key, BODY, TEXT, signal)).rejects.toMatchObject({ reason: "StoreRefused" });
    await expect(listed(store, "../")).rejects.toMatchObject({ reason: "StoreRefused" });
  });

  test("passes over what is no file", async () => {
    const { path, store } = await start();
    execFileSync("mkfifo", [join(path, "pipe")]);
    mkdirSync(join(path, "folder"));
    const read = await Promise.all(["pipe", "folder"].map((key) => store.readText(key, 9, signal)));
    expect([await listed(store), read]).toEqual([[], [undefined, undefined]]);
  });

  test("hides leftovers, and clears them by their id or their key", async () => {
    const { path, store } = await start();
    const ids = [await crashedUpload(store, "a"), await crashedUpload(store, "a"), await crashedUpload(store, "ab")];
    expect([await listed(store), readdirSync(path).length]).toEqual([[], 3]);
    await store.abortLeftovers("a", ids[0], signal);
    expect(readdirSync(path)).toHaveLength(2);
    await store.abortLeftovers("a", undefined, signal);
    expect(readdirSync(path)).toEqual([expect.stringContaining(ids[2])]);
  });

  test.each([
    ["EACCES", "AccessDenied", "/mnt/nas"],
    ["EROFS", "AccessDenied", "/mnt/nas"],
    ["ENOSPC", "StoreFull", "destinations.nas.retention"],
    ["ESTALE", "StoreUnavailable", "destinations.nas.path"],
  ])("reports %s as %s", (code, reason, named) => {
    const error = Object.assign(new Error(code), { code });
    expect(diagnose(error, { path: "/mnt/nas", section: "destinations.nas" }, "write")).toMatchObject({
      reason,
      remedy: expect.stringContaining(named),
    });
  });

  test("a hung operation fails all that wait, holds one thread, and is got over", async () => {
    // Opening a pipe that has no writer blocks a thread, as a dead mount does.
    const pipe = join(testWorld().dir, "pipe");
    execFileSync("mkfifo", [pipe]);
    const queue = new FileQueue(200, () => new Error("stalled"));
    const calls = await Promise.allSettled(Array.from({ length: 8 }, () => queue.run(() => readFile(pipe), signal)));
    expect(calls.map(({ reason }) => reason.message)).toEqual(Array(8).fill("stalled"));
    await expect(queue.run(async () => "free", signal)).rejects.toThrow("stalled");
    expect(await listed((await start()).store)).toEqual([]);
    closeSync(openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK));
    await expect.poll(() => queue.run(async () => "free", signal)).toBe("free");
  });
});

describe("Azure", () => {
  test("a missing container is not a missing blob", async () => {
    const store = await open(servers.azurite.containerNamed("missing").settings);
    await expectAllToFail(callsOf(store, { key: "key", size: 1, etag: '"1"' }), {
      reason: "NoSuchBucket",
      remedy: expect.stringContaining("destinations.far.container"),
    });
  });

  test("a key and a SAS are read again when their file changes, and appear in no error", async () => {
    const container = await servers.azurite.newContainer();
    const { accountKey, ...settings } = container.settings;
    const file = join(testWorld().dir, "secret");
    const [reading, all] = [await container.sas("rl"), await container.sas("rwdl")];
    for (const [setting, wrong, right] of [
      ["accountKeyFile", btoa("another key"), accountKey],
      ["sasTokenFile", reading, all],
      ["sasTokenFile", reading.slice(1), all.slice(1)],
    ]) {
      writeFileSync(file, wrong);
      const store = await open({ ...settings, [setting]: file });
      const error = await store.put("key", BODY, TEXT, signal).catch((thrown) => thrown);
      expect(error).toMatchObject({ reason: "AccessDenied", remedy: expect.stringContaining(setting.slice(0, -4)) });
      expect(inspect(error, { depth: 20, showHidden: true })).not.toContain(/sig=([^&]+)/.exec(wrong)?.[1] ?? wrong);
      writeFileSync(file, right);
      expect(await store.create("key", uploadOf(BODY), signal)).toBe("created");
      await store.remove("key", signal);
    }
  });

  test("an archived blob is marked, and reading it has its own reason", async () => {
    const { container, store } = await azureBehindProxy();
    await container.put("key", "text");
    await container.client.getBlobClient("key").setAccessTier("Archive");
    const seen = [...(await listed(store)), await store.head("key", signal)];
    expect(seen).toMatchObject([{ archived: true }, { archived: true }]);
    await expect(contentOf(store, seen[0])).rejects.toMatchObject({ reason: "Archived" });
  });

  // Azurite has no immutability, so these are the headers that Azure documents.
  test.each([
    [{ "x-ms-immutability-policy-until-date": "Thu, 01 Jan 2099 00:00:00 GMT" }, Date.UTC(2099, 0)],
    [{ "x-ms-legal-hold": "true" }, Infinity],
  ])("%o is a lock", async (headers, lockedUntilMs) => {
    const { container, proxy, store } = await azureBehindProxy();
    await container.put("key", "text");
    proxy.fault = async (call) => ({ status: 200, headers: { ...(await call.forward()).headers, ...headers } });
    expect(await store.head("key", signal)).toMatchObject({ lockedUntilMs });
  });

  test("silence is a timeout, before an answer or within it, and a cut download may be retried", async () => {
    let answer;
    const server = createServer((_request, response) => answer(response));
    const { settings } = servers.azurite.containerNamed("any");
    const store = await open({ ...settings, endpoint: await listen(testWorld(), server), idleTimeout: "200ms" });
    const begin = (response) => response.writeHead(200, { "x-ms-request-id": "1", etag: '"1"', "content-length": 9 });
    const timeout = { reason: "StoreTimeout", remedy: expect.stringContaining("destinations.far.idleTimeout") };
    for (const [behaviour, failure] of [
      [() => {}, timeout],
      [(response) => begin(response).write("half"), timeout],
      [(response) => begin(response).write("half", () => response.destroy()), OUTAGE],
    ]) {
      answer = behaviour;
      await expect(store.readText("key", 100, signal)).rejects.toMatchObject(failure);
    }
  });

  test("a managed identity's token is asked for by its client id, and sent only over TLS", async () => {
    const world = testWorld();
    const certificates = await makeCertificates(world);
    const { settings } = await (await startAzurite(world, { certificates })).newContainer();
    const now = Math.floor(Date.now() / 1000);
    const claims = {
      aud: "https://storage.azure.com",
      iss: "https://sts.windows.net/test/",
      iat: now,
      nbf: now - 60,
      exp: now + 3600,
    };
    const token = `${[{ alg: "none" }, claims].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".")}.`;
    const issuer = createServer((request, response) => {
      const isKnown = new URL(request.url, "http://issuer").searchParams.get("client_id") === "known";
      response.writeHead(isKnown ? 200 : 400, { "content-type": "application/json" });
      response.end(
        JSON.stringify(isKnown ? { access_token: token, expires_on: claims.exp } : { message: "no such identity" }),
      );
    });
    // With these, the SDK asks this server in place of the machine's metadata service.
    vi.stubEnv("IDENTITY_ENDPOINT", await listen(world, issuer)).stubEnv("IDENTITY_HEADER", "test");
    vi.stubEnv("AZURE_FEDERATED_TOKEN_FILE", undefined);
    const trusted = getCACertificates();
    onTestFinished(() => {
      vi.unstubAllEnvs();
      setDefaultCACertificates(trusted);
    });
    const write = async (changes) =>
      (await open({ ...settings, accountKey: undefined, ...changes })).putIfAbsent("key", BODY, TEXT, signal);

    await expect(write({ clientId: "known" })).rejects.toMatchObject({ reason: "BadCertificate" });
    setDefaultCACertificates([readFileSync(certificates.files.caFile, "utf8")]);
    expect(await write({ clientId: "known" })).toBe(true);
    await expect(write({ clientId: "other" })).rejects.toMatchObject({ reason: "NoCredentials" });
    await expect(write({ endpoint: servers.azurite.endpoint })).rejects.toMatchObject({ reason: "InvalidConfig" });
  });
});

test("S3: a long run of reads goes on without the SDK, which still gets every answer but a success", async () => {
  const { bucket, proxy, store } = await behindProxy();
  for (const key of ["a/one", "b/two", "b/odd name"]) await bucket.put(key, key);
  const read = async (key) => (await store.readText(key, 100, signal))?.text;
  const wasQuick = () => !proxy.calls.at(-1).query.has("x-id");
  const afterARun = async (key, fault = (_call) => undefined) => {
    proxy.fault = () => undefined;
    await until("a quick read", () => Promise.all(Array.from({ length: 50 }, () => read("a/one"))).then(wasQuick));
    proxy.fault = fault;
    return [await read(key), wasQuick()];
  };
  // MinIO checks the signature. A pause of the machine may end the run, so that one is tried until it holds.
  await expect.poll(() => afterARun("b/two")).toEqual(["b/two", true]);
  expect(await afterARun("b/odd name")).toEqual(["b/odd name", false]);
  expect(await afterARun("b/none")).toEqual([undefined, false]);
  await expect(afterARun("b/two", () => s3Error(403, "AccessDenied"))).rejects.toMatchObject({
    reason: "AccessDenied",
  });
  const page = { status: 200, headers: { "content-type": "text/html" }, body: "<html>" };
  await expect(afterARun("b/two", () => page)).rejects.toMatchObject(OUTAGE);
});
