import { createWriteStream, readFileSync, writeFileSync } from "node:fs";
import { Agent } from "node:https";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import * as sdk from "@aws-sdk/client-s3";

export const KEYS = { accessKey: "test-access-key", secretKey: "test-secret-key" };

/** What a test does to a store from outside etcdward. */
function storeAt(world, endpoint, ca = undefined) {
  const client = new sdk.S3Client({
    endpoint,
    region: "us-east-1",
    forcePathStyle: true,
    credentials: { accessKeyId: KEYS.accessKey, secretAccessKey: KEYS.secretKey },
    requestChecksumCalculation: "WHEN_REQUIRED",
    requestHandler: { httpsAgent: new Agent({ ca }) },
  });
  world.defer(() => client.destroy());
  const send = (command, input) => client.send(new sdk[`${command}Command`](input));
  let buckets = 0;

  const bucketNamed = (Bucket) => ({
    name: Bucket,
    /** The `s3` section of a configuration. */
    settings: { bucket: Bucket, endpoint, ...KEYS },
    send: (command, input = {}) => send(command, { Bucket, ...input }),
    create: (input = {}) => send("CreateBucket", { Bucket, ...input }),
    put: (Key, Body) => send("PutObject", { Bucket, Key, Body }),
    remove: (Key) => send("DeleteObject", { Bucket, Key }),
    json: async (Key) => JSON.parse(await (await send("GetObject", { Bucket, Key })).Body.transformToString()),
    /** History files, which services write at any time, are left out unless the prefix asks for them. */
    async keys(Prefix = "") {
      const keys = [];
      for await (const page of sdk.paginateListObjectsV2({ client }, { Bucket, Prefix }))
        keys.push(...(page.Contents ?? []).map(({ Key }) => Key));
      return keys.filter((key) => Prefix.includes(".metadata/history.") || !key.includes(".metadata/history."));
    },
    async snapshots(prefix = "") {
      return (await this.keys(prefix))
        .filter((key) => !key.includes(".metadata/"))
        .map((key) => key.slice(prefix.length));
    },
    async download(Key) {
      const path = join(world.folder("download"), Key.split("/").at(-1));
      await pipeline((await send("GetObject", { Bucket, Key })).Body, createWriteStream(path));
      return path;
    },
  });

  return {
    endpoint,
    send,
    /** A bucket that does not exist yet. */
    bucketNamed,
    async newBucket(name = `bucket-${++buckets}`, input = {}) {
      const bucket = bucketNamed(name);
      await bucket.create(input);
      return bucket;
    },
  };
}

export async function startMinio(world, { certificates = undefined, env = {} } = {}) {
  const port = await world.port();
  const args = [
    "server",
    world.folder("minio"),
    "--address",
    `127.0.0.1:${port}`,
    "--certs-dir",
    certificates?.dir ?? world.folder("certs"),
    "--quiet",
  ];
  const settings = {
    MINIO_UPDATE: "off",
    MINIO_BROWSER: "off",
    MINIO_CALLHOME_ENABLE: "off",
    MINIO_ROOT_USER: KEYS.accessKey,
    MINIO_ROOT_PASSWORD: KEYS.secretKey,
  };
  const launch = () => world.start("minio", args, { ...settings, ...env });
  const running = launch();
  const store = storeAt(
    world,
    `${certificates ? "https" : "http"}://127.0.0.1:${port}`,
    certificates && readFileSync(certificates.files.caFile),
  );
  await running.until("it answered", () => store.send("ListBuckets", {}));
  return Object.assign(store, { process: running, launch });
}

export async function startSeaweed(world) {
  const dir = world.folder("seaweed");
  const identity = { name: "test", credentials: [KEYS], actions: ["Admin", "Read", "Write", "List", "Tagging"] };
  writeFileSync(join(dir, "s3.json"), JSON.stringify({ identities: [identity] }));
  const ports = {};
  for (const part of ["master", "volume", "filer", "s3"])
    Object.assign(ports, { [`${part}.port`]: await world.port(), [`${part}.port.grpc`]: await world.port() });
  const running = world.start("weed", [
    "server",
    ...Object.entries(ports).map(([flag, port]) => `-${flag}=${port}`),
    ...`-dir=${dir} -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -filer -s3 -s3.port.iceberg=0`.split(" "),
    ...`-s3.config=${dir}/s3.json -master.volumeSizeLimitMB=64 -volume.max=300 -volume.preStopSeconds=0`.split(" "),
    `-filer.localSocket=${dir}/filer.sock`,
    `-s3.localSocket=${dir}/s3.sock`,
  ]);
  const store = storeAt(world, `http://127.0.0.1:${ports["s3.port"]}`);
  const probe = await running.until("it made a bucket", () => store.newBucket());
  await running.until("it took a write", () => probe.put("probe", "x"));
  return store;
}
