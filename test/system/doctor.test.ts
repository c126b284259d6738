import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AssumeRoleCommand, STSClient } from "@aws-sdk/client-sts";
import { DoctorOutput } from "@etcdward/contracts";
import { expect, test } from "vitest";
import { daily, Host, KEYS, ROOT, seed, startEtcd, startMinio, startSystem } from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio, members: startEtcd });

/** Temporary credentials, with a session token, that hold one of the documented policies, less one action. */
async function credentialsFor(bucket, role, without = "") {
  const policy = JSON.parse(
    readFileSync(join(ROOT, `deploy/iam/${role}.json`), "utf8").replaceAll("backups", bucket.name),
  );
  for (const statement of policy.Statement) statement.Action = statement.Action.filter((action) => action !== without);
  const sts = new STSClient({
    endpoint: servers.store.endpoint,
    region: "us-east-1",
    credentials: { accessKeyId: KEYS.accessKey, secretAccessKey: KEYS.secretKey },
  });
  const { Credentials } = await sts.send(
    new AssumeRoleCommand({
      RoleArn: "arn:minio:iam:::role/test",
      RoleSessionName: "test",
      DurationSeconds: 900,
      Policy: JSON.stringify(policy),
    }),
  );
  sts.destroy();
  return {
    ...bucket.settings,
    folder: "prod",
    accessKey: Credentials.AccessKeyId,
    secretKey: Credentials.SecretAccessKey,
    sessionToken: Credentials.SessionToken,
  };
}

const hostWith = (settings) =>
  new Host(testWorld(), {
    cluster: "test",
    node: "cp-1",
    etcd: { endpoint: servers.members[0].endpoint },
    ...settings,
  });
const having = (status, output) => DoctorOutput.parse(output).checks.filter((check) => check.status === status);

test("the documented policies are enough: the agent saves but cannot delete, and the reconciler pins and prunes", async () => {
  const bucket = await servers.store.newBucket();
  await servers.members[0].fill(10);
  const [agent, reconciler] = [await credentialsFor(bucket, "agent"), await credentialsFor(bucket, "reconciler")];
  const [old] = await seed(bucket, daily(1, ["cp-1"], { series: "on-demand", revision: 1, clusterId: "c1" }), "prod/");
  const settings = { s3: reconciler, reconcile: { grace: "0s" } };
  const { operator, nodes } = await startSystem(testWorld(), {
    etcd: servers.members,
    settings,
    forNode: () => ({ s3: agent }),
  });
  expect(await nodes[0].run("doctor", "--role", "agent")).toMatchObject({ code: 0, ok: true });
  expect(await operator.run("doctor", "--role", "reconciler")).toMatchObject({ code: 0, ok: true });
  expect(having("warning", await nodes[0].run("doctor")).map(({ check }) => check)).toContain("s3:DeleteObject");
  expect(await nodes[0].run("delete", old, "--direct")).toMatchObject({ code: 1, error: { reason: "AccessDenied" } });

  const [{ snapshot, outcome }] = (await operator.run("save")).results;
  expect([outcome, (await operator.run("pin", snapshot)).code, (await operator.run("delete", old)).code]).toEqual([
    "stored",
    0,
    0,
  ]);
  expect(await bucket.snapshots("prod/")).toEqual([snapshot]);
});

test.each([
  "s3:PutObject",
  "s3:GetObject",
  "s3:ListBucket",
  "s3:AbortMultipartUpload",
  "s3:ListBucketMultipartUploads",
])("doctor names a missing %s", async (action) => {
  const output = await hostWith({ s3: await credentialsFor(await servers.store.newBucket(), "agent", action) }).run(
    "doctor",
  );
  expect([output.code, having("failed", output)]).toMatchObject([
    3,
    [{ check: action, remedy: expect.stringContaining(action) }],
  ]);
});

test("doctor reports every broken dependency at once", async () => {
  const closed = `127.0.0.1:${await testWorld().port()}`;
  const host = hostWith({
    etcd: { endpoint: closed },
    nats: { servers: [closed] },
    s3: servers.store.bucketNamed("missing").settings,
    snapshot: { diskReserve: "9PiB" },
  });
  expect(having("failed", await host.run("doctor")).map(({ reason }) => reason)).toEqual([
    "EtcdUnreachable",
    "DiskFull",
    "BusUnreachable",
    "NoSuchBucket",
  ]);
});

test("doctor warns of settings that are legal but probably not meant", async () => {
  const output = await hostWith({
    s3: { folder: "prod" },
    history: "3m",
    snapshot: { schedule: "* */12 * * *", diskReserve: 500 },
    retention: { keep: 5 },
  }).run("doctor");
  const reasons = having("warning", output)
    .map(({ reason }) => reason)
    .filter((reason) => !["NotADisk", "KnownDefragBug"].includes(reason));
  expect([output.code, reasons]).toEqual([
    0,
    ["NoBucket", "FrequentSchedule", "ShortRetention", "SmallReserve", "ShortHistory"],
  ]);
});
