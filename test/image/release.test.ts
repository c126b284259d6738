// What scripts/release builds, and its Linux archive on a machine that has nothing else.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { GenericContainer } from "testcontainers";
import { expect, test } from "vitest";
import { KEYS, ROOT, until, writeAt } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";
import { Confined, etcdward, IMAGE, must, Pod, request } from "./containers.ts";

const run = async (file, args, options = {}) =>
  (await promisify(execFile)(file, args, { maxBuffer: 2 ** 26, ...options })).stdout;
const BARE = "localhost/etcdward-bare:suite";

test("a release has four parts with checksums, and its archive restores where there is no Node, etcd or network", async () => {
  const world = testWorld();
  const [out, context] = [world.folder("release"), world.folder("bare")];
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  await run(join(ROOT, "scripts/release"), [], { env: { ...process.env, RELEASE_DIR: out } });
  expect((await run("sha256sum", ["--check", "SHA256SUMS"], { cwd: out })).match(/: OK$/gm)).toHaveLength(4);
  const part = (word) =>
    join(
      out,
      readdirSync(out).find((name) => name.includes(word)),
    );
  expect((await run("tar", ["-tf", part(`d-${version}.tgz`)])).split("\n")).toEqual(
    expect.arrayContaining(["package/dist/THIRD-PARTY-LICENCES.txt", "package/dist/etcdward.js"]),
  );
  expect(await world.must("helm", ["template", part("chart")])).toContain("kind: DaemonSet");
  await run("docker", ["image", "rm", `etcdward:${version}`]);
  await run("docker", ["load", "--input", part("image")]);
  await run("docker", ["tag", `etcdward:${version}`, IMAGE]);

  const pod = new Pod(world);
  const etcd = await pod.startEtcd();
  await pod.startS3("backups");
  const s3 = {
    AWS_EC2_METADATA_DISABLED: "true",
    ETCDWARD_S3_ENDPOINT: "http://127.0.0.1:9000",
    ETCDWARD_S3_ACCESS_KEY: KEYS.accessKey,
    ETCDWARD_S3_SECRET_KEY: KEYS.secretKey,
  };
  const idle = (container) => pod.start(container.withEntrypoint(["sh", "-c", "echo idle; exec sleep 600"]), "idle");
  const node = await idle(
    new Confined().withEnvironment({ ...s3, ETCDWARD_S3_BUCKET: "backups", ETCDWARD_SNAPSHOT_DISK_RESERVE: "1MiB" }),
  );
  await request(etcd, "http://127.0.0.1:2379/v3/kv/put", { key: btoa("/registry/word"), value: btoa("kept") });
  await until("a stored snapshot", () => etcdward(node, "save"));

  await run("tar", ["-C", context, "-xf", part("linux")]);
  const licences = readdirSync(join(context, `etcdward-${version}/licences`));
  expect(licences).toEqual(expect.arrayContaining(["etcd", "etcdutl", "etcdward", expect.stringMatching(/^node/)]));
  // Nothing is left but a shell, coreutils and the C library.
  const removal = "rm -rf /usr/local/* /opt/etcdward";
  writeAt(
    join(context, "Dockerfile"),
    `FROM ${IMAGE}\nUSER 0\nRUN ${removal}\nCOPY ["etcdward-${version}", "/root/any where"]\n`,
  );
  await run("docker", ["build", "--tag", BARE, context]);
  world.defer(() => run("docker", ["image", "rm", "--force", BARE]));
  const bare = await idle(new GenericContainer(BARE).withEnvironment(s3));
  expect((await bare.exec(["sh", "-c", "command -v node || command -v etcd || command -v etcdutl"])).output).toBe("");
  const inArchive = (script) => must(bare, "sh", "-ec", `PATH="/root/any where/bin:$PATH"; ${script}`);
  await inArchive(
    "etcdward restore s3://backups/latest --data-dir /restored --initial-advertise-peer-urls http://127.0.0.1:12380",
  );
  expect(await inArchive("etcdward verify s3://backups/latest --drill")).toContain("A scratch etcd booted");
  const client = "http://127.0.0.1:12379";
  await inArchive(
    `etcd --data-dir /restored --listen-peer-urls http://127.0.0.1:12380 --listen-client-urls ${client} --advertise-client-urls ${client} >/log 2>&1 &`,
  );
  const { header, kvs } = JSON.parse(
    await until("the restored etcd", () => request(node, `${client}/v3/kv/range`, { key: btoa("/registry/word") })),
  );
  expect([header.revision, atob(kvs[0].value)]).toEqual(["1000000002", "kept"]);
}, 600_000);
