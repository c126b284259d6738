import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { KEYS, ROOT, until } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";
import { Confined, etcdward, IMAGE, must, Pod, request, STATE_DIR, terminate } from "./containers.ts";

const ETCD = "http://127.0.0.1:2379";
const SETTINGS = {
  AWS_EC2_METADATA_DISABLED: "true",
  ETCDWARD_CLUSTER: "image",
  ETCDWARD_NODE: "cp-1",
  ETCDWARD_STATE_DIR: STATE_DIR,
  ETCDWARD_ETCD_ENDPOINT: ETCD,
  ETCDWARD_S3_ENDPOINT: "http://127.0.0.1:9000",
  ETCDWARD_S3_ACCESS_KEY: KEYS.accessKey,
  ETCDWARD_S3_SECRET_KEY: KEYS.secretKey,
  ETCDWARD_SNAPSHOT_SCHEDULE: "off",
  ETCDWARD_SNAPSHOT_DISK_RESERVE: "1MiB",
};
const CLEAN_STOP = { code: 0, log: expect.stringContaining('"stopped"') };

const service = (role, settings = {}) =>
  new Confined().withEnvironment({ ...SETTINGS, ...settings }).withCommand(["serve", role]);
const ready = (container, port) => until(`port ${port}`, () => request(container, `http://127.0.0.1:${port}/readyz`));

beforeAll(() => promisify(execFile)(join(ROOT, "scripts/image"), [IMAGE]), 900_000);

test("the services save to S3, and a container that has only the bucket drills and restores the snapshot", async () => {
  const pod = new Pod(testWorld());
  const etcd = await pod.startEtcd();
  await Promise.all([pod.startNats(), pod.startS3("backups")]);
  const pair = { key: btoa("/greeting"), value: btoa("hello") };
  await request(etcd, `${ETCD}/v3/kv/put`, pair);

  const bucket = { ETCDWARD_S3_BUCKET: "backups" };
  const services = await Promise.all(
    Object.entries({ agent: 9379, reconciler: 9380, health: 9381 }).map(async ([role, port]) => {
      const started = await pod.start(
        service(role, { ...bucket, ETCDWARD_NATS_SERVERS: "127.0.0.1:4222" }),
        "listening",
      );
      await ready(started, port);
      return started;
    }),
  );
  const [, , health] = services;
  expect(await must(health, "id", "-u")).toBe("65532\n");
  await expect(must(health, "touch", "/tmp/file")).rejects.toThrow("Read-only file system");

  // Asked in another container than the agent's, so the request has to cross the bus.
  const { results } = await etcdward(health, "save");
  expect(results).toMatchObject([{ outcome: "stored", location: expect.stringMatching(/^s3:\/\/backups\//) }]);
  const name = results[0].snapshot;
  await expect
    .poll(async () => (await etcdward(health, "list")).snapshots)
    .toMatchObject([{ name, sound: true, copies: [{}, {}] }]);
  for (const each of services) expect(await terminate(each)).toEqual(CLEAN_STOP);

  await request(etcd, `${ETCD}/v3/kv/deleterange`, { key: pair.key });
  const rescuer = await pod.start(
    new Confined()
      .withEnvironment({ ...SETTINGS, ...bucket })
      .withEntrypoint(["sh", "-c", "echo waiting && exec sleep infinity"]),
    "waiting",
  );
  expect(await etcdward(rescuer, "verify", name, "--drill")).toMatchObject({ provenAt: expect.any(String) });
  const [dataDir, url] = [`${STATE_DIR}/restored`, "http://127.0.0.1:3379"];
  await etcdward(rescuer, "restore", name, "--data-dir", dataDir);
  const listen = `--listen-client-urls ${url} --advertise-client-urls ${url} --listen-peer-urls http://127.0.0.1:3380`;
  await must(rescuer, "sh", "-c", `etcd --data-dir ${dataDir} ${listen} >/dev/null 2>&1 &`);
  const range = await until("the restored etcd", () => request(rescuer, `${url}/v3/kv/range`, { key: pair.key }));
  expect(JSON.parse(range).kvs).toMatchObject([pair]);
});

test("standalone works as a uid that the image does not know, leaves no zombies and stops cleanly", async () => {
  const pod = new Pod(testWorld());
  await pod.startEtcd();
  const standalone = await pod.start(service("standalone").withUser("4242"), "listening");
  await ready(standalone, 9379);
  const [{ snapshot }] = (await etcdward(standalone, "save")).results;
  expect(await etcdward(standalone, "verify", snapshot, "--drill")).toMatchObject({ provenAt: expect.any(String) });

  // An entry stays in /proc until its process is reaped.
  const orphan = (await must(standalone, "sh", "-c", "sleep 1 >/dev/null 2>&1 & echo $!")).trim();
  await expect.poll(async () => (await must(standalone, "ls", "/proc")).split("\n")).not.toContain(orphan);
  expect(await terminate(standalone)).toEqual(CLEAN_STOP);
});

test("a command reads standard input and gives the container its exit code", async () => {
  const run = promisify(execFile)("docker", ["run", "--rm", "-i", "--network=none", IMAGE, "probes", "-", "--json"]);
  const container = {
    name: "etcd",
    image: "etcd:3.5.16",
    command: ["etcd"],
    livenessProbe: { httpGet: { path: "/health", port: 2379 } },
  };
  run.child.stdin.end(
    JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name: "etcd" }, spec: { containers: [container] } }),
  );
  await expect(run).rejects.toMatchObject({ code: 3, stdout: expect.stringContaining("/health") });
});
