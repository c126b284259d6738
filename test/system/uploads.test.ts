import { renameSync, writeFileSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import {
  Host,
  KEYS,
  listen,
  merge,
  QUIET,
  s3Error,
  STALL,
  startEtcd,
  startEtcdProxy,
  startMinio,
  startS3Proxy,
  until,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const filled = (megabytes) => async (world) => {
  const [member] = await startEtcd(world);
  await member.fill(megabytes);
  return member;
};
const servers = sharedServers({ store: startMinio, small: filled(2), large: filled(10) });

async function start(settings = {}, bucket = undefined) {
  const world = testWorld();
  bucket ??= await servers.store.newBucket();
  const proxy = await startS3Proxy(world, servers.store);
  const base = {
    node: "cp-1",
    etcd: { endpoint: servers.small.endpoint },
    s3: { ...bucket.settings, endpoint: proxy.endpoint },
  };
  return { world, bucket, proxy, host: new Host(world, merge(QUIET, base, settings)) };
}

test("twelve saves into a missing bucket make one snapshot, which is retried, given up, and uploaded once it can be", async () => {
  const { host, bucket } = await start({ upload: { retryInterval: "1s" } }, servers.store.bucketNamed("mistyped"));
  const standalone = await host.serve("standalone");
  const answers = [];
  for (let burst = 0; burst < 3; burst++)
    answers.push(...(await Promise.all([1, 2, 3, 4].map(() => host.run("save")))));
  const [file, ...others] = host.files();
  expect(others).toEqual([]);
  expect(answers.map(({ code, results }) => `${code} ${results[0].outcome}`).sort()).toEqual([
    ...Array(11).fill("1 throttled"),
    "3 local-only",
  ]);
  for (const { stderr } of answers) expect(stderr).toContain('bucket "mistyped"');
  expect(answers.at(-1).stderr).toMatch(new RegExp(`${file}.*--force`));

  await until("it to give up", async () => (await host.events("upload.abandoned")).length);
  expect(standalone.logs().filter(({ level, service }) => level === "error" && service === "agent")).toMatchObject([
    { reason: "NoSuchBucket" },
  ]);
  await bucket.create();
  await expect.poll(() => bucket.snapshots()).toEqual([file]);
  expect((await host.events("upload")).map(({ type, data }) => `${type.split(".").at(-1)} ${data.attempts}`)).toEqual([
    "failed 1",
    "failed 2",
    "failed 3",
    "abandoned 3",
  ]);
});

test("a store that lists but refuses writes throttles too; --force and other series get through; the backlog drains newest first", async () => {
  const { host, proxy, bucket } = await start();
  proxy.fault = ({ method }) => (method === "PUT" ? s3Error(403, "AccessDenied") : undefined);
  const save = async (...args) => (await host.run("save", ...args)).results[0].outcome;
  expect((await Promise.all([save(), save(), save()])).sort()).toEqual(["local-only", "throttled", "throttled"]);
  expect([await save("--force"), await save("--series", "other")]).toEqual(["local-only", "local-only"]);

  proxy.fault = () => undefined;
  proxy.calls.length = 0;
  expect(await host.run("save", "--series", "third")).toMatchObject({ code: 0 });
  const order = proxy.calls
    .filter(({ method, isSidecar }) => method === "PUT" && !isSidecar)
    .map(({ path }) => /(\d+)\.zst/.exec(path)[1]);
  expect([order, await bucket.snapshots()]).toEqual([order.toSorted().toReversed(), host.files()]);
});

test("S3 is down and the agent restarts meanwhile: it never gives up, and uploads the same file, with its pin", async () => {
  const { host, proxy, bucket } = await start({ upload: { attempts: 1, retryInterval: "1s" } });
  proxy.fault = () => s3Error(503, "ServiceUnavailable");
  const [{ snapshot }] = (await host.run("save")).results;
  expect(await host.run("pin", snapshot)).toMatchObject({
    code: 3,
    results: [{ outcome: "unreachable" }, { outcome: "pinned" }],
  });
  for (let start = 0; start < 2; start++) {
    const [agent, before] = [await host.serve("agent"), proxy.calls.length];
    await until("retries", () => proxy.calls.length > before + 6);
    expect(await agent.metric('uploads_pending{state="waiting"}')).toBe(1);
    if (start === 0) await agent.stop("SIGKILL");
  }
  proxy.fault = () => undefined;
  await expect
    .poll(() => bucket.keys())
    .toEqual([`.metadata/${snapshot}.manifest.json`, `.metadata/${snapshot}.pin.json`, snapshot]);
  expect(host.files()).toEqual([snapshot]);
});

test("a slow link that needs several idle timeouts completes, and etcd's stream closed long before", async () => {
  const { world, host, bucket } = await start();
  const etcd = await startEtcdProxy(world, servers.small);
  let [relayed, streamEndedAt] = [0, undefined];
  const link = createServer(async (client) => {
    const store = connect(Number(new URL(servers.store.endpoint).port), "127.0.0.1").on("error", () => {});
    store.pipe(client.on("error", () => {}));
    try {
      for await (const chunk of client) {
        store.write(chunk);
        if ((relayed += chunk.length) > 100_000)
          streamEndedAt ??= etcd.calls.find(({ method }) => method === "Snapshot").endedAt ?? "still open";
        await pause(chunk.length / 200);
      }
    } catch {}
    store.destroy();
  });
  host.configure({ etcd: { endpoint: etcd.endpoint }, s3: { endpoint: await listen(world, link), idleTimeout: "3s" } });
  expect(await host.run("save")).toMatchObject({ code: 0 });
  expect([relayed > 2e6 && relayed < 3e6, typeof streamEndedAt, await bucket.snapshots()]).toEqual([
    true,
    "number",
    host.files(),
  ]);
});

test.each([
  { when: "before it answers", stall: () => {} },
  {
    when: "in the middle of its answer",
    stall: (_request, response) => response.writeHead(200, { "content-length": 999 }).write("<ListBucketResult>"),
  },
])("a store that falls silent $when fails the transfer", async ({ stall }) => {
  const { world, host } = await start();
  host.configure({ s3: { endpoint: await listen(world, createHttpServer(stall)), idleTimeout: "500ms" } });
  expect(await host.run("save")).toMatchObject({
    code: 3,
    results: [{ outcome: "local-only", reason: "StoreTimeout" }],
  });
});

test.each(["a part", "the answer to its start"])(
  "an agent killed while waiting for %s aborts its own leftovers later, and no others",
  async (moment) => {
    const { host, proxy, bucket } = await start({
      etcd: { endpoint: servers.large.endpoint },
      snapshot: { schedule: "* * * * * *" },
    });
    const theirs = `scheduled-cp-1-${bucket.name}-1700000000.zst`;
    await bucket.send("CreateMultipartUpload", { Key: theirs });
    // MinIO lists unfinished uploads reliably only by their exact key.
    const openAt = async (Prefix) =>
      ((await bucket.send("ListMultipartUploads", { Prefix })).Uploads ?? []).map(({ Key }) => Key);
    const open = async () => (await Promise.all([theirs, ...host.files()].map(openAt))).flat();
    proxy.fault = (call) => {
      if (moment === "a part") return call.query.has("partNumber") ? STALL : undefined;
      return call.method === "POST" ? call.forward().then(() => STALL) : undefined;
    };
    const agent = await host.serve("agent");
    await until(
      "an upload to open",
      async () =>
        (await open()).length === 2 &&
        (moment !== "a part" || proxy.calls.some(({ query }) => query.has("partNumber"))),
    );
    await agent.stop("SIGKILL");

    proxy.fault = () => undefined;
    await host.configure({ snapshot: { schedule: "off" } }).serve("agent");
    await expect.poll(async () => [await open(), await bucket.snapshots()]).toEqual([[theirs], host.files()]);
  },
);

test.each(["s3.secretKeyFile", "the AWS credentials file"])("swapping %s needs no restart", async (kind) => {
  const { world, host, bucket } = await start({ upload: { retryInterval: "1s" } });
  const path = join(world.dir, "secret");
  const mount = (secret) => {
    writeFileSync(
      `${path}.new`,
      kind === "s3.secretKeyFile"
        ? `${secret}\n`
        : `[default]\naws_access_key_id=${KEYS.accessKey}\naws_secret_access_key=${secret}\n`,
    );
    renameSync(`${path}.new`, path);
  };
  mount("expired-secret");
  world.env.AWS_SHARED_CREDENTIALS_FILE = path;
  host.configure({
    s3:
      kind === "s3.secretKeyFile"
        ? { secretKey: undefined, secretKeyFile: path }
        : { accessKey: undefined, secretKey: undefined },
  });
  await host.serve("standalone");
  expect(await host.run("save")).toMatchObject({ code: 3, results: [{ reason: "SignatureDoesNotMatch" }] });
  mount(KEYS.secretKey);
  await expect.poll(() => bucket.snapshots()).toEqual(host.files());
});
